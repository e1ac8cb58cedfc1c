package tender

import "slices"

// Rivals reports whether two firms of one tender bid against each other.
func (s Seat) Rivals(o Seat) bool {
	return s.Own != o.Own && !slices.Contains(s.Allies, o.Own) && !slices.Contains(o.Allies, s.Own)
}
