package stream_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bidscreen/bidscreen/pkg/broker"
	"github.com/bidscreen/bidscreen/pkg/stream"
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
	bus := stream.New(stream.Config{Brokers: []string{embedded.Address()}, Codec: &wire.Codec{Prefix: "bidscreen."}})
	defer bus.Close()

	out := bus.NewOutbox("example")
	opening := tender.Opening{TenderID: "T-1", Bids: []tender.Bid{{Amount: 110}, {Amount: 100}}}
	fmt.Println(stream.Put(ctx, out, wire.Openings, &opening), out.Flush(ctx))

	fmt.Println(stream.Replay(ctx, bus, wire.Openings, func(e *stream.Event[tender.Opening]) error {
		fmt.Println(e.Value.Market, e.Value.TenderID, e.Value.Stake())
		return nil
	}))
	// Output:
	// <nil> <nil>
	// default T-1 100
	// <nil>
}
