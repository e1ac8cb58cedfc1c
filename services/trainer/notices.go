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

// answerAgain has the recommender answer a market's notices once more: all of them on request and under the
// market's first model, and otherwise the fresh and open ones when a model has just been trained. It counts
// activations, and not promotions, so that a crash between the two steps loses nothing.
func (t *trainer) answerAgain(ctx context.Context, w *work, in *recommenderInput, fresh *recommend.Model, outcomes []wire.Outcome) ([]wire.Outcome, error) {
	activation := t.models.Current(recommend.Kind, w.name).Number
	first := true
	for _, change := range t.models.History() {
		first = first && (change.Kind != recommend.Kind || change.Market != w.name || change.Number == activation)
	}
	if !w.reanswer && (fresh == nil || activation == in.answeredUnder) {
		return outcomes, nil
	}
	all := w.reanswer || first
	out := t.bus.NewOutbox(Name)
	sent := 0
	if err := t.bus.Replay(ctx, wire.Notices, func(e *kafka.Event[tender.Notice]) error {
		if e.Value.Market != w.name {
			return nil
		}
		if !all && (time.Since(e.Record.Time) > freshNotices || fresh.Awarded(e.Value.Key)) {
			return nil
		}
		sent++
		request := tender.RecommendationRequest{Notice: e.Value, Version: tender.Version{Revision: e.Record.Position, Activation: activation}}
		return out.Derive(ctx, e.Record, wire.RecommendationRequests, &request)
	}); err != nil {
		return nil, err
	}
	in.answeredUnder = activation
	if sent > 0 {
		outcomes = append(outcomes, wire.Outcome{Market: w.name, Step: "notices", Summary: fmt.Sprintf("sent %s to be answered again", wording.Plural(sent, "notice"))})
	}
	return outcomes, out.Flush(ctx)
}
