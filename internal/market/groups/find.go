package groups

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	// leastShared is how often two firms must have met to start a group, or for one to draw the other in.
	leastShared = 4
	// leastSuspicion saves testing pairs that could never be significant.
	leastSuspicion = 6
	// A firm joins while its mean bond with the members is at least this share of theirs with each other. So an
	// outsider that merely bids in a cartel's tenders stays out.
	cohesion = 0.5
)

// Group is a set of firms with the evidence on it.
type Group struct {
	ID      string
	Firms   []uint32
	Flagged bool
	Score   float64

	evidence []tender.Evidence
	from, to tender.Date // the days that the evidence is about
}

// Find returns a market's groups, the most suspicious first. No firm is in two. It fails only where ctx ends.
//
// Groups grow first from the pairs whose shared tenders look worst, and those are kept only if flagged. The firms that
// remain are then grouped by whom they meet beyond chance.
func Find(ctx context.Context, n *Network) ([]*Group, error) {
	s := search{Network: n, taken: make([]bool, n.Numbers()), examiner: newExaminer(n)}
	s.gather(ctx, true, leastSuspicion, func(_ uint32, l Link) float64 { return float64(l.Suspicion) })
	beyondChance := math.Log(n.Pairs / chance.Level) // by Chernoff's bound
	s.gather(ctx, false, math.SmallestNonzeroFloat64, func(firm uint32, l Link) float64 {
		if l.Surprise() < beyondChance {
			return 0
		}
		return loyalty(n, firm, l.Rival, float64(l.Shared))
	})
	slices.SortStableFunc(s.found, func(a, b *Group) int { return cmp.Compare(b.Score, a.Score) })
	return s.found, ctx.Err()
}

// loyalty is the share of all the tenders of either firm that the two have in common: Jaccard's index.
func loyalty(n *Network, a, b uint32, shared float64) float64 {
	return shared / (float64(len(n.Bids(a))+len(n.Bids(b))) - shared)
}

type search struct {
	*Network
	examiner *examiner
	taken    []bool
	found    []*Group
}

// A bond says how strongly a link holds two firms together.
type bond func(firm uint32, l Link) float64

// pull is a firm's bond with some others. Its tie settles between equal bonds, so that names need not.
type pull struct {
	firm      uint32
	bond, tie float64
}

func (s *search) stronger(a, b pull) int {
	return cmp.Or(cmp.Compare(b.bond, a.bond), cmp.Compare(b.tie, a.tie), s.Rank(a.firm)-s.Rank(b.firm))
}

func (s *search) gather(ctx context.Context, onlyFlagged bool, leastBond float64, bond bond) {
	type seed struct {
		pull
		rival uint32
	}
	var seeds []seed
	for _, firm := range s.Firms {
		for _, l := range s.Links(firm) {
			if l.Shared >= leastShared && s.Rank(firm) < s.Rank(l.Rival) && bond(firm, l) >= leastBond {
				seeds = append(seeds, seed{pull{firm, bond(firm, l), float64(l.Tie)}, l.Rival})
			}
		}
	}
	slices.SortFunc(seeds, func(a, b seed) int { return cmp.Or(s.stronger(a.pull, b.pull), s.Rank(a.rival)-s.Rank(b.rival)) })
	tried := make([]bool, s.Numbers()) // two firms that were both in a group that failed start no other
	for _, seed := range seeds {
		if s.taken[seed.firm] || s.taken[seed.rival] || tried[seed.firm] && tried[seed.rival] || ctx.Err() != nil {
			continue
		}
		grown := s.grow(seed.firm, seed.rival, seed.bond, bond)
		for _, firm := range grown {
			tried[firm], s.taken[firm] = true, false
		}
		if g := s.examiner.examine(grown); g.Flagged || !onlyFlagged {
			for _, firm := range g.Firms {
				s.taken[firm] = true
			}
			s.found = append(s.found, g)
		}
	}
}

// grow adds to a pair the firm with the strongest bond to the members, for as long as that is strong enough.
func (s *search) grow(a, b uint32, inner float64, bond bond) (members []uint32) {
	pulls := map[uint32]pull{}
	join := func(firm uint32) {
		members = append(members, firm)
		s.taken[firm] = true
		for _, l := range s.Links(firm) {
			if p := pulls[l.Rival]; l.Shared >= leastShared {
				pulls[l.Rival] = pull{l.Rival, p.bond + bond(firm, l), p.tie + float64(l.Tie)}
			}
		}
	}
	join(a)
	join(b)
	for len(members) < tender.MaxMembers {
		var best pull
		for firm, p := range pulls {
			if !s.taken[firm] && p.bond > 0 && s.stronger(p, best) < 0 {
				best = p
			}
		}
		size := float64(len(members))
		if best.bond/size < cohesion*inner/(size*(size-1)/2) {
			break
		}
		inner += best.bond
		join(best.firm)
	}
	return members
}
