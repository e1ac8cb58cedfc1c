package forest

import (
	"context"
	"math"
	"math/rand/v2"
)

// sample is a row of the bootstrap sample.
type sample struct {
	row uint32
	ClassCount
}

// grower grows one tree after another in the same memory. Each thread has its own.
type grower struct {
	*training
	search searcher
	best   split // a field, as a local variable would be allocated for every node
	source rand.PCG

	draws      []uint32 // for each row
	samples    []sample // always in order of class within a node
	spare      []sample
	counts     []ClassCount
	predictors []int
	pending    []branch
	tree       treeSet
	shares     shareSetter
}

// branch is a node that is yet to be grown.
type branch struct {
	at      uint32
	samples []sample
	depth   int
	bounds  bounds
}

func newGrower(t *training) *grower {
	rows := len(t.data.Labels)
	g := &grower{
		training:   t,
		draws:      make([]uint32, rows),
		samples:    make([]sample, rows+1),
		spare:      make([]sample, rows),
		predictors: make([]int, t.data.Width),
	}
	if t.data.Classes == 2 {
		g.search = newPairSearch(t)
	} else {
		g.search = newSparseSearch(t)
	}
	return g
}

// grow leaves the numbered tree in g.tree and returns the gain of each predictor. The tree depends on the seed and
// its number alone.
func (g *grower) grow(ctx context.Context, number int) ([]float64, error) {
	g.source.Seed(scramble(g.config.Seed), scramble(uint64(number)))
	for p := range g.predictors {
		g.predictors[p] = p
	}
	g.tree = treeSet{g.tree.roots[:0], g.tree.nodes[:0], g.tree.spans[:0], g.tree.tallies[:0]}
	g.pending = append(g.pending[:0], branch{at: g.tree.plant(), samples: g.bootstrap(), bounds: unbounded})
	gains := make([]float64, g.data.Width)
	for len(g.pending) > 0 {
		b := g.pending[len(g.pending)-1]
		g.pending = g.pending[:len(g.pending)-1]
		if len(b.samples) > 1000 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		g.counts = countClasses(g.counts[:0], b.samples)
		if best := g.bestSplit(b); best.gain >= 0 {
			gains[best.predictor] += best.gain
			g.apply(b, best)
		} else {
			g.tree.seal(b.at, g.counts)
		}
	}
	g.shares.set(g.forest, &g.tree)
	return gains, nil
}

// scramble is the SplitMix64 mixing function. It keeps the streams of neighbouring seeds unrelated.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// below returns a random number under n. It is spelled out, as stored forests must not change with the standard
// library's choice of method; the bias is under n/2^32.
func (g *grower) below(n int) int { return int(g.source.Uint64() >> 32 * uint64(n) >> 32) }

func (g *grower) bootstrap() []sample {
	clear(g.draws)
	for row := range g.draws {
		if !g.config.NoBootstrap {
			row = g.below(len(g.draws))
		}
		g.draws[row]++
	}
	n := uint32(0)
	for _, row := range g.byClass {
		g.samples[n] = sample{row, ClassCount{uint32(g.data.Labels[row]), g.draws[row]}}
		n += bit(g.draws[row] > 0)
	}
	return g.samples[:n]
}

// countClasses appends the draws of each class among samples, which are in order of class.
func countClasses(counts []ClassCount, samples []sample) []ClassCount {
	current := ClassCount{Class: samples[0].Class}
	for _, s := range samples {
		if s.Class != current.Class {
			counts = append(counts, current)
			current = ClassCount{Class: s.Class}
		}
		current.Draws += s.Draws
	}
	return append(counts, current)
}

// apply makes a branch a split, and queues its two sides.
func (g *grower) apply(b branch, s split) {
	col := &g.columns[s.predictor]
	if s.last == undefinedBin {
		s.last, s.undefined = maxBins-1, right
	}
	lefts, rights, below, above := g.partition(b.samples, col.bins, s)
	threshold := allDefined
	if above != undefinedBin {
		threshold = col.between(below, above)
	}
	if s.undefined == unseen && g.weight(rights) > g.weight(lefts) {
		s.undefined = right
	}
	child := g.tree.fork(b.at, uint32(2*s.predictor)+bit(s.undefined == right), threshold)
	leftBounds, rightBounds := b.bounds, b.bounds
	if g.forest.monotone != nil {
		leftBounds, rightBounds = g.forest.divide(b.bounds, &g.tree.nodes[b.at], sumPairs(lefts), sumPairs(rights))
	}
	g.pending = append(g.pending,
		branch{child + 1, rights, b.depth + 1, rightBounds},
		branch{child, lefts, b.depth + 1, leftBounds})
}

// partition reorders samples into the two sides of a split, keeping their order within each. It also returns the
// bins that lie next to the cut on either side.
func (g *grower) partition(samples []sample, bins []uint16, s split) (lefts, rights []sample, below, above uint16) {
	// Taking one from every bin wraps the undefined bin round to the top.
	shift := uint16(bit(s.undefined == right))
	first := uint32(s.last-shift) + 1
	spare := g.spare
	var l, r uint32
	least, most := uint32(math.MaxUint32), uint32(0)
	for _, sample := range samples {
		distance := uint32(bins[sample.row]-shift) - first // on the left it wraps, so the nearest there is the most
		least, most = min(least, distance), max(most, distance)
		samples[l], spare[r] = sample, sample
		l += distance >> 31
		r += 1 - distance>>31
	}
	copy(samples[l:], spare[:r])
	return samples[:l], samples[l:], uint16(first+most) + shift, uint16(first+least) + shift
}

func (g *grower) weight(samples []sample) float64 {
	g.counts = countClasses(g.counts[:0], samples)
	return g.forest.weighAll(g.counts)
}

func sumPairs(samples []sample) (sum pair) {
	for _, s := range samples {
		sum += pairOf(s.ClassCount)
	}
	return sum
}
