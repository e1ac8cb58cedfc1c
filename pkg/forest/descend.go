package forest

import "unsafe"

// A walk down one tree is a chain of loads that each wait for the last. So many walks go on together, in
// turns and with no branch on the data, and the processor overlaps them. Every fourth step drops those that have ended.
//
// Steps read memory without bounds checks, which is sound because every treeSet is built by fork and seal: a child is
// always within nodes, and training and loading keep every slot under twice the width.

// lanes is the most walks that are under way together.
const lanes = 256

// step moves from a node to the child that a row's keys choose. A leaf leads to itself.
func step(nodes, keys unsafe.Pointer, at uint32) uint32 {
	n := (*node)(unsafe.Add(nodes, uintptr(at)*unsafe.Sizeof(node{})))
	key := *(*int32)(unsafe.Add(keys, uintptr(n.slot)*4))
	return n.child + bit(key > n.threshold)
}

// descend replaces each node in at with the leaf that a row reaches from it.
func (g *treeSet) descend(at []uint32, keys []int32) {
	for ; len(at) > 0; at = at[min(len(at), lanes):] {
		g.advance(at[:min(len(at), lanes)], keys, 0)
	}
}

// advance replaces each node in at, of which there are at most lanes, with a leaf. Walk i follows the keys that
// start at i*stride: so with a stride of 0 one row descends many trees, and otherwise many rows can descend one.
func (g *treeSet) advance(at []uint32, keys []int32, stride int) {
	_ = keys[(len(at)-1)*stride]
	nodes, base := unsafe.Pointer(&g.nodes[0]), unsafe.Pointer(&keys[0])
	var active [lanes]uint8
	for i := range at {
		active[uint8(i)] = uint8(i)
	}
	for n := uint32(len(at)); n > 0; {
		walks := active[:n]
		for range 2 {
			for _, i := range walks {
				keys := unsafe.Add(base, int(i)*stride*4)
				at[i] = step(nodes, keys, step(nodes, keys, at[i]))
			}
		}
		n = 0
		for _, i := range walks {
			active[uint8(n)] = i
			n += bit(!g.nodes[at[i]].isLeaf())
		}
	}
}
