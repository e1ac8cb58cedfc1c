// Package recommender is the stateless service that turns tenders.announced into recommendations, with the
// model that the models topic names for each market. It also notes the awards that went to unlikely winners.
// It reads no score, flag or verdict.
package recommender

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Name is the service's name, and that of the consumer group that reads the notices.
const Name = "recommender"

// Run serves until ctx ends.
func Run(ctx context.Context, bus *kafka.Bus) error {
	a := NewAdvisor(bus)
	services, ctx := errgroup.WithContext(ctx)
	services.Go(func() error { return serve(ctx, bus, a, wire.Notices, a.answer) })
	services.Go(func() error { return serve(ctx, bus, a, wire.RecommendationRequests, a.answerAgain) })
	services.Go(func() error { return serve(ctx, bus, a, wire.Awards, (&judge{Advisor: a}).note) })
	return services.Wait()
}

// Await returns once the service has dealt with every notice, request and award written so far.
func Await(ctx context.Context, bus *kafka.Bus, waiting func(behind int64)) error {
	for _, topic := range []wire.Spec{wire.Notices.Spec, wire.RecommendationRequests.Spec, wire.Awards.Spec} {
		if err := bus.Await(ctx, group(topic), topic, waiting); err != nil {
			return err
		}
	}
	return nil
}

func group(topic wire.Spec) string {
	if topic == wire.Notices.Spec {
		return Name
	}
	return Name + "." + topic.Name
}

func serve[T any](ctx context.Context, bus *kafka.Bus, a *Advisor, topic *wire.Topic[T], each func(context.Context, *kafka.Event[T], *kafka.Outbox) error) error {
	handle := func(ctx context.Context, events []kafka.Event[T], out *kafka.Outbox) error {
		// Looking at the models after the fetch means that no notice slips between an activation and the
		// requests that follow it.
		err := a.registry.Sync(ctx)
		for i := 0; i < len(events) && err == nil; i++ {
			err = each(ctx, &events[i], out)
		}
		return err
	}
	return kafka.Service[T]{
		Name: group(topic.Spec), Input: topic, Batch: 128,
		Open: func(ctx context.Context, _ int) (kafka.Handler[T], error) {
			return kafka.Handler[T]{Handle: handle}, a.load(ctx)
		},
	}.Run(ctx, bus)
}

func (a *Advisor) answer(ctx context.Context, e *kafka.Event[tender.Notice], out *kafka.Outbox) error {
	version := tender.Version{Revision: e.Record.Position}
	if e.Record.Stamp.Void {
		return out.Derive(ctx, e.Record, wire.Recommendations, &tender.Recommendation{
			Notice: e.Value, Status: tender.NoticeWithdrawn, Message: "the notice's publication or its market was withdrawn", Version: version,
		})
	}
	return a.write(ctx, e.Record, &tender.RecommendationRequest{Notice: e.Value, Version: version}, out)
}

func (a *Advisor) answerAgain(ctx context.Context, e *kafka.Event[tender.RecommendationRequest], out *kafka.Outbox) error {
	return a.write(ctx, e.Record, &e.Value, out)
}

func (a *Advisor) write(ctx context.Context, from kafka.Record, request *tender.RecommendationRequest, out *kafka.Outbox) error {
	m, activation, err := a.current(ctx, request.Market)
	if err != nil {
		return err
	}
	if wanted := request.Version.Activation; wanted > activation {
		return out.Reject(ctx, from, fmt.Errorf("it asks for activation %d, but this worker can read the models topic only up to %d", wanted, activation))
	}
	r := m.Recommend(&request.Notice, recommend.DefaultTop)
	r.Version = request.Version
	r.Version.Activation = activation
	return out.Derive(ctx, from, wire.Recommendations, &r)
}
