// Package trainer is the service that learns from history. It writes each market's baseline and models to the models
// topic, and keeps the scores of history equal to those of a file.
//
// For the scores it needs no request and keeps no record. Whenever a market or its model has changed, it looks at the
// market: it works out what should stand on the scores topic, and writes what differs.
//
// Training comes as requests on the retraining topic, its own included, and is answered there. That topic has one
// partition, so one trainer is active, and training cut short by a crash is done again.
package trainer

import (
	"context"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/kafka/transfer"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Name is the service's name, and that of its consumer group.
const Name = "trainer"

// Config holds the trainer's settings.
type Config struct {
	// Every is the schedule on which markets that changed are retrained. Zero: only on request.
	Every time.Duration
	// Budget is a false-alarm budget to put in force at start. Zero keeps the one in force.
	Budget  float64
	Options score.Options
}

// Run serves until ctx ends.
func Run(ctx context.Context, bus *kafka.Bus, c Config) error {
	services, ctx := errgroup.WithContext(ctx)
	services.Go(func() error {
		return kafka.Service[wire.Retraining]{
			Name: Name, Input: wire.Retrainings, Batch: 1,
			Open: func(ctx context.Context, _ int) (kafka.Handler[wire.Retraining], error) {
				t := newTrainer(bus, c)
				return kafka.Handler[wire.Retraining]{Handle: t.handle, Settle: t.plan}, t.start(ctx)
			},
		}.Run(ctx, bus)
	})
	services.Go(func() error { return rejectMalformed(ctx, bus, wire.Verdicts) })
	services.Go(func() error { return rejectMalformed(ctx, bus, wire.Awards) })
	services.Go(func() error { return rejectMalformed(ctx, bus, wire.Companies) })
	services.Go(func() error { return rejectMalformed(ctx, bus, wire.Links) })
	return services.Wait()
}

// rejectMalformed reads a topic that is otherwise only replayed, so that each malformed event reaches dead-letters once.
func rejectMalformed[T any](ctx context.Context, bus *kafka.Bus, topic *wire.Topic[T]) error {
	accept := func(context.Context, []kafka.Event[T], *kafka.Outbox) error { return nil }
	return kafka.Service[T]{
		Name: Name + "." + topic.Name, Input: topic, Batch: 512,
		Open: func(context.Context, int) (kafka.Handler[T], error) { return kafka.Handler[T]{Handle: accept}, nil },
	}.Run(ctx, bus)
}

type trainer struct {
	Config
	bus     *kafka.Bus
	log     *zap.Logger
	models  *registry.Registry
	imports *transfer.Watch
	topics  topics
	markets map[string]*marketProgress
	links   tender.Links

	histories map[string]*history // of some markets
	largest   int                 // the most tenders that a history has had
	packer    packer

	started   bool // it has caught up once
	importing bool
	planned   time.Time
}

func newTrainer(bus *kafka.Bus, c Config) *trainer {
	return &trainer{
		Config: c, bus: bus, log: bus.Log.Named(Name), models: registry.New(bus), imports: transfer.NewWatch(bus), topics: newTopics(bus),
		markets: map[string]*marketProgress{}, histories: map[string]*history{},
	}
}

// passOverMalformed logs the error of a tender that no event can hold, since it must not stop the work on all others.
func (t *trainer) passOverMalformed(err error, k tender.Key) error {
	if wire.IsMalformed(err) {
		t.log.Error("cannot bring a tender up to date", zap.Stringer("tender", k), zap.Error(err))
		return nil
	}
	return err
}

func (t *trainer) start(ctx context.Context) error {
	if t.Budget != 0 {
		return t.models.SetBudget(ctx, t.Budget)
	}
	return t.models.Sync(ctx)
}

func (t *trainer) handle(ctx context.Context, requests []kafka.Event[wire.Retraining], out *kafka.Outbox) (err error) {
	for _, e := range requests {
		report := e.Value
		if report.Done {
			continue
		}
		report.Outcomes, err = t.retrain(ctx, &report)
		if err != nil {
			return err
		}
		for _, o := range report.Outcomes {
			t.log.Info(o.Summary, zap.String("market", o.Market), zap.String("step", o.Step), zap.String("cause", report.Cause))
		}
		report.Done = true
		report.At = time.Now().UTC()
		report.Outcomes = abridged(report.Outcomes)
		if err := out.Derive(ctx, e.Record, wire.Retrainings, &report); err != nil {
			return err
		}
	}
	return nil
}

// abridged keeps a report on very many markets within one event. The log has all of it.
func abridged(outcomes []wire.Outcome) []wire.Outcome {
	const otherFields = 64 // bytes, for the step and the model's name
	room := wire.MaxEventBytes / 2
	for i, o := range outcomes {
		room -= len(o.Market) + len(o.Summary) + otherFields
		if room < 0 {
			return append(outcomes[:i:i], wire.Outcome{Step: "report", Summary: "the rest is in the trainer's log"})
		}
	}
	return outcomes
}
