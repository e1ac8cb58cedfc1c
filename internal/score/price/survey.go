package price

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// mostSampled bounds a survey's time and memory. A median of so many is known to about a hundredth of a deviation.
const mostSampled = 1 << 15

// Survey gathers a market's observations. Of a large market it keeps a random sample, which does not depend on the
// order in which they came. The zero value is ready.
type Survey struct {
	sample   []Observation
	tickets  []uint32
	halvings int // the sample is of the tickets that begin with so many zero bits
}

// Ticket is a tender's place in the draw for the sample.
func Ticket(k tender.Key) uint32 {
	return uint32(xxhash.Sum64String(k.TenderID) + xxhash.Sum64String(k.LotID)>>1)
}

// Add takes one tender.
func (s *Survey) Add(ticket uint32, o Observation) {
	if o.Basis == None || !s.drawn(ticket) {
		return
	}
	s.sample = append(s.sample, o)
	s.tickets = append(s.tickets, ticket)
	for len(s.sample) > mostSampled && s.halvings < 32 {
		s.halve()
	}
}

func (s *Survey) drawn(ticket uint32) bool { return ticket>>(32-s.halvings) == 0 }

func (s *Survey) halve() {
	s.halvings++
	kept := 0
	for i, ticket := range s.tickets {
		if s.drawn(ticket) {
			s.sample[kept] = s.sample[i]
			s.tickets[kept] = ticket
			kept++
		}
	}
	s.sample = s.sample[:kept]
	s.tickets = s.tickets[:kept]
}

// Norms describes the tenders added so far.
func (s *Survey) Norms() Norms {
	alike := map[uint64][]Observation{}
	for _, o := range s.sample {
		alike[o.comparison()] = append(alike[o.comparison()], o)
	}
	norms := Norms{}
	for comparison, some := range alike {
		norm := fit(slices.Clip(some))
		if norm != nil {
			norms[comparison] = norm
		}
	}
	return norms
}
