package kafka_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/sr"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestExpiredOffsetsRepeatNothing(t *testing.T) {
	restartRepeatsNothing(t, func(bus *kafka.Bus) { kafkatest.NewAdmin(t, bus).ExpireOffsets("awarder") })
}

func TestTheLargestDeadLetterFitsAManagedBroker(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	bus.Codec.Output = wire.JSON
	huge := make([]byte, 9<<20)
	out := bus.NewOutbox("test")
	testenv.Must(t, out.Reject(t.Context(), kafka.Record{Topic: "t", Key: huge, Value: huge}, errors.New("too large")))
	testenv.Must(t, out.Flush(t.Context()))
	asked, err := strconv.Atoi(kafkatest.NewAdmin(t, bus).Setting(wire.DeadLetters.Spec, "max.message.bytes"))
	testenv.Must(t, err)
	testenv.Must(t, (&kafka.Cursor{Bus: bus, Topic: wire.DeadLetters.Spec}).CatchUp(t.Context(), func(r kafka.Record) error {
		if asked > 8<<20 || len(r.Value) > asked-1<<20 {
			t.Errorf("the topic asks for %d bytes, and the letter has %d", asked, len(r.Value))
		}
		return nil
	}))
}

func TestARegistrysFailureIsItsOwn(t *testing.T) {
	t.Parallel()
	// With no patience set, only a failure that is taken as final ends the service.
	for status, patience := range map[int]time.Duration{http.StatusUnauthorized: 0, http.StatusForbidden: 0, http.StatusBadGateway: time.Millisecond} {
		registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
		defer registry.Close()
		bus := kafkatest.Bus(t)
		var err error
		bus.Codec.Registry, err = sr.NewClient(sr.URLs(registry.URL))
		testenv.Must(t, err)
		bus.Patience = patience
		ctx, cancel := context.WithTimeout(t.Context(), kafkatest.Timeout)
		defer cancel()
		err = bus.Decoded(ctx, wire.Notices, nil)(kafka.Record{Value: []byte("\x00\x00\x00\x00\x01")})
		failure, ok := errors.AsType[*kafka.SchemaRegistryError](err)
		if !ok || failure.Status != status || errors.As(err, new(*kafka.UnreachableError)) || strings.Contains(err.Error(), bus.Brokers[0]) {
			t.Errorf("status %d gave %v", status, err)
		}
	}
}

func TestATopicWaitsForTheBrokersThatItShouldHave(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ up, named, asked, want int }{{1, 1, 0, 1}, {2, 1, 0, 2}, {4, 1, 0, 3}, {1, 3, 0, 0}, {1, 3, 1, 1}} {
		cluster, err := kfake.NewCluster(kfake.NumBrokers(c.up))
		testenv.Must(t, err)
		defer cluster.Close()
		config := kafka.Config{Replicas: c.asked, Patience: kafkatest.Timeout}
		for range c.named {
			config.Brokers = append(config.Brokers, cluster.ListenAddrs()[0])
		}
		if c.want == 0 {
			config.Patience = time.Millisecond
		}
		bus := kafka.New(config)
		defer bus.Close()
		err = bus.Prepare(t.Context(), wire.Models.Spec)
		got := 0
		for _, partition := range kafkatest.NewAdmin(t, bus).Partitions(wire.Models.Spec) {
			got = len(partition.Replicas)
		}
		if got != c.want || errors.As(err, new(*kafka.TooFewBrokersError)) != (c.want == 0) {
			t.Errorf("%+v gave %d replicas and %v", c, got, err)
		}
	}
}
