package identity

import "slices"

// sets is a union-find over the spellings' numbers. A set is named by its lowest number.
type sets []int32

func newSets(size int) sets {
	s := make(sets, size)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

func (s sets) find(i int32) int32 {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

// union returns the name of the joined set, and the name that is given up. They are equal if the set was one already.
func (s sets) union(a, b int32) (kept, dropped int32) {
	a, b = s.find(a), s.find(b)
	kept, dropped = min(a, b), max(a, b)
	s[dropped] = kept
	return kept, dropped
}

// partition is sets of which some are to be kept apart.
type partition struct {
	sets
	apart map[int32][]int32 // for each set, members of those that it is distinct from
}

func newPartition(size int) partition { return partition{newSets(size), map[int32][]int32{}} }

func (p partition) together(a, b int32) bool { return p.find(a) == p.find(b) }

func (p partition) keepApart(a, b int32) {
	a, b = p.find(a), p.find(b)
	p.apart[a] = append(p.apart[a], b)
	p.apart[b] = append(p.apart[b], a)
}

func (p partition) saidDistinct(a, b int32) bool {
	a, b = p.find(a), p.find(b)
	if len(p.apart[a]) > len(p.apart[b]) {
		a, b = b, a
	}
	return slices.ContainsFunc(p.apart[a], func(other int32) bool { return p.find(other) == b })
}

func (p partition) union(a, b int32) (kept, dropped int32) {
	kept, dropped = p.sets.union(a, b)
	if others := p.apart[dropped]; others != nil && kept != dropped {
		p.apart[kept] = append(p.apart[kept], others...)
		delete(p.apart, dropped)
	}
	return kept, dropped
}
