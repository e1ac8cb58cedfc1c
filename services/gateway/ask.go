package gateway

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"sync"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// lightBids is the most bids that a tender may have before screening it counts as heavy: the subgroups grow
// with the fourth power of the bids.
const lightBids = 50

// extractors keep the megabytes of working space that a tender with many bids needs.
var extractors = sync.Pool{New: func() any { return new(score.Extractor) }}

// only returns the body's one event.
func only[T any](r *request, topic *wire.Topic[T]) (*T, error) {
	var event T
	count := 0
	err := decode(r, topic, func(e *T) error {
		event, count = *e, count+1
		return nil
	})
	if err == nil && count != 1 {
		err = refuse(http.StatusBadRequest, "%s takes one event, and %s has %d", r.URL.Path, bodyName, count)
	}
	return &event, err
}

func (g *Gateway) scorer(ctx context.Context, market string) (score.Scorer, error) {
	if err := g.models.Sync(ctx); err != nil {
		return score.Scorer{}, err
	}
	return g.models.Scorer(ctx, market)
}

// screen answers with the event that the scorer would write for the body's opening now.
func (g *Gateway) screen(r *request) ([]byte, error) {
	opening, err := only(r, wire.Openings)
	if err == nil && len(opening.Bids) > lightBids {
		err = g.countAsHeavy(r)
	}
	if err != nil {
		return nil, err
	}
	ctx, stop := g.kafkaDeadline(r)
	defer stop()
	scorer, err := g.scorer(ctx, opening.Market)
	if err != nil {
		return nil, err
	}
	var record tender.Features
	extractor := extractors.Get().(*score.Extractor)
	defer extractors.Put(extractor)
	extractor.Extract(opening, 0, &record)
	return wire.Scores.AppendJSON(nil, &scorer.Append(nil, &record)[0]), nil
}

// recommend answers with the event that the recommender would write for the body's notice now.
func (g *Gateway) recommend(r *request) ([]byte, error) {
	top, err := strconv.Atoi(cmp.Or(r.options.Get("top"), strconv.Itoa(recommend.DefaultTop)))
	if err != nil || top < 1 || top > recommend.MaxTop {
		return nil, refuse(http.StatusBadRequest, "the parameter top is a whole number from 1 to %d", recommend.MaxTop)
	}
	notice, err := only(r, wire.Notices)
	if err != nil {
		return nil, err
	}
	ctx, stop := g.kafkaDeadline(r)
	defer stop()
	recommendation, err := g.advisor.Recommend(ctx, notice, top)
	if err != nil {
		return nil, err
	}
	return wire.Recommendations.AppendJSON(nil, &recommendation), nil
}
