package groups

import (
	"context"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/market/ties"
)

// A stretch of shared tenders counts against a pair as far as its bids are nearer than NearBids, its tenders score above
// HighScores, or its prices lie above HighPrices, all on the normal scale. Each is half of what a weak cartel shows, as
// a CUSUM's allowance should be.
const (
	NearBids   = 0.4
	HighScores = 0.8
	HighPrices = 0.4
)

// mostLinks bounds the rivals that are kept for each firm: those that it met most.
const mostLinks = 128

// Link is what a firm has in common with one rival that it met twice or more.
type Link struct {
	Rival  uint32
	Shared int32 // tenders
	// Expected is how many they would share if, in each year, firms met in proportion to how many rivals they faced.
	Expected float32
	// Tie counts the shared tenders, each by the weight of the two bids' closeness.
	Tie float32
	// Suspicion is the sum, over their worst stretch of tenders, of closeness beyond NearBids, of scores beyond
	// HighScores, of prices beyond HighPrices, or of TurnGain.
	Suspicion float32
	// Placed is the sum of how near their bids lie in the order of average-bid auctions, on the normal scale.
	Placed float32
}

// Surprise is the log-likelihood ratio of so many shared tenders against chance. It is 0 for no more than expected.
func (l Link) Surprise() float64 {
	shared, expected := float64(l.Shared), float64(l.Expected)
	if shared <= expected {
		return 0
	}
	return shared*math.Log(shared/expected) - (shared - expected)
}

// Network is who bids against whom in one market. It is valid as long as the market is.
type Network struct {
	*history.Market
	// Pairs counts the pairs of firms that bid often enough to meet twice, and Meetings the times that two firms met.
	Pairs, Meetings float64
	// RivalTies counts what joins the firms that bid as rivals.
	RivalTies ties.Tally
	// candidates counts the pairs that met often enough to start a group. companions bounds the groups that can be made at
	// once of firms that keep each other's company.
	candidates, companions float64

	prices   marketPrices
	bids     map[int]float64 // by year, in tenders of two bids or more
	ruler    ruler
	years    [][]activity
	meetings map[int]float64 // by year, each counted for both firms
	links    [][]Link
	main     [][2]Rival
	ordinary float64 // the median strength
}

// activity is a firm's year.
type activity struct {
	year              int
	tenders, meetings float64
	contested         float64 // its tenders of two bids or more
}

// NewNetwork measures a market. It fails only where ctx ends.
func NewNetwork(ctx context.Context, m *history.Market) (*Network, error) {
	n := &Network{
		Market: m, years: make([][]activity, m.Numbers()),
		bids: map[int]float64{}, meetings: map[int]float64{},
		links: make([][]Link, m.Numbers()), main: make([][2]Rival, m.Numbers()),
	}
	n.judgePrices()
	n.ruler.fit(n)
	n.countMeetings()
	for at := range m.Len() {
		n.RivalTies.Add(m.TiesOn(at))
	}
	err := m.EachFirm(ctx, func() func(uint32) { return (&linker{Network: n, places: make([]int32, m.Numbers())}).link })
	n.countComparisons()
	var strengths []float64
	for _, firm := range m.Firms {
		if len(n.links[firm]) > 0 {
			strengths = append(strengths, n.strength(firm))
		}
	}
	slices.Sort(strengths)
	if len(strengths) > 0 {
		n.ordinary = chance.Digits(strengths[len(strengths)/2], 2)
	}
	return n, err
}

func (n *Network) countMeetings() {
	for at := range n.Len() {
		t := n.Tender(at)
		if Crowded(n.Market, t) {
			continue
		}
		seats := n.Seats(t)
		var meetings, contested float64
		if bids := len(n.Amounts(t)); bids > 1 {
			contested = 1
			n.bids[int(t.Year)] += float64(bids)
		}
		for i := range seats {
			years := &n.years[seats[i].Firm]
			if len(*years) == 0 || (*years)[len(*years)-1].year != int(t.Year) {
				*years = append(*years, activity{year: int(t.Year)})
			}
			rivals := 0.0
			for j := range seats {
				if n.Rivals(&seats[i], &seats[j]) {
					rivals++
				}
			}
			last := &(*years)[len(*years)-1]
			last.tenders++
			last.contested += contested
			last.meetings += rivals
			meetings += rivals
		}
		n.meetings[int(t.Year)] += meetings
		n.Meetings += meetings / 2
	}
	var regulars float64
	for _, firm := range n.Firms {
		if len(n.Bids(firm)) > 1 {
			n.Pairs += regulars
			regulars++
		}
	}
}

func (n *Network) countComparisons() {
	for _, firm := range n.Firms {
		for _, l := range n.links[firm] {
			if l.Shared >= leastShared {
				n.candidates += 0.5 // the rival counts the other half
			}
		}
		if slices.ContainsFunc(n.links[firm], func(l Link) bool { return n.keepsCompany(firm, l) }) {
			n.companions += 0.5 // a group takes two
		}
	}
}

// keepsCompany reports whether two firms meet beyond chance, by Chernoff's bound, or in half of all their tenders.
func (n *Network) keepsCompany(firm uint32, l Link) bool {
	return l.Shared >= leastShared && (l.Surprise() >= math.Log(n.Pairs/chance.Level) || n.loyalty(firm, l.Rival, float64(l.Shared)) >= 0.5)
}

// either counts the tenders of two firms that share so many.
func (n *Network) either(a, b uint32, shared float64) float64 {
	return float64(len(n.Bids(a))+len(n.Bids(b))) - shared
}

// loyalty is the share of all the tenders of either firm that the two have in common: Jaccard's index.
func (n *Network) loyalty(a, b uint32, shared float64) float64 {
	return shared / n.either(a, b, shared)
}

// Expected is Link.Expected for any two firms. Going by year allows for firms that enter, leave and grow.
func (n *Network) Expected(a, b uint32) (expected float64) {
	others := n.years[b]
	for _, own := range n.years[a] {
		for len(others) > 0 && others[0].year < own.year {
			others = others[1:]
		}
		if len(others) > 0 && others[0].year == own.year && own.meetings > 0 {
			other := others[0]
			rivals := n.meetings[own.year] - (own.meetings+other.meetings)/2 // a firm cannot meet itself
			expected += min(own.meetings*other.meetings/rivals, own.tenders, other.tenders)
		}
	}
	return expected
}

// Chance is how likely chance is to give any pair of the market so many shared tenders, where so many are expected.
func (n *Network) Chance(shared, expected float64) float64 {
	return chance.Among(n.Pairs, chance.Poisson(shared, expected))
}

// Links lists a firm's rivals, those furthest beyond chance first.
func (n *Network) Links(firm uint32) []Link { return n.links[firm] }

// Rival is a firm that another bids against.
type Rival struct {
	Firm   uint32
	Shared int32
	tie    float64
}

// MainRivals lists the two rivals to which a firm has the strongest Tie, as far as it has rivals.
func (n *Network) MainRivals(firm uint32) []Rival {
	main := n.main[firm]
	return slices.DeleteFunc(main[:], func(r Rival) bool { return r.Shared == 0 })
}

func (n *Network) strength(firm uint32) float64 {
	return (n.main[firm][0].tie + n.main[firm][1].tie) / 2
}

// Score rates a firm's ties to its two main rivals from 0 to 1, where 0.5 is the market's median firm. It grows with
// the firm's activity, which is why it may rank firms and never flag one.
func (n *Network) Score(firm uint32) float64 {
	ratio := (1 + n.strength(firm)) / (1 + n.ordinary)
	return ratio / (1 + ratio)
}
