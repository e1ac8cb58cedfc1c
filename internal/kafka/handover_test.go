package kafka_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// untidy is a winner's id that decoding would trim, so it shows which awards never left memory.
const untidy = " w "

// chain is two services in one process: notices give awards, and awards give companies.
type chain struct {
	*testing.T
	bus *kafka.Bus

	mu     sync.Mutex
	handed []kafka.Event[tender.Award]
}

func startChain(t *testing.T, handover kafka.Handover) *chain {
	t.Parallel()
	c := &chain{T: t, bus: kafkatest.Bus(t)}
	var waiting atomic.Int32
	kafkatest.Serve(t, c.bus, kafka.Service[tender.Award]{
		Name: "registrar", Input: wire.Awards, Batch: 3, Handover: handover,
		Open: func(context.Context, int) (kafka.Handler[tender.Award], error) {
			arrived := sync.OnceFunc(func() { waiting.Add(1) })
			return kafka.Handler[tender.Award]{Handle: c.register, Settle: func(context.Context, bool, *kafka.Outbox) (bool, error) {
				arrived()
				return true, nil
			}}, nil
		},
	}.Run)
	kafkatest.Serve(t, c.bus, service(notices{Handle: func(ctx context.Context, events []kafka.Event[tender.Notice], out *kafka.Outbox) (err error) {
		for _, e := range events {
			err = errors.Join(err, out.Derive(ctx, e.Record, wire.Awards, &tender.Award{Notice: e.Value, WinnerID: untidy}))
		}
		return err
	}}))
	kafkatest.Eventually(t, "both partitions have a worker", func() bool { return waiting.Load() == 2 })
	return c
}

func (c *chain) register(ctx context.Context, events []kafka.Event[tender.Award], out *kafka.Outbox) error {
	c.mu.Lock()
	c.handed = append(c.handed, events...)
	c.mu.Unlock()
	for _, e := range events {
		err := out.Derive(ctx, e.Record, wire.Companies, &tender.Company{CompanyID: e.Value.TenderID, Name: e.Value.Title + e.Value.Title})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *chain) companies() (ids []string) {
	testenv.Must(c, c.bus.Await(c.Context(), "awarder", wire.Notices.Spec, nil))
	testenv.Must(c, c.bus.Await(c.Context(), "registrar", wire.Awards.Spec, nil))
	for _, company := range kafkatest.All(c, c.bus, wire.Companies) {
		ids = append(ids, company.CompanyID)
	}
	slices.Sort(ids)
	return ids
}

func TestDerivedEventsAreHandedOverOnceAndOthersAreRead(t *testing.T) {
	for name, handover := range map[string]kafka.Handover{"read back": kafka.ReadBack, "in memory": kafka.InMemory, "ahead": kafka.Ahead} {
		t.Run(name, func(t *testing.T) {
			c := startChain(t, handover)
			var sent []string
			for i := range 20 {
				own, foreign := fmt.Sprintf("own-%02d", i), fmt.Sprintf("foreign-%02d", i)
				kafkatest.SendBytes(t, c.bus, wire.Notices.Spec, own, notice(own))
				kafkatest.Send(t, c.bus, wire.Awards, tender.Award{TenderID: foreign, WinnerID: untidy})
				sent = append(sent, own, foreign)
			}
			slices.Sort(sent)
			want(t, c.companies(), sent...)

			stored := map[string]kafka.Record{}
			testenv.Must(t, c.bus.Replay(t.Context(), wire.Awards, func(e *kafka.Event[tender.Award]) error {
				stored[e.Value.TenderID] = e.Record
				return nil
			}))
			c.mu.Lock()
			defer c.mu.Unlock()
			for _, e := range c.handed {
				id := e.Value.TenderID
				if inMemory := e.Value.WinnerID == untidy; inMemory != (handover != kafka.ReadBack && strings.HasPrefix(id, "own")) {
					t.Errorf("%s came in memory: %v", id, inMemory)
				}
				if r, ok := stored[id]; !ok || r.Partition != e.Record.Partition || handover != kafka.Ahead && r.Offset != e.Record.Offset {
					t.Errorf("%s was handed over at offset %d, and is stored at %d (%v)", id, e.Record.Offset, r.Offset, ok)
				}
			}
		})
	}
}

func TestAnEventThatFailsAheadIsRejectedAtItsOffset(t *testing.T) {
	c := startChain(t, kafka.Ahead)
	fits := fmt.Sprintf(`{"tender_id":"big","title":%q}`, strings.Repeat("x", 600_000)) // but its company does not
	kafkatest.SendBytes(t, c.bus, wire.Notices.Spec, "k", notice("a"), notice("b"), notice("c"), fits, notice("d"))
	want(t, slices.Compact(c.companies()), "a", "b", "c", "d")
	letters := kafkatest.All(t, c.bus, wire.DeadLetters)
	testenv.Must(t, c.bus.Replay(t.Context(), wire.Awards, func(e *kafka.Event[tender.Award]) error {
		if e.Value.TenderID == "big" && (len(letters) != 1 || letters[0].Service != "registrar" || letters[0].Offset != e.Record.Offset) {
			t.Errorf("%d dead letters for the award at offset %d", len(letters), e.Record.Offset)
		}
		return nil
	}))
}

func TestATopicsEndIsPastAllThatWasWrittenBeforeTheEvent(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	seen := make(chan int64, 1)
	kafkatest.Serve(t, bus, service(notices{Handle: func(ctx context.Context, _ []kafka.Event[tender.Notice], out *kafka.Outbox) error {
		end, err := out.End(ctx, wire.MarketNames.Spec)
		seen <- end
		return err
	}}))
	for written := range int64(5) {
		kafkatest.Send(t, bus, wire.MarketNames, wire.MarketName{Market: "m"})
		kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", notice("a"))
		if end := <-seen; end != written+1 {
			t.Fatalf("the end is %d after %d records", end, written+1)
		}
	}
}

func TestASnapshotThatIsAheadOfTheGroupIsForgotten(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", notice("a"), notice("b"))
	stop := kafkatest.Serve(t, bus, service(notices{Handle: award}))
	want(t, awarded(t, bus), "a", "b")
	stop()

	var restored []string
	var forgot atomic.Bool
	kafkatest.SendBytes(t, bus, wire.Notices.Spec, "k", notice("c"))
	stop = kafkatest.Serve(t, bus, service(notices{
		Handle: award, RestoreFrom: 3, Forget: func() { forgot.Store(true) },
		Restore: func(e *kafka.Event[tender.Notice]) error {
			restored = append(restored, e.Value.TenderID)
			return nil
		},
	}))
	want(t, awarded(t, bus), "a", "b", "c")
	stop()
	want(t, restored, "a", "b")
	if !forgot.Load() {
		t.Error("the snapshot was kept")
	}
}
