package broker_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/broker"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestTheDataFolderKeepsEventsAndAdmitsOneBroker(t *testing.T) {
	config := broker.Config{Listen: "127.0.0.1:0", Dir: t.TempDir()}
	for want := 1; want <= 2; want++ {
		b, err := broker.Start(config)
		testenv.Must(t, err)
		if _, err := broker.Start(config); err == nil || !strings.Contains(err.Error(), "another bidscreen is using it") {
			t.Fatalf("a second broker on the folder gave %v", err)
		}
		bus := kafka.New(kafka.Config{Brokers: []string{b.Address()}, Patience: kafkatest.Timeout})
		kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", `{"tender_id": "t"}`)
		if got := len(kafkatest.All(t, bus, wire.Notices)); got != want {
			t.Fatalf("%d events, want %d", got, want)
		}
		bus.Close()
		testenv.Must(t, b.Close())
	}
}

func ExampleStart() {
	_, err := broker.Start(broker.Config{Listen: ":9092"})
	fmt.Println(err)
	// Output: the embedded broker has no authentication, so it listens only on loopback, not on ":9092"; use Apache Kafka to serve other machines
}
