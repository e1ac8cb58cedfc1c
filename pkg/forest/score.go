package forest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Vote is a class and its share of the leaves that a row reaches, averaged over the trees.
type Vote struct {
	Class int32
	Share float64
}

// stackKeys is the number of keys that scoring holds without allocating: enough for 256 predictors.
const stackKeys = 512

// keys returns the keys of a row, in buffer if they fit.
func (f *Forest) keys(buffer *[stackKeys]int32, row []float32) []int32 {
	mustHave("the row", len(row), f.width)
	keys := buffer[:min(2*len(row), stackKeys)]
	if 2*len(row) > stackKeys {
		keys = make([]int32, 2*len(row))
	}
	fillKeys(keys, row)
	return keys
}

func mustHave(what string, got, want int) {
	if got != want {
		panic(fmt.Sprintf("forest: %s has %d values and needs %d", what, got, want))
	}
}

// Score is the share of class 1 in the row's leaf, averaged over the trees. It is NaN unless the forest has two
// classes. Like every method that takes a row, it panics unless the row has Width values.
func (f *Forest) Score(row []float32) float64 {
	var buffer [stackKeys]int32
	keys := f.keys(&buffer, row)
	if f.classes != 2 {
		return math.NaN()
	}
	var sum uint64
	var leaves [lanes]uint32
	for roots := range slices.Chunk(f.roots, len(leaves)) {
		at := leaves[:copy(leaves[:], roots)]
		f.descend(at, keys)
		sum += f.sumShares(at)
	}
	return mean(sum, len(f.roots))
}

// ScoreBatch writes the score of each row to out, which has one place a row. The scores have the same bits as
// those of Score.
func (f *Forest) ScoreBatch(rows []float32, out []float64) {
	mustHave("the batch", len(rows), len(out)*f.width)
	if f.classes == 2 {
		swept := f.sweep(rows, out)
		rows, out = rows[swept*f.width:], out[swept:]
	}
	if len(out) < minBlock || f.classes != 2 {
		for i := range out {
			out[i] = f.Score(rows[i*f.width : (i+1)*f.width])
		}
		return
	}
	keys := make([]int32, 2*f.width*min(len(out), lanes))
	for block := range slices.Chunk(out, lanes) {
		fillKeys(keys, rows[:len(block)*f.width])
		rows = rows[len(block)*f.width:]
		f.scoreBlock(keys, block)
	}
}

// minBlock is the number of rows from which it pays to take them through one tree at a time, while it is in cache.
const minBlock = 16

func (f *Forest) scoreBlock(keys []int32, out []float64) {
	var sums [lanes]uint64
	var leaves [lanes]uint32
	at := leaves[:len(out)]
	for _, root := range f.roots {
		for i := range at {
			at[i] = root
		}
		f.advance(at, keys, 2*f.width)
		for i, leaf := range at {
			sums[i] += uint64(f.nodes[leaf].share)
		}
	}
	for i := range out {
		out[i] = mean(sums[i], len(f.roots))
	}
}

func (g *treeSet) sumShares(leaves []uint32) (sum uint64) {
	for _, at := range leaves {
		sum += uint64(g.nodes[at].share)
	}
	return sum
}

func mean(shares uint64, trees int) float64 { return float64(shares) / (float64(trees) * one) }

// Top returns up to k classes, best first, the lower class first among equals. A class that is in none of the
// row's leaves is left out.
func (f *Forest) Top(row []float32, k int) []Vote {
	var buffer [stackKeys]int32
	leaves := slices.Clone(f.roots)
	f.descend(leaves, f.keys(&buffer, row))
	votes := f.votes(leaves)
	return votes[:min(max(k, 0), len(votes))]
}

// votes ranks the classes in some leaves.
func (f *Forest) votes(leaves []uint32) []Vote {
	var votes []Vote
	add := func(class int32, shares uint64) {
		if shares > 0 {
			votes = append(votes, Vote{class, mean(shares, len(leaves))})
		}
	}
	if f.classes == 2 { // their shares obey the monotone constraints, which the counts need not
		sum := f.sumShares(leaves)
		add(0, uint64(len(leaves))*one-sum)
		add(1, sum)
	} else {
		parts := f.leafShares(leaves)
		votes = make([]Vote, 0, len(parts))
		var sum uint64
		for i, part := range parts {
			sum += uint64(uint32(part))
			if i+1 == len(parts) || parts[i+1]>>32 != part>>32 {
				add(int32(part>>32), sum)
				sum = 0
			}
		}
	}
	slices.SortFunc(votes, func(a, b Vote) int { return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Class, b.Class)) })
	return votes
}

// leafShares lists each class of each leaf, in order of class: the class in the high half, its share in the low.
func (f *Forest) leafShares(leaves []uint32) []uint64 {
	parts := make([]uint64, 0, 2*len(leaves))
	for _, at := range leaves {
		counts := f.counts(at)
		weight := f.weighAll(counts)
		for _, c := range counts {
			parts = append(parts, uint64(c.Class)<<32|uint64(fixed(f.weigh(c)/weight)))
		}
	}
	slices.Sort(parts)
	return parts
}

// Contributions explains a score. Each step down a tree changes the share of class 1, and the change is credited to
// the predictor that was split on (the method of Saabas). It writes the mean credit of each predictor to out, which
// has Width places, and returns the mean share at the roots: together they sum to Score. Unless the forest has two
// classes, the credits are 0 and the base is NaN.
func (f *Forest) Contributions(row []float32, out []float64) (base float64) {
	var buffer [stackKeys]int32
	return f.credit(f.keys(&buffer, row), out)
}

// ContributionsBatch is Contributions for several rows, and quicker. Out has a place for each value of rows.
func (f *Forest) ContributionsBatch(rows []float32, out []float64) (base float64) {
	mustHave("the batch", len(rows), len(rows)/f.width*f.width)
	keys := make([]int32, 2*len(rows))
	fillKeys(keys, rows)
	return f.credit(keys, out)
}

// credit takes all the rows through one tree before the next, so that each tree is brought into the cache once.
func (f *Forest) credit(keys []int32, out []float64) (base float64) {
	mustHave("out", len(out), len(keys)/2)
	clear(out)
	if f.classes != 2 {
		return math.NaN()
	}
	var room [creditLanes]creditWalk
	walks := room[:0]
	for _, root := range f.roots {
		for start := 0; start < len(keys); start += 2 * f.width {
			for len(walks) == len(room) {
				walks = f.stepCredits(walks, keys, out)
			}
			walks = append(walks, creditWalk{root, uint32(start)})
		}
	}
	for len(walks) > 0 {
		walks = f.stepCredits(walks, keys, out)
	}
	for p := range out {
		out[p] /= float64(len(f.roots)) * one
	}
	return mean(f.sumShares(f.roots), len(f.roots))
}

// creditLanes is how many walks go on in turns, so that their loads overlap.
const creditLanes = 64

// creditWalk is a row, by where its keys start, at a node.
type creditWalk struct{ at, start uint32 }

// stepCredits takes a step of each walk, and returns those that go on. The credits are whole numbers, so their sums are
// exact in any order.
func (g *treeSet) stepCredits(walks []creditWalk, keys []int32, out []float64) []creditWalk {
	nodes, kept := g.nodes, uint32(0)
	for _, w := range walks {
		n := &nodes[w.at]
		slot := w.start + n.slot
		next := n.child + bit(keys[slot] > n.threshold)
		reached := &nodes[next]
		out[slot/2] += float64(int64(reached.share) - int64(n.share))
		walks[kept] = creditWalk{next, w.start}
		kept += bit(!reached.isLeaf())
	}
	return walks[:kept]
}
