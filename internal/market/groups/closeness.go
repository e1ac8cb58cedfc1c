package groups

import (
	"math"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/history"
)

// MaxBidders bounds the tenders in which firms are said to meet. Pairs grow with the square of the bidders, and that
// two firms were in a crowd says nothing of them.
const MaxBidders = 250

// Crowded reports whether a tender has too many bidders for any two to meet.
func Crowded(m *history.Market, t *history.Tender) bool {
	return max(len(m.Amounts(t)), len(m.Seats(t))) > MaxBidders
}

// bunched reports whether a tender's bids lie close whoever makes them: at a floor, or as the lowest few of many.
func (n *Network) bunched(at int) bool {
	return n.prices.tenders[at].atFloor || n.Tender(at).PartlyListed
}

// showsCover reports whether near bids in a tender can be a sign of cover bidding. It needs a score and three bids:
// where the only two lie close, the loser nearly won, as a true rival does.
func (n *Network) showsCover(at int) bool {
	t := n.Tender(at)
	return !math.IsNaN(t.Deviate) && len(n.Amounts(t)) > 2 && !n.bunched(at)
}

// mostDeviate keeps one pair of bids from outweighing several others.
const mostDeviate = 3

// Closeness says how near two bids are, by the share of the market's pairs of rival bids that are nearer still.
type Closeness struct {
	Deviate float64 // on the normal scale: 0 is ordinary, and more is nearer
	Weight  float64 // minus the logarithm of the share, so 1 on average
}

// The distance between two bids falls in one of 16 steps for each doubling, from 2^-24 to 2^8.
const (
	stepBits  = 19
	firstStep = (127 - 24) << (23 - stepBits)
	steps     = 32 << (23 - stepBits)
)

func step(a, b float64) int {
	const nudge = 1 + 1e-6 // keeps a round distance, such as 25%, on one side of a step's edge in every currency
	distance := float32(math.Abs(a-b) / min(a, b) * nudge)
	return min(max(int(math.Float32bits(distance)>>stepBits)-firstStep, 0), steps-1)
}

// ruler gives the closeness at each step.
type ruler [steps]Closeness

func (r *ruler) fit(n *Network) {
	var counts [steps]int
	total := 0
	for at := range n.Len() {
		if t := n.Tender(at); !Crowded(n.Market, t) && !n.bunched(at) {
			amounts := n.Amounts(t)
			for i, a := range amounts {
				for _, b := range amounts[:i] {
					counts[step(a, b)]++
				}
				total += i
			}
		}
	}
	nearer := 0
	for i, count := range counts {
		share := (float64(nearer) + float64(count+1)/2) / float64(total+1)
		r[i] = Closeness{min(max(-chance.Deviate(share), -mostDeviate), mostDeviate), -math.Log(share)}
		nearer += count
	}
}

// Closeness compares two bids of one tender.
func (n *Network) Closeness(a, b float64) Closeness { return n.ruler[step(a, b)] }
