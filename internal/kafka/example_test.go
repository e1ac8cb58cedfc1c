package kafka_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/broker"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func Example() {
	ctx := context.Background()
	embedded, err := broker.Start(broker.Config{Listen: "127.0.0.1:0"})
	if err != nil {
		log.Fatal(err)
	}
	defer embedded.Close()
	bus := kafka.New(kafka.Config{Brokers: []string{embedded.Address()}, Codec: &wire.Codec{Prefix: "bidscreen."}})
	defer bus.Close()

	out := bus.NewOutbox("example")
	opening := tender.Opening{TenderID: "T-1", Bids: []tender.Bid{{Amount: 110}, {Amount: 100}}}
	fmt.Println(out.Put(ctx, wire.Openings, &opening), out.Flush(ctx))

	fmt.Println(bus.Replay(ctx, wire.Openings, func(e *kafka.Event[tender.Opening]) error {
		fmt.Println(e.Value.Market, e.Value.TenderID, e.Value.Stake())
		return nil
	}))
	// Output:
	// <nil> <nil>
	// default T-1 100
	// <nil>
}
