package groups

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	// leastShared is how often two firms must have met to start a group.
	leastShared = 3
	// To save time, a pair starts a group only with a bond, a log-likelihood ratio, that about five of the market's pairs
	// would reach by chance. One of mostSeedBond is enough in any market.
	seedShare, mostSeedBond = 0.2, 6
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
	// OneOwner is true where the links put all the firms under common ownership.
	OneOwner bool

	beforehand bool // it was named before anyone had looked at the bids
	evidence   []tender.Evidence
	bearings   []map[int]float64 // of the signals of conduct that are beyond chance
	from, to   tender.Date       // the days that the evidence is about
}

// Find returns a market's groups, the most suspicious first. No firm is in two. It fails only where ctx ends.
//
// Groups grow first from the pairs whose shared tenders look worst, then from those that place their bids together, and
// these are kept only if flagged. The firms that remain are grouped by whose company they keep.
func Find(ctx context.Context, n *Network) ([]*Group, error) {
	s := search{Network: n, taken: make([]bool, n.Numbers()), examiner: NewExaminer(n)}
	s.gather(ctx, s.ifFlagged, n.leastBond(), suspicion)
	s.gather(ctx, s.ifFlagged, n.leastBond(), n.placing)
	s.gather(ctx, s.ifCircle, math.SmallestNonzeroFloat64, n.company)
	// No price had a part in choosing these, so they are all the comparisons that there are.
	tried := float64(len(s.found) + len(s.circles))
	for _, circle := range s.circles {
		if ctx.Err() == nil {
			s.found = append(s.found, s.examiner.examine(circle, tried))
		}
	}
	slices.SortStableFunc(s.found, func(a, b *Group) int { return cmp.Compare(b.Score, a.Score) })
	return s.found, ctx.Err()
}

type search struct {
	*Network
	examiner *Examiner
	taken    []bool
	found    []*Group
	circles  [][]uint32 // firms that keep company, yet to be examined
}

// WhyNone says why Find gives no group.
func (n *Network) WhyNone() string {
	switch {
	case len(n.Firms) == 0:
		return "no readable bid names its bidder"
	case n.candidates == 0:
		return fmt.Sprintf("no two of its %s bid against each other in %d tenders or more", wording.Plural(len(n.Firms), "firm"), leastShared)
	}
	return fmt.Sprintf("among the %s of firms that met %d times or more, no set of firms meets or bids together beyond chance",
		wording.Plural(int(math.Ceil(n.candidates)), "pair"), leastShared)
}

// ifFlagged and ifCircle each keep some firms that were grown into a group, or none, and return those kept.
func (s *search) ifFlagged(grown []uint32) []uint32 {
	g := s.examiner.examine(grown, s.companions)
	if !g.Flagged {
		return nil
	}
	s.found = append(s.found, g)
	return g.Firms
}

func (s *search) ifCircle(grown []uint32) []uint32 {
	if !s.examiner.keepCompany(grown) {
		return nil
	}
	s.circles = append(s.circles, grown)
	return grown
}

// A bond says how strongly a link holds two firms together.
type bond func(firm uint32, l Link) float64

func suspicion(_ uint32, l Link) float64 { return float64(l.Suspicion) }

// In placing, a tender in which only one of the two bids adds nothing to the sum, and dilutes it as any other does.
func (n *Network) placing(firm uint32, l Link) float64 {
	return max(float64(l.Placed), 0) / math.Sqrt(n.either(firm, l.Rival, float64(l.Shared)))
}

func (n *Network) company(firm uint32, l Link) float64 {
	if !n.keepsCompany(firm, l) {
		return 0
	}
	return n.loyalty(firm, l.Rival, float64(l.Shared))
}

// leastBond is the bond of conduct that starts a group.
func (n *Network) leastBond() float64 {
	return min(max(math.Log(n.candidates*seedShare), 1), mostSeedBond)
}

// pull is a firm's bond with some others. Its tie settles between equal bonds, so that names need not.
type pull struct {
	firm      uint32
	bond, tie float64
}

func (s *search) stronger(a, b pull) int {
	return cmp.Or(cmp.Compare(b.bond, a.bond), cmp.Compare(b.tie, a.tie), s.Rank(a.firm)-s.Rank(b.firm))
}

func (s *search) gather(ctx context.Context, keep func(grown []uint32) []uint32, leastBond float64, bond bond) {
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
			tried[firm] = true
			s.taken[firm] = false
		}
		for _, firm := range keep(grown) {
			s.taken[firm] = true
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
			p := pulls[l.Rival]
			pulls[l.Rival] = pull{l.Rival, p.bond + bond(firm, l), p.tie + float64(l.Tie)}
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
