package groups

import (
	"context"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/history"
)

// A stretch of shared tenders counts against a pair as far as its bids are nearer than NearBids, or its tenders score
// above HighScores, both on the normal scale. Each is half of what a weak cartel shows, as a CUSUM's allowance should be.
const (
	NearBids   = 0.4
	HighScores = 0.8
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
	// HighScores, or of TurnGain.
	Suspicion float32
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
	// Pairs and Meetings count the comparisons that a search of the market makes: its pairs of firms, and the times
	// that two firms met, at each of which a suspicious stretch could start.
	Pairs, Meetings float64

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
}

// NewNetwork measures a market. It fails only where ctx ends.
func NewNetwork(ctx context.Context, m *history.Market) (*Network, error) {
	n := &Network{Market: m, years: make([][]activity, m.Numbers()), meetings: map[int]float64{}, links: make([][]Link, m.Numbers()), main: make([][2]Rival, m.Numbers())}
	n.ruler.fit(m)
	n.countMeetings()
	err := m.EachFirm(ctx, func() func(uint32) { return (&linker{Network: n, places: make([]int32, m.Numbers())}).link })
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
		seats, meetings := n.Seats(t), 0.0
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
			last.tenders = last.tenders + 1
			last.meetings = last.meetings + rivals
			meetings = meetings + rivals
		}
		n.meetings[int(t.Year)] += meetings
		n.Meetings += meetings / 2
	}
	n.Pairs = float64(len(n.Firms)) * float64(len(n.Firms)-1) / 2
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
