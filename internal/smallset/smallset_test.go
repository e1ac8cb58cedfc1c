package smallset

import "testing"

func TestASetHoldsEachMemberOnceWhateverItsSize(t *testing.T) {
	var s Set[int]
	for _, size := range []int{3 * mostListed, 1, mostListed, mostListed + 1} {
		s.Reset()
		for member := range size {
			if s.Has(member) || !s.Add(member) {
				t.Fatalf("of %d, %d is there before it is added", size, member)
			}
		}
		for member := range size {
			if !s.Has(member) || s.Add(member) {
				t.Fatalf("of %d, %d is lost", size, member)
			}
		}
	}
}
