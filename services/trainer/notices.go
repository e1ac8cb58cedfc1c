package trainer

import (
	"context"
	"fmt"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// freshNotices is how long an open notice is answered again by each new model. It covers those that came while
// their history was still being published, without repeating every old list at every training.
const freshNotices = 24 * time.Hour

// answerAgain has the recommender answer a market's notices once more: all of them on request, under the market's first
// model and after one that named losers, and otherwise the fresh and open ones when a model has just been trained. It
// counts activations, and not promotions, so that a crash between the two steps loses nothing.
func (t *trainer) answerAgain(ctx context.Context, w *work, fresh *recommend.Model, outcomes []wire.Outcome) ([]wire.Outcome, error) {
	activation := t.models.Current(recommend.Kind, w.name).Number
	if !w.request.Rescore && (fresh == nil || activation == w.recommender.answeredUnder) {
		return outcomes, nil
	}
	previous, hadOne := t.models.Find(t.models.Previous(recommend.Kind, w.name))
	all := w.request.Rescore || !hadOne || namesLosers(&previous)
	// Notices that came during the training were answered by the model before.
	if err := t.catchUpNotices(ctx); err != nil {
		return nil, err
	}
	out := t.bus.NewOutbox(Name)
	sent := 0
	if err := t.topics.notices.read(ctx, from([]*history{w.history}, theStart), func(_ string, e *kafka.Event[tender.Notice]) error {
		if e.Record.Stamp.Void || !all && (time.Since(e.Record.Time) > freshNotices || fresh.Awarded(e.Value.Key)) {
			return nil
		}
		sent++
		request := tender.RecommendationRequest{Notice: e.Value, Version: tender.Version{Revision: e.Record.Position, Activation: activation}}
		return out.Derive(ctx, e.Record, wire.RecommendationRequests, &request)
	}); err != nil {
		return nil, err
	}
	w.recommender.answeredUnder = activation
	if sent > 0 {
		outcomes = append(outcomes, wire.Outcome{Market: w.name, Step: "notices", Summary: fmt.Sprintf("sent %s to be answered again", wording.Plural(sent, "notice"))})
	}
	return outcomes, out.Flush(ctx)
}
