package trainer

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	lookEvery = 250 * time.Millisecond
	// Work that is due waits for a lull, so that one upload causes one retraining, but not for ever.
	lull        = time.Second
	longestWait = 30 * time.Second
	// Verdicts cause a retraining before the schedule does once this many, and a tenth of all, are new.
	newVerdicts = 20
	// marketsPerRequest lets the names fit in an event.
	marketsPerRequest = 400
)

// plan looks at what has arrived, and requests the work that is due.
func (t *trainer) plan(ctx context.Context, caughtUp bool, out *kafka.Outbox) (bool, error) {
	if !caughtUp || time.Since(t.lastLook) < lookEvery {
		return true, nil
	}
	if err := t.history.catchUp(ctx); err != nil {
		return false, err
	}
	t.lastLook = time.Now()
	due := map[string][]string{}
	for name, m := range t.history.markets {
		if cause := t.due(m, t.lastLook); cause != "" {
			due[cause] = append(due[cause], name)
		}
	}
	for cause, markets := range due {
		for some := range slices.Chunk(markets, marketsPerRequest) {
			request := newRequest(cause, some)
			request.Train = cause != doubledCause
			if err := out.Put(ctx, wire.Retrainings, request); err != nil {
				return false, err
			}
		}
	}
	return true, nil
}

const doubledCause = "the market has doubled"

// due says why a market needs work now, if it does.
func (t *trainer) due(m *marketProgress, now time.Time) string {
	switch {
	case !m.stale && m.relabelled == 0, now.Sub(m.changed) < lull && now.Sub(m.since) < longestWait:
		return ""
	case t.Every > 0 && m.relabelled >= max(newVerdicts, m.labelled/10):
		return "new verdicts"
	case t.Every > 0 && t.history.awards.due(m):
		return "new awards"
	case t.Every > 0 && now.Sub(m.trained) >= t.Every:
		return "the schedule"
	case t.doubled(m):
		return doubledCause
	}
	return ""
}

// doubled reports whether half of a market's tenders have come since its history was last scored.
func (t *trainer) doubled(m *marketProgress) bool {
	return m.assessable >= max(score.MinBaselineTenders, 2*t.models.Baseline(m.name).RescoredAt)
}

func newRequest(cause string, markets []string) *wire.Retraining {
	return &wire.Retraining{ID: rand.Text(), At: time.Now().UTC(), Cause: cause, Markets: markets}
}
