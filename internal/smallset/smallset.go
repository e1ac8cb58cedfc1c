// Package smallset is a set for the few things that one tender has, such as its bidders.
package smallset

import "slices"

// mostListed is about where hashing becomes quicker than comparing with each member.
const mostListed = 16

// Set is quicker than a map while it is small, and as quick once it is not. The zero value is empty.
type Set[T comparable] struct {
	first []T
	rest  map[T]bool
}

// Reset empties the set, and keeps its room for a few members.
func (s *Set[T]) Reset() { *s = Set[T]{first: s.first[:0]} }

// Has reports whether something was added.
func (s *Set[T]) Has(member T) bool {
	return slices.Contains(s.first, member) || s.rest != nil && s.rest[member]
}

// Add reports whether the member is new.
func (s *Set[T]) Add(member T) bool {
	switch {
	case s.Has(member):
		return false
	case len(s.first) < mostListed:
		s.first = append(s.first, member)
	case s.rest == nil:
		s.rest = map[T]bool{member: true}
	default:
		s.rest[member] = true
	}
	return true
}
