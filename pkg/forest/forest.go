package forest

import "math"

// Forest is a trained forest. Make one with Train or Unmarshal.
type Forest struct {
	width, classes int
	classWeights   []float64 // nil where all classes weigh the same
	monotone       []int8    // nil where no predictor is constrained
	treeSet
	sweeper
}

// treeSet holds trees one after another. A node's children lie side by side, after it.
type treeSet struct {
	roots   []uint32
	nodes   []node
	spans   []span // for each node; empty except at leaves
	tallies []ClassCount
}

// node is laid out so that one step of a walk has no branch: the next node is child, plus one if the row's key in
// slot is above threshold. A leaf is its own child and has a threshold that no key is above.
type node struct {
	threshold int32  // a key, see keyOf
	slot      uint32 // twice the predictor, plus one if undefined values go right
	child     uint32
	share     uint32 // of class 1, in units of 1/one; two classes only
}

// span is a range of tallies.
type span struct{ from, to uint32 }

// ClassCount is the number of training draws of one class that ended in a leaf.
type ClassCount struct{ Class, Draws uint32 }

const (
	leafThreshold = math.MaxInt32

	// one is a share of 100%. Shares are summed as integers, so the order of summing cannot change a score.
	one = 1 << 31
)

func (n *node) isLeaf() bool   { return n.threshold == leafThreshold }
func (n *node) predictor() int { return int(n.slot / 2) }

// Width is the number of predictors in a row.
func (f *Forest) Width() int { return f.width }

// Classes is the number of classes.
func (f *Forest) Classes() int { return f.classes }

// Trees is the number of trees.
func (f *Forest) Trees() int { return len(f.roots) }

func (f *Forest) classWeight(class uint32) float64 {
	if f.classWeights == nil {
		return 1
	}
	return f.classWeights[class]
}

// weigh returns the weight of a count. The conversion forbids a fused multiply-add in the caller, which would make
// results differ between processors.
func (f *Forest) weigh(c ClassCount) float64 {
	return float64(float64(c.Draws) * f.classWeight(c.Class))
}

func (f *Forest) weighAll(counts []ClassCount) (weight float64) {
	for _, c := range counts {
		weight += f.weigh(c)
	}
	return weight
}

// plant starts a tree and returns its root.
func (g *treeSet) plant() uint32 {
	root := uint32(len(g.nodes))
	g.roots = append(g.roots, root)
	g.nodes = append(g.nodes, node{})
	g.spans = append(g.spans, span{})
	return root
}

// fork makes a node a split and returns its left child.
func (g *treeSet) fork(at, slot uint32, threshold int32) uint32 {
	child := uint32(len(g.nodes))
	g.nodes[at] = node{threshold: threshold, slot: slot, child: child}
	g.nodes = append(g.nodes, node{}, node{})
	g.spans = append(g.spans, span{}, span{})
	return child
}

// seal makes a node a leaf with the given counts.
func (g *treeSet) seal(at uint32, counts []ClassCount) {
	from := uint32(len(g.tallies))
	g.tallies = append(g.tallies, counts...)
	g.nodes[at] = node{threshold: leafThreshold, child: at}
	g.spans[at] = span{from, uint32(len(g.tallies))}
}

func (g *treeSet) counts(at uint32) []ClassCount {
	return g.tallies[g.spans[at].from:g.spans[at].to]
}

// end returns the place after a tree's last node.
func (g *treeSet) end(tree int) uint32 {
	if tree+1 < len(g.roots) {
		return g.roots[tree+1]
	}
	return uint32(len(g.nodes))
}

// keyOf maps a defined value to an integer of the same order. Both zeros get the same key.
func keyOf(v float32) int32 {
	bits := int32(math.Float32bits(v))
	sign := bits >> 31
	return (bits&math.MaxInt32 ^ sign) - sign
}

// valueOf is the inverse of keyOf.
func valueOf(key int32) float32 {
	if key < 0 {
		return -math.Float32frombits(uint32(-key))
	}
	return math.Float32frombits(uint32(key))
}

// keysOf gives a value's two keys. They differ only for an undefined value, which is below every threshold in the
// first and above every threshold in the second.
func keysOf(v float32) (low, high int32) {
	low, high = keyOf(v), keyOf(v)
	if v != v {
		low, high = math.MinInt32, math.MaxInt32
	}
	return low, high
}

// fillKeys writes the two keys of each value of a row.
func fillKeys(keys []int32, row []float32) {
	for p, v := range row {
		keys[2*p], keys[2*p+1] = keysOf(v)
	}
}

// next is one step of a walk.
func (n *node) next(keys []int32) uint32 {
	return n.child + bit(keys[n.slot] > n.threshold)
}

// leaf walks from a node to the leaf of a row.
func (g *treeSet) leaf(at uint32, keys []int32) uint32 {
	for !g.nodes[at].isLeaf() {
		at = g.nodes[at].next(keys)
	}
	return at
}

// bit compiles to a flag read, with no branch.
func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
