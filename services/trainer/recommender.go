package trainer

import (
	"cmp"
	"context"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// awardHistory follows the awards and the companies, and the notices for the names of their markets.
type awardHistory struct {
	awards, companies, notices kafka.Cursor
	markets                    map[*marketProgress]*recommenderInput
}

// recommenderInput is what a market's recommender is trained on. No score, flag or verdict is among it.
type recommenderInput struct {
	history       recommend.History
	now, trained  arrivals
	model         string // the last that was trained
	answeredUnder int64  // the activation for which notices were last sent again
}

// arrivals counts events, and sums the hashes of the latest openings.
type arrivals struct {
	awards, companies int
	openings          uint64
}

// catchUp reads what has arrived, and touches the markets that it changes.
func (a *awardHistory) catchUp(ctx context.Context, h *history) error {
	if a.markets == nil {
		*a = awardHistory{
			kafka.Cursor{Bus: h.bus, Topic: wire.Awards.Spec}, kafka.Cursor{Bus: h.bus, Topic: wire.Companies.Spec},
			kafka.Cursor{Bus: h.bus, Topic: wire.Notices.Spec}, map[*marketProgress]*recommenderInput{},
		}
	}
	touch := func(name string) *recommenderInput {
		m := h.market(name)
		m.touch(time.Now())
		if a.markets[m] == nil {
			a.markets[m] = &recommenderInput{}
		}
		return a.markets[m]
	}
	if err := a.awards.CatchUp(ctx, h.bus.Decoded(ctx, wire.Awards, func(e *kafka.Event[tender.Award]) error {
		in := touch(e.Value.Market)
		in.history.AddAward(&e.Value)
		in.now.awards++
		return nil
	})); err != nil {
		return err
	}
	if err := a.notices.CatchUp(ctx, h.bus.Decoded(ctx, wire.Notices, func(e *kafka.Event[tender.Notice]) error {
		h.market(e.Value.Market)
		return nil
	})); err != nil {
		return err
	}
	return a.companies.CatchUp(ctx, h.bus.Decoded(ctx, wire.Companies, func(e *kafka.Event[tender.Company]) error {
		in := touch(e.Value.Market)
		in.history.AddCompany(&e.Value)
		in.now.companies++
		return nil
	}))
}

// due reports whether a market's recommender should be trained before the schedule comes round: once its awards
// or its register have grown by a tenth.
func (a *awardHistory) due(m *marketProgress) bool {
	in := a.markets[m]
	return in != nil && in.now.awards > 0 && (10*in.now.awards > 11*in.trained.awards || 10*in.now.companies > 11*in.trained.companies)
}

// trainRecommender trains nothing in a market with no awards. There is no gate: a recommender holds its history,
// so the one before knows less.
func (t *trainer) trainRecommender(ctx context.Context, w *work) ([]wire.Outcome, error) {
	in := t.history.awards.markets[w.marketProgress]
	if in == nil || in.now.awards == 0 {
		pinned := cmp.Or(t.models.Current(recommend.Kind, w.name).Model, t.models.Current(recommend.Kind, registry.AllMarkets).Model)
		if pinned == "" || !w.reanswer {
			return nil, nil
		}
		outcome := wire.Outcome{Market: w.name, Step: recommend.Kind, Model: pinned, Summary: "there are no awards, so the recommender in use stays"}
		return t.answerAgain(ctx, w, &recommenderInput{}, nil, []wire.Outcome{outcome})
	}
	if err := t.gatherBidders(ctx, w, in); err != nil {
		return nil, err
	}
	outcomes := []wire.Outcome{{Market: w.name, Step: recommend.Kind, Model: in.model, Summary: "the recommender is unchanged"}}
	var fresh *recommend.Model
	if current := t.models.Current(recommend.Kind, w.name); in.now != in.trained || current.Model != in.model && !current.Pinned() {
		var err error
		in.trained = in.now
		fresh, err = recommend.Train(ctx, &in.history, recommend.Options{})
		if err != nil {
			outcomes[0].Summary = "training the recommender failed, and the one in use stays: " + err.Error()
			return outcomes, ctx.Err()
		}
		in.model = fresh.ID()
		outcomes[0].Model = in.model
		if in.model != current.Model {
			outcomes, err = t.promote(ctx, w.name, registry.RecommenderFile(fresh), "trained a recommender on "+fresh.Card())
			if err != nil {
				return nil, err
			}
		}
	}
	return t.answerAgain(ctx, w, in, fresh, outcomes)
}

// gatherBidders takes only the opening out of each record of features, as those are known to be the latest.
func (t *trainer) gatherBidders(ctx context.Context, w *work, in *recommenderInput) error {
	in.now.openings = 0
	if w.tenders == 0 {
		return nil
	}
	return t.history.replay(ctx, map[*marketProgress]*work{w.marketProgress: w}, func(_ *work, e *kafka.Event[tender.Features]) error {
		in.history.AddOpening(&e.Value.Opening)
		in.now.openings += e.Value.Version.Content
		return nil
	})
}
