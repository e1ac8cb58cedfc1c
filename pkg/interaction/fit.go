package interaction

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/interaction/cnn"
	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

var shape = cnn.Shape{Size: 32, Filters: []int{8, 16, 32}}

const (
	// Drawn plots have up to mostTenders, and usually few: small plots are the hard ones.
	mostTenders = 16
	// Half the pairs are thinned, to between two and thinRivals rivals in each tender.
	thinRivals = 8
	// starterPairs is more than ownPairs, since a starter has more markets and tenders to draw from.
	starterPairs = 32000
)

// ownPairs is how many pairs of plots teach a market's own network. Tests lower it.
var ownPairs = 8000

// fit trains a network on pairs of plots dealt equally from each market's rounds, which must have both labels. Each
// plot is shown once, since a new one costs less to deal than to learn from. So there is no epoch to choose, and no
// tender is set aside to choose it.
func fit(ctx context.Context, markets [][]*round, pairs int, dice *rand.Rand) (network, error) {
	var (
		samples []cnn.Sample
		e       tensorBuffer
	)
	for _, rounds := range markets {
		d := newDeck(rounds, dice)
		for range max(pairs/len(markets), 100) {
			u, rivals := dice.Float64(), mostRivals
			if dice.IntN(2) == 0 {
				rivals = 2 + dice.IntN(thinRivals-1)
			}
			views := d.pair(int(MinTenders*math.Pow((mostTenders+1.0)/MinTenders, u*u)), rivals)
			samples = append(samples, e.sample(&views[competitive], competitive), e.sample(&views[collusive], collusive))
		}
	}
	return train(ctx, samples, cnn.Config{Epochs: 1, Rate: 0.003, Anneal: true, Dropout: 0.5, Seed: dice.Uint64()})
}

func train(ctx context.Context, samples []cnn.Sample, c cnn.Config) (network, error) {
	n, _, err := cnn.Train(ctx, shape, samples, c)
	return network{n, shape.Size}, err
}

func (e *tensorBuffer) sample(v *raster.View, class int) cnn.Sample {
	e.pixels = e.canvas.Tensor(e.pixels[:0], v, shape.Size)
	return cnn.Sample{Pixels: slices.Clone(e.pixels), Positive: class == collusive}
}
