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
	markets                    map[*market]*recommenderLessons
}

// recommenderLessons is what a market's recommender is trained on. No score, flag or verdict is among it.
type recommenderLessons struct {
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
			kafka.Cursor{Bus: h.bus, Topic: wire.Notices.Spec}, map[*market]*recommenderLessons{},
		}
	}
	touch := func(name string) *recommenderLessons {
		m := h.market(name)
		if m.touch(time.Now()); a.markets[m] == nil {
			a.markets[m] = &recommenderLessons{}
		}
		return a.markets[m]
	}
	if err := a.awards.CatchUp(ctx, kafka.Decoded(ctx, h.bus, wire.Awards, func(e *kafka.Event[tender.Award]) error {
		l := touch(e.Value.Market)
		l.history.AddAward(&e.Value)
		l.now.awards++
		return nil
	})); err != nil {
		return err
	}
	if err := a.notices.CatchUp(ctx, kafka.Decoded(ctx, h.bus, wire.Notices, func(e *kafka.Event[tender.Notice]) error {
		h.market(e.Value.Market)
		return nil
	})); err != nil {
		return err
	}
	return a.companies.CatchUp(ctx, kafka.Decoded(ctx, h.bus, wire.Companies, func(e *kafka.Event[tender.Company]) error {
		l := touch(e.Value.Market)
		l.history.AddCompany(&e.Value)
		l.now.companies++
		return nil
	}))
}

// due reports whether a market's recommender should be trained before the schedule comes round: once its awards
// or its register have grown by a tenth.
func (a *awardHistory) due(m *market) bool {
	l := a.markets[m]
	return l != nil && l.now.awards > 0 && (10*l.now.awards > 11*l.trained.awards || 10*l.now.companies > 11*l.trained.companies)
}

// trainRecommender trains nothing in a market with no awards. There is no gate: a recommender holds its history,
// so the one before knows less.
func (t *trainer) trainRecommender(ctx context.Context, w *work) ([]wire.Outcome, error) {
	l := t.history.awards.markets[w.market]
	if l == nil || l.now.awards == 0 {
		pinned := cmp.Or(t.models.Current(recommend.Kind, w.name).Model, t.models.Current(recommend.Kind, registry.AllMarkets).Model)
		if pinned == "" || !w.reanswer {
			return nil, nil
		}
		outcome := wire.Outcome{Market: w.name, Step: recommend.Kind, Model: pinned, Summary: "there are no awards, so the recommender in use stays"}
		return t.answerAgain(ctx, w, &recommenderLessons{}, nil, []wire.Outcome{outcome})
	}
	if err := t.gatherBidders(ctx, w, l); err != nil {
		return nil, err
	}
	outcomes := []wire.Outcome{{Market: w.name, Step: recommend.Kind, Model: l.model, Summary: "the recommender is unchanged"}}
	var fresh *recommend.Model
	if current := t.models.Current(recommend.Kind, w.name); l.now != l.trained || current.Model != l.model && !current.Pinned() {
		var err error
		l.trained = l.now
		if fresh, err = recommend.Train(ctx, &l.history, recommend.Options{}); err != nil {
			outcomes[0].Summary = "training the recommender failed, and the one in use stays: " + err.Error()
			return outcomes, ctx.Err()
		}
		if l.model, outcomes[0].Model = fresh.ID(), fresh.ID(); l.model != current.Model {
			if outcomes, err = t.promote(ctx, w.name, registry.RecommenderFile(fresh), "trained a recommender on "+fresh.Card()); err != nil {
				return nil, err
			}
		}
	}
	return t.answerAgain(ctx, w, l, fresh, outcomes)
}

// gatherBidders takes only the opening out of each record of features, as those are known to be the latest.
func (t *trainer) gatherBidders(ctx context.Context, w *work, l *recommenderLessons) error {
	if l.now.openings = 0; w.tenders == 0 {
		return nil
	}
	return t.history.replay(ctx, map[*market]*work{w.market: w}, func(_ *work, e *kafka.Event[tender.Features]) error {
		l.history.AddOpening(&e.Value.Opening)
		l.now.openings += e.Value.Version.Content
		return nil
	})
}
