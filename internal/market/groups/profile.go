package groups

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/market/redflags"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	innocent    = "worth ruling out: common owners, a shared supplier or price list, a buyer's list of invited firms, estimates that are too low for their kind of work, work that outsiders cannot take on, and full order books that make recent winners bid high"
	neighbours  = "not flagged: neighbours in one trade meet often, and a flag needs a signal of conduct too"
	oneOwner    = "this is a group of one owner: the links put all its firms under common ownership, so their bids against each other are not an agreement between competitors, though buyers may have taken them for rivals"
	undisclosed = "worth checking: whether the buyers were told of the common owner, and whether their rules let related firms bid against each other"
	unscored    = "none of their shared tenders has a score, so the level and the spread of their prices were not tested"
)

// Name is the first few of the members' names.
func (g *Group) Name(m *history.Market) string {
	names := make([]string, len(g.Firms))
	for i, firm := range g.Firms {
		names[i] = m.FirmName(firm)
	}
	return wording.List(names, 6)
}

// Reasons are the signals that are beyond chance, in plain words. A group of one owner is first said to be that.
func (g *Group) Reasons() (reasons []string) {
	if g.OneOwner {
		reasons = append(reasons, oneOwner)
	}
	for _, e := range g.evidence {
		if e.Significant {
			reasons = append(reasons, e.Text)
		}
	}
	return reasons
}

// Profiles yields the profile of each of a market's groups.
func Profiles(n *Network, groups []*Group) iter.Seq[*tender.Profile] {
	return func(yield func(*tender.Profile) bool) {
		e := NewExaminer(n)
		for _, g := range groups {
			if !yield(e.profile(g)) {
				return
			}
		}
	}
}

func (e *Examiner) profile(g *Group) *tender.Profile {
	e.convene(g.Firms)
	p := &tender.Profile{
		Kind: tender.OfGroup, Market: e.Name, GroupID: g.ID, Name: g.Name(e.Market), Members: ids(e.Market, g.Firms),
		Status: tender.Clear, Score: g.Score, Priority: g.Score, Reasons: g.Reasons(), Notes: []string{neighbours}, Evidence: g.evidence,
		Group: &tender.GroupProfile{Size: len(g.Firms)},
	}
	if g.Flagged {
		p.Status = tender.Flagged
		p.Notes = []string{innocent}
	}
	if g.OneOwner {
		p.Notes = []string{undisclosed}
	}
	p.Ties = tender.Head(p, "ties", e.RivalTies.Among(p.Members), tender.MaxTies)
	if !slices.ContainsFunc(e.rounds, func(r round) bool { return !math.IsNaN(r.Score) }) {
		p.Notes = append(p.Notes, unscored)
	}
	rounds := e.between(g.from, g.to)
	e.sumUp(p, rounds)
	p.Group.Pairs = tender.Head(p, "pairs", e.pairs(g), tender.MaxPairs)
	for _, r := range tender.Tail(p, "rounds", rounds, g.listedRounds()) {
		key := e.Key(r.at)
		listed := tender.Round{TenderID: key.TenderID, LotID: key.LotID, Date: r.Date, Score: shortened(r.Score), Flagged: r.Flagged, Winner: -1}
		for _, s := range r.seats {
			listed.Bidders = append(listed.Bidders, e.place(s))
		}
		if winner, _ := r.winner(); winner != nil {
			listed.Winner = e.place(winner)
		}
		p.Group.Rounds = append(p.Group.Rounds, listed)
	}
	return p
}

// listedRounds is how many tenders the group's profile lists. The whole profile is stored again with each further one,
// and a market's busiest neighbours meet in most of its tenders, so only a flagged group gets the long list, and
// named suspects, whose profile is never stored.
func (g *Group) listedRounds() int {
	const unlessFlagged = 12
	if g.Flagged || g.beforehand {
		return tender.MaxRounds
	}
	return unlessFlagged
}

// shortened keeps six decimals of a score, as a binary fraction whose other bits are zero. A round's further digits are
// never shown, and do not compress.
func shortened(score float64) float64 {
	const steps = 1 << 20
	return math.Round(score*steps) / steps
}

func (e *Examiner) sumUp(p *tender.Profile, rounds []round) {
	g, tally := p.Group, redflags.Tally{Fences: &e.Fences}
	for _, firm := range e.members {
		g.Firms = append(g.Firms, tender.Member{BidderID: e.ID(firm), Name: e.FirmName(firm)})
	}
	var stakes history.Stakes
	for _, r := range rounds {
		g.From = cmp.Or(g.From, r.Date)
		g.To = r.Date
		g.Tenders++
		if r.Flagged {
			g.Flagged++
		}
		winner, winners := r.winner()
		g.Wins += min(winners, 1)
		var roles redflags.Role
		for _, s := range r.seats {
			member := &g.Firms[e.place(s)]
			member.Tenders++
			member.Wins += s.Wins()
			roles |= s.Role
			member.ExpectedWins += float64(winners) / float64(len(r.seats))
		}
		if winners > 0 {
			stakes.AddWin(e.Market, r.Tender, winner)
			p.AssumedWins += winner.AssumedWins()
		}
		tally.Add(r.Facts, roles)
	}
	p.Stakes = tender.Head(p, "stakes", e.Money(stakes), tender.MaxListed)
	p.RedFlags = tally.Flags(redflags.Record{})
}

// pairs lists the members that met, those furthest beyond chance first.
func (e *Examiner) pairs(g *Group) (pairs []tender.Pair) {
	compared := e.Pairs
	if g.beforehand {
		compared = float64(len(g.Firms) * (len(g.Firms) - 1) / 2)
	}
	e.eachPair(func(a, b, shared int) {
		if expected := e.Expected(e.members[a], e.members[b]); shared > 0 {
			p := chance.Among(compared, chance.Poisson(float64(shared), expected))
			pairs = append(pairs, tender.Pair{A: a, B: b, Shared: shared, Expected: chance.Digits(expected, 2), Chance: p})
		}
	})
	slices.SortStableFunc(pairs, func(a, b tender.Pair) int { return cmp.Or(cmp.Compare(a.Chance, b.Chance), b.Shared-a.Shared) })
	return pairs
}
