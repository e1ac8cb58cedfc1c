package trainer

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// recommenderProgress is what the trainer knows of a market's last recommender.
type recommenderProgress struct {
	trainedOn     arrivals // zero until this trainer has trained one
	model         string
	answeredUnder int64     // the activation for which notices were last sent again
	putOffUntil   time.Time // zero unless a model is owed
}

// arrivals counts events, and sums the hashes of the latest openings and of the links that say who a firm is.
type arrivals struct {
	awards, companies int
	openings, links   uint64
	// withdrawn is when a withdrawal last changed an award or a company, in Unix milliseconds.
	withdrawn int64
}

// arrivals leaves out the hashes.
func (t *trainer) arrivals(m *marketProgress) arrivals {
	return arrivals{
		awards: t.topics.awards.records(m.name), companies: t.topics.companies.records(m.name),
		withdrawn: max(t.topics.awards.withdrawn(m.name), t.topics.companies.withdrawn(m.name)),
	}
}

func (t *trainer) hashedArrivals(h *history) arrivals {
	now := t.arrivals(h.marketProgress)
	for _, held := range h.tenders {
		now.openings += held.features.digest
	}
	for _, link := range t.links.In(h.name) {
		if link.Relation.OfIdentity() {
			now.links += xxhash.Sum64String(link.Subject() + string(link.Relation))
		}
	}
	return now
}

// grown reports whether the awards or the register have grown by a tenth, or been changed by a withdrawal.
func (p *recommenderProgress) grown(now arrivals) bool {
	return now.awards > 0 && (10*now.awards > 11*p.trainedOn.awards || 10*now.companies > 11*p.trainedOn.companies || now.withdrawn > p.trainedOn.withdrawn)
}

func (p *recommenderProgress) owed(now time.Time) bool {
	return !p.putOffUntil.IsZero() && !now.Before(p.putOffUntil)
}

// namesLosers knows a recommender of an earlier release, whose answers say who lost a tender, by its card.
func namesLosers(stored *registry.Stored) bool {
	_, counts, _ := strings.CutLast(stored.Card, `": `)
	return strings.Contains(counts, "other bid")
}

// gatherAwards reads what recommenders are trained on, but for the openings. No score, flag or verdict is among it.
func (t *trainer) gatherAwards(ctx context.Context, batch []*history, works map[string]*work) error {
	if err := t.topics.awards.read(ctx, from(batch, theStart), func(market string, e *kafka.Event[tender.Award]) error {
		works[market].awards.AddAward(&e.Value)
		return nil
	}); err != nil {
		return err
	}
	return t.topics.companies.read(ctx, from(batch, theStart), func(market string, e *kafka.Event[tender.Company]) error {
		if e.Record.Stamp.Void {
			works[market].awards.RemoveCompany(&e.Value)
		} else {
			works[market].awards.AddCompany(&e.Value)
		}
		return nil
	})
}

// trainRecommender trains nothing in a market with no awards. There is no gate: a recommender holds its history,
// so the one before knows less.
func (t *trainer) trainRecommender(ctx context.Context, w *work) ([]wire.Outcome, error) {
	if t.topics.awards.records(w.name) == 0 {
		return t.keepPinned(ctx, w)
	}
	now, progress := t.hashedArrivals(w.history), &w.recommender
	owed := !progress.putOffUntil.IsZero()
	progress.putOffUntil = time.Time{}
	current := t.models.Current(recommend.Kind, w.name)
	if !owed && now == progress.trainedOn && (current.Model == progress.model || current.Pinned()) {
		return t.answerAgain(ctx, w, nil, w.recommenderOutcome(progress.model, "the recommender is unchanged"))
	}
	last, _ := t.models.Newest(recommend.Kind, w.name)
	allowed := t.ration(w.request, &last, now, time.Now())
	if !allowed.training(progress, now) {
		return w.putOff(allowed), nil
	}

	progress.trainedOn = now
	fresh, err := recommend.Train(ctx, w.awards.Renamed(w.awards.Identities(&t.links)), recommend.Options{})
	if errors.Is(err, recommend.ErrNoAwards) {
		return t.retireRecommender(ctx, w)
	} else if err != nil {
		return w.recommenderOutcome(progress.model, "training the recommender failed, and the one in use stays: "+err.Error()), ctx.Err()
	}
	progress.model = fresh.ID()
	outcomes := w.recommenderOutcome(fresh.ID(), "the recommender is unchanged")
	switch {
	case fresh.ID() == current.Model:
	case !allowed.storing(fresh.ID(), len(fresh.Bytes())):
		outcomes = w.putOff(allowed)
	default:
		outcomes, err = t.promote(ctx, w.name, registry.RecommenderFile(fresh), "trained a recommender on "+fresh.Card())
		if err != nil {
			return nil, err
		}
	}
	return t.answerAgain(ctx, w, fresh, outcomes)
}

// retireRecommender serves a market whose awards have all been cancelled or withdrawn.
func (t *trainer) retireRecommender(ctx context.Context, w *work) ([]wire.Outcome, error) {
	const reason = "no award stands any more"
	w.recommender.model = ""
	current := t.models.Current(recommend.Kind, w.name)
	if current.Model == "" || current.Pinned() {
		return nil, nil
	}
	if err := t.models.Retire(ctx, recommend.Kind, w.name, reason); err != nil {
		return nil, err
	}
	return w.recommenderOutcome("", reason+", so the market has no recommender"), nil
}

func (w *work) putOff(by recommenderRation) []wire.Outcome {
	w.recommender.putOffUntil = by.due
	return w.recommenderOutcome(by.last.Model, "little is new, so the next recommender is due at "+by.due.UTC().Format(time.RFC3339))
}

// keepPinned has notices answered again, on request, by a recommender that was trained elsewhere.
func (t *trainer) keepPinned(ctx context.Context, w *work) ([]wire.Outcome, error) {
	pinned := cmp.Or(t.models.Current(recommend.Kind, w.name).Model, t.models.Current(recommend.Kind, registry.AllMarkets).Model)
	if pinned == "" || !w.request.Rescore {
		return nil, nil
	}
	return t.answerAgain(ctx, w, nil, w.recommenderOutcome(pinned, "there are no awards, so the recommender in use stays"))
}

func (w *work) recommenderOutcome(model, summary string) []wire.Outcome {
	return []wire.Outcome{{Market: w.name, Step: recommend.Kind, Model: model, Summary: summary}}
}
