package tenders

import (
	"context"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/score/price"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Truth is what is known of each tender of a score.Run, such as a *read.Bids.
type Truth interface {
	Label(i int) tender.Label
	// Members counts the tender's bids that cartel members made.
	Members(i int) int
}

// Market is one market's labelled tenders, and what became of its others.
type Market struct {
	name     string
	labelled tenders // the assessable ones, in the order of their keys
	baseline *score.Baseline
	places   []int // of all its tenders, in the run
	survey   price.Survey
	norms    price.Norms
	prices   map[tender.Key]price.Observation // of the labelled tenders

	total, unlabelled int
	scored, flagged   int // by the shipped starter, labelled or not
}

// labelledTender is a labelled tender.
type labelledTender struct {
	score.Example
	members int
}

func (k labelledTender) bids() int      { return int(k.Record.Predictors[screens.NbrBids]) }
func (k labelledTender) complete() bool { return k.members >= k.bids() }

// Load gathers the markets of a run, in the order of their names.
func Load(ctx context.Context, run *score.Run, truth Truth) ([]*Market, error) {
	byName := map[string]*Market{}
	var members []int
	examples, err := run.Examples(ctx, truth.Label)
	if err != nil {
		return nil, err
	}
	err = run.Scores(ctx, score.Starter(), score.DefaultBudget, func(i int, score *tender.Score) error {
		m := byName[score.Market]
		if m == nil {
			m = &Market{name: score.Market, baseline: run.BaselineOf(score.Market), prices: map[tender.Key]price.Observation{}}
			byName[score.Market] = m
		}
		m.count(score.Status, truth.Label(i))
		m.places = append(m.places, i)
		if score.Status != tender.NotAssessable {
			m.survey.Add(price.Ticket(score.Key), price.Observe(&score.Opening))
		}
		if next := len(members); next < len(examples) && examples[next].Record.Key == score.Key { // both are in the run's order
			members = append(members, truth.Members(i))
			m.prices[score.Key] = price.Observe(&score.Opening)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, e := range examples {
		m := byName[e.Record.Market]
		m.labelled = append(m.labelled, labelledTender{e, members[i]})
	}
	var markets []*Market
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		slices.SortFunc(byName[name].labelled, func(a, b labelledTender) int { return a.Record.Compare(b.Record.Key) })
		byName[name].norms = byName[name].survey.Norms()
		markets = append(markets, byName[name])
	}
	return markets, nil
}

func (m *Market) count(status tender.Status, label tender.Label) {
	m.total++
	if label != tender.Collusive && label != tender.Competitive {
		m.unlabelled++
	}
	if status != tender.NotAssessable {
		m.scored++
	}
	if status == tender.Flagged {
		m.flagged++
	}
}

// tenders are labelled tenders.
type tenders []labelledTender

func (ts tenders) where(keep func(labelledTender) bool) (kept tenders) {
	for _, k := range ts {
		if keep(k) {
			kept = append(kept, k)
		}
	}
	return kept
}

// classes parts the collusive tenders from the competitive ones.
func (ts tenders) classes() [2]tenders {
	return [2]tenders{ts.where(func(k labelledTender) bool { return k.Collusive }), ts.where(func(k labelledTender) bool { return !k.Collusive })}
}

func (ts tenders) counts() score.Counts {
	classes := ts.classes()
	return score.Counts{Collusive: len(classes[0]), Competitive: len(classes[1])}
}

// holds reports whether there are at least so many tenders of each label.
func (ts tenders) holds(each int) bool {
	c := ts.counts()
	return min(c.Collusive, c.Competitive) >= each
}

func (ts tenders) labels() []bool {
	return each(ts, func(k labelledTender) bool { return k.Collusive })
}

func (ts tenders) records() []*tender.Features {
	return each(ts, func(k labelledTender) *tender.Features { return k.Record })
}

func each[From, To any](all []From, of func(From) To) []To {
	mapped := make([]To, len(all))
	for i, item := range all {
		mapped[i] = of(item)
	}
	return mapped
}
