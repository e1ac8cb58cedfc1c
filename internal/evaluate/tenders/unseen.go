package tenders

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

var budgets = []float64{0.01, 0.02, 0.05, 0.1, 0.2}

// shipped tests the embedded starter. On a market that it was fitted on, only the held-back quarter counts.
func (s *evaluation) shipped(ctx context.Context, m *Market) ([]*evaluate.Section, error) {
	section := newSection(m, "the shipped starter, at a false-alarm budget of %g%%", 100*s.Budget)
	fittedOn := marketsOf(score.Starter())
	unseen := *m
	if slices.Contains(fittedOn, m.name) {
		unseen.labelled = m.labelled.where(func(k labelledTender) bool { return score.HeldBack(k.Record.Key) })
		section.Note("The starter was fitted on a market of this name, so only the held-back quarter is tested.")
	} else {
		section.Note(fmt.Sprintf("The starter was fitted on the public markets %s. If these tenders are from there, it has seen three in four.", strings.Join(fittedOn, " and ")))
	}
	sweep := newSweep(m)
	for _, g := range s.groups(&unseen, section, score.MinHeldBack, All) {
		if err := s.tryStarter(ctx, section, sweep, score.Starter(), g); err != nil {
			return nil, err
		}
	}
	return followedBy(section, sweep), nil
}

// leftOut tests a starter and a forest that learned from the other markets only.
func (s *evaluation) leftOut(ctx context.Context, m *Market) ([]*evaluate.Section, error) {
	section := newSection(m, "left out of training, the starter at a false-alarm budget of %g%%", 100*s.Budget)
	others := m.othersAmong(s.markets)
	if len(others) == 0 {
		section.Skip("leaving the market out: it needs a second labelled market, from another file or a column market")
		return []*evaluate.Section{section}, nil
	}
	starter, err := fitStarter(others)
	if _, few := errors.AsType[*score.LabelsError](err); few {
		section.Skip("the starter, which the other markets cannot fit: %v", err)
	} else if err != nil {
		return nil, err
	}
	sweep := newSweep(m)
	for _, g := range s.groups(m, section, score.MinHeldBack, All, Strong, AnyBids) {
		if err := s.tryStarter(ctx, section, sweep, starter, g); err != nil {
			return nil, err
		}
		training := pool(others, g.sample)
		if len(training(0)) == 0 {
			section.Skip("the forest on %v: no other market has %d lowest-price tenders of each label in it", g, score.MinTraining)
		} else if _, err := s.compare(ctx, section, s.fixed(g, training), s.forests(s.sets())...); err != nil {
			return nil, err
		}
	}
	return followedBy(section, sweep), nil
}

func marketsOf(m *score.Model) []string {
	return each(m.Card().Markets, func(c score.MarketCard) string { return c.Market })
}

func (m *Market) othersAmong(markets []*Market) []*Market {
	return slices.DeleteFunc(slices.Clone(markets), func(other *Market) bool { return other == m })
}

func fitStarter(markets []*Market) (*score.Model, error) {
	var examples []score.Example
	baselines := map[string]*score.Baseline{}
	for _, m := range markets {
		examples = append(examples, each(m.labelled, func(k labelledTender) score.Example { return k.Example })...)
		baselines[m.name] = m.baseline
	}
	return score.FitStarter(examples, func(market string) *score.Baseline { return baselines[market] })
}

// pool draws equal classes from each market's lowest-price tenders, so that telling markets apart gains nothing. A
// market that does not know its cartel's members gives all its tenders to a sample that goes by them.
func pool(markets []*Market, sample Sample) func(seed uint64) tenders {
	var sources []tenders
	for _, m := range markets {
		takes := sample.takes
		if sample.needsMembers() && !m.knowsMembers() {
			takes = All.takes
		}
		if source := m.labelled.where(func(k labelledTender) bool { return takes(k) && k.Record.AwardRule == tender.LowestPrice }); source.holds(score.MinTraining) {
			sources = append(sources, source)
		}
	}
	return func(seed uint64) tenders {
		return slices.Concat(each(sources, func(source tenders) tenders { return source.evened(seed) })...)
	}
}

func newSweep(m *Market) *evaluate.Section {
	sweep := newSection(m, "that starter as the budget grows")
	sweep.Note("ALONE: screened with no tenders but those of the same label, as a wholly rigged or a clean market would be.")
	sweep.Note("LOW CV: what low CV catches, with its threshold set in hindsight to give the same false alarms.")
	return sweep
}

func followedBy(section *evaluate.Section, next *evaluate.Section) []*evaluate.Section {
	if len(next.Rows) == 0 {
		return []*evaluate.Section{section}
	}
	return []*evaluate.Section{section, next}
}

// tryStarter adds a starter, which may be nil, and the controls to the section, and the starter's budgets to the sweep.
func (s *evaluation) tryStarter(ctx context.Context, section, sweep *evaluate.Section, starter *score.Model, g group) error {
	once := design{group: g, repeats: 1, split: func(uint64) (tenders, tenders) { return nil, g.tenders }}
	methods := s.controls(g)
	if starter != nil {
		_, declined := assess(starter, g.tenders.records(), g.market.baseline, s.Budget)
		if len(declined) == len(g.tenders) {
			section.Skip("the starter on %v: %s", g, declined[0])
		} else {
			if len(declined) > 0 {
				section.Note(fmt.Sprintf("In %v the starter declines %s, which rank lowest and count as cleared: %s.", g, wording.Plural(len(declined), "tender"), declined[0]))
			}
			methods = slices.Insert(methods, 0, method{name: "starter", judge: func(_ context.Context, _ tenders, test []*tender.Features, _ uint64) (judgement, error) {
				j, _ := assess(starter, test, g.market.baseline, s.Budget)
				return j, nil
			}})
			addBudgets(sweep, starter, g)
		}
	}
	_, err := s.compare(ctx, section, once, methods...)
	return err
}

// assess scores tenders as `screen` does, and gives the reason for each that it declines.
func assess(m *score.Model, records []*tender.Features, baseline *score.Baseline, budget float64) (j judgement, declined []string) {
	scorer := score.Scorer{Model: m, BaselineOf: func(string) *score.Baseline { return baseline }, Budget: budget}
	for _, a := range scorer.Append(nil, records...) {
		j.scores = append(j.scores, a.Score)
		j.flagged = append(j.flagged, a.Status == tender.Flagged)
		if a.Status == tender.NotAssessable {
			declined = append(declined, strings.Join(a.Reasons, "; "))
		}
	}
	return j, declined
}

func addBudgets(section *evaluate.Section, starter *score.Model, g group) {
	classes := g.tenders.classes()
	own := each(classes[:], func(class tenders) *score.Baseline {
		var builder score.BaselineBuilder
		for _, k := range class {
			builder.Add(k.Record)
		}
		return builder.Baseline()
	})
	alarmsOfCV, caughtOfCV := stats.ROC(each(g.tenders.records(), closeness), g.tenders.labels())
	for _, budget := range budgets {
		tally := func(baselines ...*score.Baseline) (t stats.Tally) {
			for c, class := range classes {
				j, _ := assess(starter, class.records(), baselines[c], budget)
				for i, flagged := range j.flagged {
					t.Add(class[i].Collusive, flagged)
				}
			}
			return t
		}
		within, alone := tally(g.market.baseline, g.market.baseline), tally(own...)
		g.detail = "budget " + wording.ShortPercent(budget)
		addRow(section, g, method{name: "starter"},
			caught.Of(within.CatchRate()), falseAlarms.Of(within.FalseAlarmRate()), precision.Of(within.Precision(Prevalence)),
			caughtAlone.Of(alone.CatchRate()), falseAlarmsAlone.Of(alone.FalseAlarmRate()),
			caughtByLowCV.Of(heightAt(alarmsOfCV, caughtOfCV, within.FalseAlarmRate())))
	}
}
