package trainer

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	planEvery = 250 * time.Millisecond
	// Verdicts cause a retraining before the schedule does once this many, and a tenth of all, are new.
	newVerdicts = 20
	// marketsPerRequest lets the names fit in an event.
	marketsPerRequest = 400
)

// The causes of the trainer's own requests.
const (
	verdictsCause = "new verdicts"
	awardsCause   = "new awards"
	scheduleCause = "the schedule"
)

// asked reports whether a request is somebody else's.
func asked(request *wire.Retraining) bool {
	return !slices.Contains([]string{verdictsCause, awardsCause, scheduleCause}, request.Cause)
}

// plan looks at the markets that have changed, and requests the training that is due.
func (t *trainer) plan(ctx context.Context, caughtUp bool, out *kafka.Outbox) (bool, error) {
	if !caughtUp || time.Since(t.planned) < planEvery {
		return true, nil
	}
	if err := t.noteArrivals(ctx); err != nil || t.importing {
		t.planned = time.Now()
		return true, err
	}
	// Time passes during the work, but what arrives meanwhile is not known, so only the time of catching up shows a lull.
	now := time.Now()
	if err := t.lookAtChanged(ctx, now); err != nil {
		return false, err
	}
	t.forgetUnused(now)
	t.planned = time.Now()
	return true, t.requestTraining(ctx, now, out)
}

// noteArrivals holds the trainer back during an import, since what it learned from part of a record would replace the
// models and baselines that came with it.
func (t *trainer) noteArrivals(ctx context.Context) error {
	if t.topics.activity.Quiet(ctx) {
		return nil
	}
	importing, err := t.imports.Unfinished(ctx)
	if importing && !t.importing {
		t.log.Warn("waiting until the import has finished; if it was cut short, run it again")
	}
	t.importing = importing
	if importing || err != nil {
		return err
	}
	return t.catchUp(ctx)
}

// lookAtChanged takes the smallest markets first, as they delay the others least.
func (t *trainer) lookAtChanged(ctx context.Context, now time.Time) error {
	var due []*marketProgress
	for _, m := range t.markets {
		if m.lookDue(now) {
			due = append(due, m)
		}
	}
	slices.SortFunc(due, func(a, b *marketProgress) int { return t.size(a) - t.size(b) })
	return t.withHistories(ctx, due, func(batch []*history) error {
		for _, h := range batch {
			if err := t.look(ctx, h, false); err != nil {
				return err
			}
		}
		return nil
	})
}

func (t *trainer) requestTraining(ctx context.Context, now time.Time, out *kafka.Outbox) error {
	due := map[string][]string{}
	for name, m := range t.markets {
		if cause := t.due(m, now); cause != "" {
			m.retired = false
			due[cause] = append(due[cause], name)
		}
	}
	for cause, markets := range due {
		for some := range slices.Chunk(markets, marketsPerRequest) {
			request := newRequest(cause, some)
			request.Train = true
			if err := out.Put(ctx, wire.Retrainings, request); err != nil {
				return err
			}
		}
	}
	return nil
}

// due says why a market needs training now, if it does.
func (t *trainer) due(m *marketProgress, now time.Time) string {
	ripe := m.untrained.ripe(now)
	switch {
	case t.Every == 0:
		return ""
	case ripe && (m.retired || m.relabelled >= max(newVerdicts, m.labelled/10)):
		return verdictsCause
	case ripe && m.recommender.grown(t.arrivals(m)), m.recommender.owed(now):
		return awardsCause
	case ripe && now.Sub(m.trained) >= t.Every:
		return scheduleCause
	}
	return ""
}

func newRequest(cause string, markets []string) *wire.Retraining {
	return &wire.Retraining{ID: rand.Text(), At: time.Now().UTC(), Cause: cause, Markets: markets}
}
