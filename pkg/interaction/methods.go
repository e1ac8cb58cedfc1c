package interaction

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/pkg/forest"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// The methods of an Evaluation, in its order.
const (
	MethodCNN         = "CNN"
	MethodCounts      = "counts only"
	MethodTenderScore = "mean tender score"
	MethodFirmScore   = "firm score"
)

const (
	barPlots = 1000 // of each class and market
	folds    = 5
)

// method calls a plot collusive where its score is above the bar.
type method struct {
	name  string
	score func(hand) float64
	bar   float64
}

func (x Experiment) methods(ctx context.Context, d *draw, n network, abroad bool, dice *rand.Rand) ([]method, error) {
	seed := dice.Uint64()
	counter, err := fitCounter(ctx, d.training, seed)
	if err != nil {
		return nil, err
	}
	scoreOf, err := scoreTenders(ctx, d, abroad, seed)
	if err != nil {
		return nil, err
	}
	tenderScores := func(h hand) (scores []float64) {
		for _, b := range h {
			scores = append(scores, scoreOf[b.round])
		}
		return scores
	}
	methods := []method{
		{MethodCNN, func(h hand) float64 { return n.score(h.view()) }, 0.5},
		{MethodCounts, func(h hand) float64 { return counter.Score(h.counts()) }, 0.5},
		{MethodTenderScore, func(h hand) float64 { return stat.Mean(tenderScores(h), nil) }, math.NaN()},
		{MethodFirmScore, func(h hand) float64 { return x.FirmScore(n.score(h.view()), tenderScores(h)) }, math.NaN()},
	}
	// The few plots of real firms would place a bar only roughly, so they are joined by others of the same tenders.
	var many plots
	many.add(d.training)
	for _, rounds := range d.learned {
		deck := newDeck(rounds, dice)
		for i := 0; i < barPlots && x.Protocol != Paper; i++ {
			for class := range many {
				many[class] = append(many[class], deck.mix(nil, class, MinTenders))
			}
		}
	}
	for i, m := range methods {
		if math.IsNaN(m.bar) && scoreOf != nil {
			methods[i].bar = bestBar(m.scores(many))
		}
	}
	return methods, nil
}

func (m method) scores(p plots) (scores []float64, labels []bool) {
	for class, hands := range p {
		for _, h := range hands {
			scores, labels = append(scores, m.score(h)), append(labels, class == collusive)
		}
	}
	return scores, labels
}

func (m method) measure(test plots) Figures {
	if nan := math.NaN(); math.IsNaN(m.bar) {
		return Figures{m.name, nan, nan, nan, nan, nan, nan}
	}
	scores, labels := m.scores(test)
	var tally stats.Tally
	for i, score := range scores {
		tally.Add(labels[i], score > m.bar)
	}
	f := Figures{Method: m.name, Collusive: tally.CatchRate(), Competitive: 1 - tally.FalseAlarmRate(), AUC: stats.AUC(scores, labels)}
	f.Accuracy = (f.Collusive + f.Competitive) / 2
	return f
}

// bestBar lies midway between the two scores where a cut gives the best balanced accuracy.
func bestBar(scores []float64, labels []bool) float64 {
	stat.SortWeightedLabeled(scores, labels, nil)
	var all, below stats.Tally
	for _, label := range labels {
		all.Add(label, false)
	}
	bar, best := scores[len(scores)-1], 0.0
	for i, label := range labels[:len(labels)-1] {
		below.Add(label, false)
		gain := float64(below.Competitive)/float64(all.Competitive) - float64(below.Collusive)/float64(all.Collusive)
		if gain > best && scores[i] < scores[i+1] {
			bar, best = (scores[i]+scores[i+1])/2, gain
		}
	}
	return bar
}

// counts are all that the control sees of a plot: its tenders, its dots, and the dots in a tender.
func (h hand) counts() []float32 {
	dots := 0
	for _, b := range h {
		dots += b.rivals()
	}
	return []float32{float32(len(h)), float32(dots), float32(dots) / float32(len(h))}
}

func fitCounter(ctx context.Context, training plots, seed uint64) (*forest.Forest, error) {
	data, weights := forest.Data{Width: 3, Classes: 2}, make([]float64, 2)
	for class, hands := range training {
		weights[class] = 1 / float64(len(hands))
		for _, h := range hands {
			data.Rows, data.Labels = append(data.Rows, h.counts()...), append(data.Labels, int32(class))
		}
	}
	f, _, err := forest.Train(ctx, data, forest.Config{Trees: 100, MinLeaf: 3, ClassWeights: weights, Seed: seed, Threads: 1})
	return f, err
}

// scoreTenders scores a draw's tenders with tender models that have learned from its training side alone: forests, or
// for another market starters. Each training tender is scored by a model that has not seen it, where the labels allow,
// so that a bar set on them suits new tenders. The map is nil where the labels are too few for any model.
func scoreTenders(ctx context.Context, d *draw, abroad bool, seed uint64) (map[*round]float64, error) {
	learned, all := slices.Concat(d.learned...), slices.Concat(slices.Concat(d.learned, d.tested)...)
	records, baselineOf := featuresOf(all)
	scoreOf := map[*round]float64{}
	score := func(learnOn, rounds []*round) (enough bool, err error) {
		var examples []score.Example
		for _, r := range learnOn {
			examples = append(examples, score.Example{Record: records[r], Collusive: r.class() == collusive})
		}
		m, err := score.FitStarter(examples, baselineOf)
		if err == nil && !abroad {
			m, err = score.Train(ctx, examples, baselineOf, score.Options{Starter: m, Seed: seed, Threads: 1})
		}
		if _, few := errors.AsType[*score.LabelsError](err); few {
			return false, nil
		} else if err != nil {
			return false, err
		}
		for _, r := range rounds {
			a := score.Scorer{Model: m, BaselineOf: baselineOf, Budget: score.DefaultBudget}.Append(nil, records[r])
			if scoreOf[r] = a[0].Score; math.IsNaN(a[0].Score) {
				scoreOf[r] = 0.5 // an ordinary tender's
			}
		}
		return true, nil
	}
	if enough, err := score(learned, all); !enough {
		return nil, err
	}
	for fold := range folds {
		i := 0
		if _, err := score(split(learned, func(*round) bool { i++; return i%folds == fold })); err != nil {
			return nil, err
		}
	}
	return scoreOf, nil
}

func featuresOf(rounds []*round) (records map[*round]*tender.Features, baselineOf func(string) *score.Baseline) {
	records = map[*round]*tender.Features{}
	var extractor score.Extractor
	builders, baselines := map[string]*score.BaselineBuilder{}, map[string]*score.Baseline{}
	for _, r := range rounds {
		if records[r] != nil {
			continue
		}
		o, record := tender.Opening{Key: r.key, AwardRule: tender.LowestPrice}, new(tender.Features)
		for _, amount := range r.amounts {
			o.Bids = append(o.Bids, tender.Bid{Amount: amount})
		}
		extractor.Extract(&o, 0, record)
		builders[o.Market] = cmp.Or(builders[o.Market], new(score.BaselineBuilder))
		builders[o.Market].Add(record)
		records[r] = record
	}
	for name, builder := range builders {
		baselines[name] = builder.Baseline()
	}
	return records, func(name string) *score.Baseline { return baselines[name] }
}
