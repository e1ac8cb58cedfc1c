package identity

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
