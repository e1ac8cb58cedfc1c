package firms

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/bidscreen/bidscreen/internal/market/firms"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/pkg/forest"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
)

// The methods of a section, in its order.
const (
	methodCNN         = "CNN"
	methodCounts      = "counts only"
	methodTenderScore = "mean tender score"
	methodFirmScore   = "firm score"
)

// barPlots is how many plots of each class and market are drawn to place a bar.
const barPlots = 1000

// evenOdds is the bar of the methods that learn from balanced classes. The others' bars are NaN until they are placed.
const evenOdds = 0.5

// method calls a plot collusive where its score is above the bar.
type method struct {
	name  string
	score func(labelled.Plot) float64
	bar   float64
}

func fitMethods(ctx context.Context, protocol Protocol, d *draw, n interaction.Network, abroad bool, dice *rand.Rand) ([]method, error) {
	seed := dice.Uint64()
	counter, err := fitCounter(ctx, d.training, seed)
	if err != nil {
		return nil, err
	}
	scoreOf, err := scoreTenders(ctx, d, abroad, seed)
	if err != nil {
		return nil, err
	}
	tenderScores := func(plot labelled.Plot) (scores []float64) {
		for _, b := range plot {
			scores = append(scores, scoreOf[b.Tender])
		}
		return scores
	}
	methods := []method{
		{methodCNN, func(plot labelled.Plot) float64 { return n.Score(plot.View()) }, evenOdds},
		{methodCounts, func(plot labelled.Plot) float64 { return counter.Score(counts(plot)) }, evenOdds},
		{methodTenderScore, func(plot labelled.Plot) float64 { return stat.Mean(tenderScores(plot), nil) }, math.NaN()},
		{methodFirmScore, func(plot labelled.Plot) float64 { return firmScore(n.Score(plot.View()), tenderScores(plot)) }, math.NaN()},
	}
	// The few plots of real firms would place a bar only roughly, so they are joined by others of the same tenders.
	var many plots
	many.add(d.training)
	for _, tenders := range d.learned {
		sampler := labelled.NewSampler(tenders, dice)
		for i := 0; i < barPlots && protocol != Paper; i++ {
			for class := range many {
				many[class] = append(many[class], sampler.Mix(nil, class, labelled.MinTenders))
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

// firmScore leaves co-bidding out: it needs a whole market, of which a protocol keeps a few bids.
func firmScore(plot float64, tenders []float64) float64 {
	score, _ := firms.Score(firms.Signals{Tenders: tenders, CNN: plot, CoBidding: math.NaN()})
	return score
}

// result is how a method did in one run. Its figures are NaN where it had too few labels.
type result struct {
	method               string
	caught, cleared, auc float64
}

func (m method) measure(test plots) result {
	if nan := math.NaN(); math.IsNaN(m.bar) {
		return result{m.name, nan, nan, nan}
	}
	scores, labels := m.scores(test)
	var tally stats.Tally
	for i, score := range scores {
		tally.Add(labels[i], score > m.bar)
	}
	return result{m.name, tally.CatchRate(), 1 - tally.FalseAlarmRate(), stats.AUC(scores, labels)}
}

func (m method) scores(all plots) (scores []float64, labels []bool) {
	for class, some := range all {
		for _, plot := range some {
			scores = append(scores, m.score(plot))
			labels = append(labels, class == labelled.Collusive)
		}
	}
	return scores, labels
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
func counts(plot labelled.Plot) []float32 {
	dots := 0
	for _, b := range plot {
		dots += b.Rivals()
	}
	return []float32{float32(len(plot)), float32(dots), float32(dots) / float32(len(plot))}
}

func fitCounter(ctx context.Context, training plots, seed uint64) (*forest.Forest, error) {
	data, weights := forest.Data{Width: 3, Classes: 2}, make([]float64, 2)
	for class, some := range training {
		weights[class] = 1 / float64(len(some))
		for _, plot := range some {
			data.Rows = append(data.Rows, counts(plot)...)
			data.Labels = append(data.Labels, int32(class))
		}
	}
	f, _, err := forest.Train(ctx, data, forest.Config{Trees: 100, MinLeaf: 3, ClassWeights: weights, Seed: seed, Threads: 1})
	return f, err
}
