package score

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/forest"
	"github.com/bidscreen/bidscreen/pkg/screens"
)

// DefaultTrees is the size of a forest, unless Options say otherwise.
const DefaultTrees = 300

// minLeaf keeps one wrong verdict from making a leaf of its own.
const minLeaf = 5

// Options say how to train. The zero value of each is its default.
type Options struct {
	Trees      int         // DefaultTrees
	Predictors screens.Set // M4, which leaves out amounts of money and the number of bids, and the prices
	Seed       uint64
	Threads    int                   // every core; the model does not depend on it
	Progress   func(done, total int) // called after each tree
	// Starter gives the model its starter, which scores the tenders that its forests know nothing about. The default
	// is the embedded one for Train, and the incumbent's for Challenge.
	Starter *Model
}

// Train grows a forest for each market that has labels enough, on that market's examples alone and never on the
// held-back quarter. It fails with a *LabelsError where no market has.
func Train(ctx context.Context, examples []Example, baselineOf func(market string) *Baseline, o Options) (*Model, error) {
	o.Trees = cmp.Or(o.Trees, DefaultTrees)
	prices := o.Predictors == 0
	o.Predictors = cmp.Or(o.Predictors, screens.M4)
	o.Starter = cmp.Or(o.Starter, Starter())
	if _, err := o.Predictors.MarshalText(); err != nil {
		return nil, err
	}
	markets, leftOut, err := sufficient(byMarket(examples))
	if err != nil {
		return nil, err
	}
	c := content{Starter: o.Starter.content.Starter, Card: Card{Kind: KindForest, Trees: o.Trees, LeftOut: leftOut}}
	for i, market := range markets {
		config := forest.Config{Trees: o.Trees, MinLeaf: minLeaf, Seed: o.Seed, Threads: o.Threads, OutOfBag: true}
		if o.Progress != nil {
			config.Progress = func(done, total int) { o.Progress(i*total+done, len(markets)*total) }
		}
		l := &learned{Market: market.market, Predictors: o.Predictors, Prices: prices}
		l.listColumns()
		baseline := lookUp(baselineOf, market.market)
		report, err := l.grow(ctx, market.training, baseline, config)
		if err != nil {
			return nil, fmt.Errorf("training on market %q: %w", market.market, err)
		}
		l.digest(market, o)
		l.survey(market.training)
		l.calibrate(market, baseline, report.Scores)
		c.Forests = append(c.Forests, l)
		c.Card.Markets = append(c.Card.Markets, l.card(report.Importances))
	}
	for _, column := range c.Forests[0].columns {
		c.Card.Predictors = append(c.Card.Predictors, predictorName(column))
	}
	return (&Model{content: c}).finish(markets, baselineOf)
}

// grow weighs the two labels the same, since their shares reflect what was reviewed and not the market.
func (l *learned) grow(ctx context.Context, training []Example, baseline *Baseline, config forest.Config) (report *forest.Report, err error) {
	data := forest.Data{Width: len(l.columns), Classes: 2, Labels: make([]int32, len(training)), Rows: make([]float32, 0, len(training)*len(l.columns))}
	for i, e := range training {
		data.Rows = l.appendRow(data.Rows, e.Record, new(gather(e.Record, baseline)))
		if e.Collusive {
			data.Labels[i] = 1
		}
	}
	counts := count(training)
	config.ClassWeights = []float64{1, float64(counts.Competitive) / float64(counts.Collusive)}
	if l.forest, report, err = forest.Train(ctx, data, config); err != nil {
		return nil, err
	}
	l.Forest, err = l.forest.MarshalBinary()
	return report, err
}

func (l *learned) digest(market labelled, o Options) {
	lesson := fmt.Appendln(nil, l.Market, l.columns, o.Trees, o.Seed)
	for _, e := range slices.Concat(market.training, market.heldBack) {
		lesson = fmt.Appendln(lesson, e.Record.Key, e.Record.Opening.Version(0).Content, e.Collusive, e.Audited)
	}
	l.Lesson = fmt.Sprintf("%016x", xxhash.Sum64(lesson))
}

// survey notes what kinds of tender the forest has seen.
func (l *learned) survey(training []Example) {
	rules := map[string]int{}
	l.LeastSpread = math.Inf(1)
	for _, e := range training {
		rules[awardRule(e.Record)]++
		l.Sizes[sizeBand(&e.Record.Predictors)]++
		spread := spreadOf(&e.Record.Predictors)
		l.LeastSpread = min(l.LeastSpread, spread)
		l.MostSpread = max(l.MostSpread, spread)
	}
	maps.DeleteFunc(rules, func(_ string, tenders int) bool { return tenders < minAlike })
	l.AwardRules = slices.Sorted(maps.Keys(rules))
}

// calibrate keeps the votes for the competitive tenders that the forest would be asked about.
func (l *learned) calibrate(market labelled, baseline *Baseline, outOfBag []float64) {
	keep := func(e Example, vote float64) bool {
		if e.Collusive || math.IsNaN(vote) || l.unlike(e.Record) != 0 {
			return false
		}
		l.Competitive = append(l.Competitive, vote)
		if e.Audited {
			l.Audited = append(l.Audited, vote)
			l.AuditedThrough = max(l.AuditedThrough, AuditRank(e.Record.Key))
		}
		return true
	}
	l.OutOfBag = map[uint64]float64{}
	for i, e := range market.training {
		if keep(e, outOfBag[i]) {
			l.OutOfBag[AuditRank(e.Record.Key)] = outOfBag[i]
		}
	}
	for _, e := range market.heldBack {
		vote := l.forest.Score(l.appendRow(nil, e.Record, new(gather(e.Record, baseline))))
		if keep(e, vote) {
			l.HeldBack = append(l.HeldBack, vote)
		}
	}
	slices.Sort(l.Competitive)
	slices.Sort(l.HeldBack)
	slices.Sort(l.Audited)
}

func (l *learned) card(importances []float64) MarketCard {
	card := MarketCard{Market: l.Market, AwardRules: l.AwardRules, Audited: len(l.Audited)}
	_, card.Verified = l.threshold(DefaultBudget)
	for i, column := range l.columns {
		card.Importances = append(card.Importances, Importance{predictorName(column), tidy(importances[i])})
	}
	slices.SortStableFunc(card.Importances, func(a, b Importance) int { return cmp.Compare(b.Share, a.Share) })
	return card
}
