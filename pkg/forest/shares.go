package forest

import "math"

// pair holds the draws of two classes, class 0 in its low half, so that one addition adds both.
type pair uint64

func pairOf(c ClassCount) pair { return pair(c.Draws) << (32 * c.Class) }

func (p pair) count(class uint32) ClassCount { return ClassCount{class, uint32(p >> (32 * class))} }
func (p pair) draws() uint32                 { return uint32(p) + uint32(p>>32) }

// share returns the weighted share of class 1, in units of 1/one.
func (f *Forest) share(p pair) uint32 {
	w0, w1 := f.weigh(p.count(0)), f.weigh(p.count(1))
	return fixed(w1 / (w0 + w1))
}

// fixed rounds a share to units of 1/one.
func fixed(share float64) uint32 { return uint32(float64(share*one) + 0.5) }

// bounds is the range to which monotone constraints hold the shares under a node.
type bounds struct{ low, high uint32 }

var unbounded = bounds{0, one}

func (b bounds) clamp(share uint32) uint32 { return min(max(share, b.low), b.high) }

// divide gives each side of a split its range. The sides of a constrained split meet at the mean of their shares,
// so no leaf on the lesser side can outscore a leaf on the greater, however the tree goes on.
func (f *Forest) divide(b bounds, split *node, left, right pair) (bounds, bounds) {
	if f.monotone == nil || f.monotone[split.predictor()] == 0 || split.threshold == allDefined {
		return b, b
	}
	middle := b.clamp(uint32((uint64(f.share(left)) + uint64(f.share(right))) / 2))
	lesser, greater := bounds{b.low, middle}, bounds{middle, b.high}
	if f.monotone[split.predictor()] > 0 {
		return lesser, greater
	}
	return greater, lesser
}

// allDefined is the threshold of a split that parts undefined values from the rest.
var allDefined = keyOf(float32(math.Inf(1)))

// shareSetter derives the share of every node of a two-class tree from the counts in its leaves. Its fields are
// scratch memory.
type shareSetter struct {
	pairs  []pair
	ranges []bounds
}

// set fills in the shares of the last tree of g.
func (s *shareSetter) set(f *Forest, g *treeSet) {
	if f.classes != 2 {
		return
	}
	root := g.roots[len(g.roots)-1]
	nodes := g.nodes[root:]
	s.pairs, s.ranges = zeroed(s.pairs, len(nodes)), zeroed(s.ranges, len(nodes))
	for i := len(nodes) - 1; i >= 0; i-- {
		if n := &nodes[i]; !n.isLeaf() {
			s.pairs[i] = s.pairs[n.child-root] + s.pairs[n.child-root+1]
		}
		for _, c := range g.counts(root + uint32(i)) {
			s.pairs[i] += pairOf(c)
		}
	}
	s.ranges[0] = unbounded
	for i := range nodes {
		n := &nodes[i]
		n.share = s.ranges[i].clamp(f.share(s.pairs[i]))
		if !n.isLeaf() {
			left := n.child - root
			s.ranges[left], s.ranges[left+1] = f.divide(s.ranges[i], n, s.pairs[left], s.pairs[left+1])
		}
	}
}

// zeroed returns n zero values, in the memory of s if they fit.
func zeroed[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }
