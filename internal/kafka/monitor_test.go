package kafka_test

import (
	"context"
	"net/http/httptest"
	"regexp"
	"sync"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func exports(bus *kafka.Bus, series string) bool {
	w := httptest.NewRecorder()
	bus.Monitor.Metrics().ServeHTTP(w, httptest.NewRequest("GET", "/metrics", nil))
	return regexp.MustCompile(`(?m)^bidscreen_` + series + `$`).Match(w.Body.Bytes())
}

func TestAWorkerIsNotReadyUntilItsStateIsRestored(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", notice("a"))
	stop := kafkatest.Serve(t, bus, service(notices{Handle: award}))
	want(t, awarded(t, bus), "a")
	stop()

	restoring, restored := make(chan struct{}), make(chan struct{})
	kafkatest.Serve(t, bus, service(notices{Handle: award, Restore: func(*kafka.Event[tender.Notice]) error {
		close(restoring)
		<-restored
		return nil
	}}))
	finish := sync.OnceFunc(func() { close(restored) })
	defer finish()
	<-restoring
	kafkatest.Eventually(t, "only the state is awaited", func() bool {
		pending := bus.Monitor.Pending()
		return len(pending) == 1 && pending[0] == "awarder is loading its models and state"
	})
	finish()
	kafkatest.Eventually(t, "the worker is ready", func() bool { return len(bus.Monitor.Pending()) == 0 })
}

func TestAStoppedWorkerWritesAndCommitsTheBatchInHand(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", notice("a"), notice("b"), notice("c"), notice("d"), notice("e"))
	handling := make(chan struct{})
	stop := kafkatest.Serve(t, bus, service(notices{Handle: func(ctx context.Context, events []kafka.Event[tender.Notice], out *kafka.Outbox) error {
		close(handling)
		<-ctx.Done()
		return award(ctx, events, out)
	}}))
	<-handling
	if !exports(bus, `lag_events\{.*\} 5`) {
		t.Error("the five events that wait are not the lag")
	}
	stop()
	if written := kafkatest.All(t, bus, wire.Awards); len(written) != 3 || !exports(bus, `events_total\{service="awarder"\} 3`) {
		t.Errorf("the batch of three was not written or not counted: %v", written)
	}
	if exports(bus, `lag_events.*`) {
		t.Error("a partition that was given up still has a lag")
	}
	kafkatest.Serve(t, bus, service(notices{Handle: award}))
	want(t, awarded(t, bus), "a", "b", "c", "d", "e")
}
