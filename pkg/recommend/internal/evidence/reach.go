package evidence

import (
	"slices"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
)

// namesakes is how many buyers with a like name lend their neighbours to one that is new.
const namesakes = 3

// spreadNeighbours sets how near each buyer is to the notice's, and returns the nearest.
func (s *Search) spreadNeighbours(likeNames []int32) []int32 {
	s.neighbours.reset()
	g := s.geography
	if g.neighbours.Len() == 0 {
		return nil
	}
	lend := func(buyer int32, weight float32) {
		s.neighbours.raise(buyer, weight)
		from, to := g.neighbours.Span(int(buyer))
		for i := from; i < to; i++ {
			s.neighbours.raise(g.neighbours.Items[i], weight*fromLevel(g.nearness[i]))
		}
	}
	if len(s.having(ledger.Buyer)) > 0 {
		lend(s.notice.facets[ledger.Buyer], 1)
	} else {
		for _, buyer := range likeNames[:min(len(likeNames), namesakes)] {
			lend(buyer, min(1, s.buyerName.Cosine[buyer]))
		}
	}
	return s.neighbours.heaviest(peersSearched)
}

// Locality is how near the winners of tenders like the notice do their other work, from 0 to 1.
func (s *Search) Locality() float32 { return s.localWork / (s.locatedWork + leastSupport) }

// Work is local from this locality up: where places are named, and where they are inferred, which finds only a part of
// the true neighbours.
const localByPlaces, localByBuyers = 0.4, 0.2

// Local reports whether the winners of tenders like the notice keep to one area, and the notice's area is known.
func (s *Search) Local() bool {
	if s.Placed() {
		return s.Locality() >= localByPlaces
	}
	return len(s.neighbours.found) > 1 && !s.placed && s.Locality() >= localByBuyers
}

// Placed reports whether the notice has a place that past tenders can be compared with.
func (s *Search) Placed() bool { return s.placed && s.notice.hasPlace() }

func (p *compactTender) hasPlace() bool {
	return p.point.Known() || max(p.facets[ledger.Region], p.facets[ledger.Province], p.facets[ledger.Municipality]) > 0
}

// leastNearness is that of a tender that is within reach.
const leastNearness = 0.25

func (s *Search) heldNearby(t int32) bool {
	p := &s.tenders[t]
	return p.key != s.notice.key && s.notice.nearness(p, s.neighbours.weights[p.facets[ledger.Buyer]]) >= leastNearness
}

// InReach reports whether a company has won near the notice.
func (s *Search) InReach(company int32) bool {
	return slices.ContainsFunc(s.wins.At(int(company)), s.heldNearby)
}

// WorkNearby is the share of a company's latest wins that lie near the notice.
func (s *Search) WorkNearby(company int32) (share float32) {
	wins := latest(s.wins.At(int(company)), otherWins)
	for _, t := range wins {
		if s.heldNearby(t) {
			share += 1 / float32(len(wins))
		}
	}
	return share
}
