// Package kafkatest gives tests a broker: the embedded one, or the one that BIDSCREEN_TEST_BROKERS names.
package kafkatest

import (
	"context"
	"crypto/rand"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/broker"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Timeout is how long a test waits before it calls something stuck. No test asserts on speed.
const Timeout = 2 * time.Minute

const pollEvery = 50 * time.Millisecond

// External returns the brokers that BIDSCREEN_TEST_BROKERS names, if any.
func External() []string {
	return strings.FieldsFunc(os.Getenv("BIDSCREEN_TEST_BROKERS"), func(r rune) bool { return r == ',' })
}

// Prefix returns a topic prefix that no other test uses.
func Prefix() string { return "test-" + strings.ToLower(rand.Text()[:8]) + "." }

// Bus returns a bus on topics of the test's own, with two partitions each.
func Bus(tb testing.TB) *kafka.Bus {
	tb.Helper()
	brokers := External()
	if len(brokers) == 0 {
		embedded, err := broker.Start(broker.Config{Listen: "127.0.0.1:0"})
		testenv.Must(tb, err)
		tb.Cleanup(func() { _ = embedded.Close() })
		brokers = []string{embedded.Address()}
	}
	bus := kafka.New(kafka.Config{Brokers: brokers, Codec: &wire.Codec{Prefix: Prefix()}, Partitions: 2, Patience: Timeout})
	tb.Cleanup(bus.Close)
	return bus
}

// Serve runs a service until the returned function is called or the test ends, and fails the test if the
// service does.
func Serve(tb testing.TB, bus *kafka.Bus, run func(context.Context, *kafka.Bus) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := run(ctx, bus); err != nil {
			tb.Errorf("the service failed: %v", err)
		}
	}()
	stop = func() {
		cancel()
		<-done
	}
	tb.Cleanup(stop)
	return stop
}

// Send writes events and waits for the acknowledgement.
func Send[T any](tb testing.TB, bus *kafka.Bus, topic *wire.Topic[T], events ...T) {
	tb.Helper()
	testenv.Must(tb, bus.Send(tb.Context(), topic, events...))
}

// SendBytes writes record values as they are, under one key and so in order.
func SendBytes(tb testing.TB, bus *kafka.Bus, topic wire.Spec, key string, values ...string) {
	tb.Helper()
	out := bus.NewOutbox("test")
	for _, value := range values {
		testenv.Must(tb, out.PutBytes(tb.Context(), topic, []byte(key), []byte(value)))
	}
	testenv.Must(tb, out.Flush(tb.Context()))
}

// All returns every event on a topic.
func All[T any](tb testing.TB, bus *kafka.Bus, topic *wire.Topic[T]) (events []T) {
	tb.Helper()
	testenv.Must(tb, bus.Replay(tb.Context(), topic, func(e *kafka.Event[T]) error {
		events = append(events, e.Value)
		return nil
	}))
	return events
}

// Eventually waits until holds is true.
func Eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(Timeout); !holds(); time.Sleep(pollEvery) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting until %s", what)
		}
	}
}
