package interaction

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/interaction/cnn"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

var shape = cnn.Shape{Size: 32, Filters: []int{8, 16, 32}}

const (
	// Drawn plots have up to mostTenders, and usually few: small plots are the hard ones.
	mostTenders = 16
	// Half the pairs are thinned, to between two and thinRivals rivals in each tender.
	thinRivals = 8
	// mostRivals bounds the cost of a drawn plot. More add nothing to its shape.
	mostRivals = 48
	// leastPairs is what a market gets however many others share the training.
	leastPairs = 100
	// DefaultPairs is how many pairs of plots teach a market's own network.
	DefaultPairs = 8000
	// starterPairs is more, since a starter has more markets and tenders to draw from.
	starterPairs = 32000
)

// ownPairs is DefaultPairs, but tests lower it.
var ownPairs = DefaultPairs

// Fit trains a network on pairs of plots drawn equally from each market's tenders, which must have both labels. Each
// plot is shown once, since a new one costs less to draw than to learn from. So there is no epoch to choose, and no
// tender is set aside to choose it.
func Fit(ctx context.Context, markets [][]*labelled.Tender, pairs int, dice *rand.Rand) (Network, error) {
	var (
		samples []cnn.Sample
		e       tensorBuffer
	)
	for _, tenders := range markets {
		d := labelled.NewSampler(tenders, dice)
		for range max(pairs/len(markets), leastPairs) {
			u, rivals := dice.Float64(), mostRivals
			if dice.IntN(2) == 0 {
				rivals = 2 + dice.IntN(thinRivals-1)
			}
			views := d.Pair(int(labelled.MinTenders*math.Pow((mostTenders+1.0)/labelled.MinTenders, u*u)), rivals)
			samples = append(samples, e.sample(&views[labelled.Competitive], labelled.Competitive), e.sample(&views[labelled.Collusive], labelled.Collusive))
		}
	}
	return train(ctx, samples, cnn.Config{Epochs: 1, Rate: 0.003, Anneal: true, Dropout: 0.5, Seed: dice.Uint64()})
}

func train(ctx context.Context, samples []cnn.Sample, c cnn.Config) (Network, error) {
	n, _, err := cnn.Train(ctx, shape, samples, c)
	return Network{n, shape.Size}, err
}

func (e *tensorBuffer) sample(v *raster.View, class int) cnn.Sample {
	e.pixels = e.canvas.Tensor(e.pixels[:0], v, shape.Size)
	return cnn.Sample{Pixels: slices.Clone(e.pixels), Positive: class == labelled.Collusive}
}

// FitAsPaper trains on the plots as they are: 40 epochs, batches of 16, and a tenth for validation.
func FitAsPaper(ctx context.Context, training [2][]labelled.Plot, dice *rand.Rand) (Network, error) {
	var (
		samples []cnn.Sample
		e       tensorBuffer
	)
	for class, some := range training {
		for _, h := range some {
			samples = append(samples, e.sample(h.View(), class))
		}
	}
	config := cnn.Config{Epochs: 40, Batch: 16, Dropout: 0.25, Validation: len(samples) / 10, Seed: dice.Uint64()}
	return train(ctx, labelled.Pick(samples, len(samples), dice), config)
}
