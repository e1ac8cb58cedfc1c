package forest

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// A sweep takes many rows through a small tree by trying every split on all of them, which vectors do in less time
// than the rows' own walks take. A row's place is the leftmost leaf beneath the node that it has reached, so going left
// changes nothing, and a split moves the rows that are at its place and above its threshold. Parents come first.

// GODEBUG=cpu.avx512f=off turns sweeps off.
var useAVX512 = cpu.X86.HasAVX512F

const (
	sweepRows = 128
	// nodesPerWalk is how many nodes a sweep passes in the time of one row's walk.
	nodesPerWalk = 8
	// mostSweptWidth bounds the columns, which must stay in cache.
	mostSweptWidth = stackKeys / 2
)

// gate is a split, as the kernel reads it.
type gate struct {
	column    uint32 // the byte at which its slot's keys start
	threshold int32
	from, to  uint32
}

// sweeper holds a forest's gates, which are made when first needed.
type sweeper struct {
	once   sync.Once
	gates  []gate
	trees  []sweptTree
	shares []uint32 // by place; far smaller than the nodes, so they stay in cache
}

type sweptTree struct {
	first uint32 // the root's place
	gates span
}

func (s *sweeper) prepare(g *treeSet) {
	places := make([]uint32, len(g.nodes))
	for at := len(g.nodes) - 1; at >= 0; at-- {
		if n := &g.nodes[at]; n.isLeaf() {
			places[at] = uint32(len(s.shares))
			s.shares = append(s.shares, n.share)
		} else {
			places[at] = places[n.child]
		}
	}
	s.gates = make([]gate, 0, len(g.nodes)/2)
	for tree, root := range g.roots {
		start := uint32(len(s.gates))
		for _, n := range g.nodes[root:g.end(tree)] {
			if !n.isLeaf() {
				s.gates = append(s.gates, gate{4 * sweepRows * n.slot, n.threshold, places[n.child], places[n.child+1]})
			}
		}
		s.trees = append(s.trees, sweptTree{places[root], span{start, uint32(len(s.gates))}})
	}
}

// keyColumns holds the keys of a block of rows, slot by slot. Its size makes the allocator align it to a page.
type keyColumns [2 * mostSweptWidth][sweepRows]int32

var spareColumns = sync.Pool{New: func() any { return new(keyColumns) }}

// sweep scores as many of the first rows as it pays to, and returns their number.
func (f *Forest) sweep(rows []float32, out []float64) (done int) {
	for useAVX512 && f.width <= mostSweptWidth {
		n := min(len(out)-done, sweepRows)
		if n*nodesPerWalk*len(f.roots) < len(f.nodes) {
			break
		}
		f.sweepBlock(rows[done*f.width:], out[done:done+n])
		done += n
	}
	return done
}

func (f *Forest) sweepBlock(rows []float32, out []float64) {
	s, columns := &f.sweeper, spareColumns.Get().(*keyColumns)
	defer spareColumns.Put(columns)
	s.once.Do(func() { s.prepare(&f.treeSet) })
	for p := range f.width {
		low, high := &columns[2*p], &columns[2*p+1]
		for i := range out {
			low[i], high[i] = keysOf(rows[i*f.width+p])
		}
	}
	var sums [sweepRows]uint64
	var at [sweepRows]uint32
	shares := s.shares
	for _, tree := range s.trees {
		gates := s.gates[tree.gates.from:tree.gates.to]
		sweepAVX512(&at[0], tree.first, &columns[0][0], (*uint32)(unsafe.Pointer(unsafe.SliceData(gates))), len(gates))
		for i, leaf := range &at {
			sums[i] += uint64(shares[leaf])
		}
	}
	for i := range out {
		out[i] = mean(sums[i], len(f.roots))
	}
}
