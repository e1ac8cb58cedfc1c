package kafka_test

import (
	"crypto/rand"
	"errors"
	"slices"
	"testing"

	kafkago "github.com/segmentio/kafka-go"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestABatchThatIsRefusedFailsTheFlushAndRepeatsNoneThatSharedItsRequest(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	roomy, narrow := wire.Spec{Name: "roomy"}, wire.Spec{Name: "narrow"}
	testenv.Must(t, bus.Prepare(t.Context(), roomy, narrow))
	kafkatest.NewAdmin(t, bus).Set(narrow, "max.message.bytes", "1000")
	incompressible := make([]byte, 10_000)
	_, _ = rand.Read(incompressible) // which cannot fail
	kafkatest.Eventually(t, "the limit holds", func() bool {
		alone := bus.NewOutbox("test")
		testenv.Must(t, alone.PutBytes(t.Context(), narrow, nil, incompressible))
		return alone.Flush(t.Context()) != nil
	})

	out := bus.NewOutbox("test")
	keys := []string{"a", "b", "c", "d", "e", "f"}
	for _, key := range keys {
		testenv.Must(t, out.PutBytes(t.Context(), roomy, []byte(key), []byte(key)))
	}
	testenv.Must(t, out.PutBytes(t.Context(), narrow, nil, incompressible))
	if err := out.Flush(t.Context()); !errors.Is(err, kafkago.MessageSizeTooLarge) {
		t.Fatalf("the flush gave %v", err)
	}

	var stored []string
	testenv.Must(t, (&kafka.Cursor{Bus: bus, Topic: roomy}).CatchUp(t.Context(), func(r kafka.Record) error {
		stored = append(stored, string(r.Value))
		return nil
	}))
	slices.Sort(stored)
	if !slices.Equal(stored, keys) {
		t.Errorf("the other topic has %q", stored)
	}
}
