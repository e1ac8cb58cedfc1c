package trainer

import (
	"context"
	"fmt"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Retrain asks the running trainer to retrain the given markets, or all, and waits for its report. It tells
// waiting each time it finds the trainer still at work.
func Retrain(ctx context.Context, bus *kafka.Bus, markets []string, rescore bool, waiting func(int64)) ([]wire.Outcome, error) {
	request := newRequest("a request", markets)
	request.Train, request.Rescore = true, rescore
	return ask(ctx, bus, request, waiting)
}

// Look has the running trainer look at all markets now, as it soon would unasked, and waits until it has.
func Look(ctx context.Context, bus *kafka.Bus) error {
	_, err := ask(ctx, bus, newRequest("a look", nil), nil)
	return err
}

func ask(ctx context.Context, bus *kafka.Bus, request *wire.Retraining, waiting func(int64)) ([]wire.Outcome, error) {
	offset, err := bus.Append(ctx, wire.Retrainings, request)
	if err != nil {
		return nil, err
	}
	// The trainer commits past a request only after its report is written.
	if err := bus.Await(ctx, Name, wire.Retrainings.Spec, waiting); err != nil {
		return nil, err
	}
	var report *wire.Retraining
	after := kafka.Cursor{Bus: bus, Topic: wire.Retrainings.Spec, Next: kafka.Offsets{offset}}
	if err := after.CatchUp(ctx, bus.Decoded(ctx, wire.Retrainings, func(e *kafka.Event[wire.Retraining]) error {
		if answer := e.Value; answer.Done && answer.ID == request.ID {
			report = &answer
		}
		return nil
	})); err != nil {
		return nil, err
	}
	if report == nil {
		return nil, fmt.Errorf("the trainer passed over the request at offset %d: see dead-letters", offset)
	}
	return report.Outcomes, nil
}
