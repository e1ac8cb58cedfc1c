package groups

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/score/price"
	"github.com/bidscreen/bidscreen/internal/wording"
)

const (
	// A price counts for at most so many times the lasting differences, so that one does not outweigh several others.
	mostPrice = 7.5
	// Prices have longer tails than the normal, so fewer tenders than this prove nothing by being dear.
	leastPriced = 4
	// A group that wins over one tender in this many is compared with the others only, or it would set its own yardstick.
	largeGroup = 20
)

// judged is how a tender's price compares with its market's.
type judged struct {
	deviate float32 // NaN where the market has too few comparable tenders
	excess  float32
	lasting float32
	atFloor bool
}

func judge(norms price.Norms, o price.Observation) judged {
	j := norms.Judge(o)
	if !j.Surveyed {
		return judged{deviate: float32(math.NaN()), atFloor: j.AtFloor}
	}
	most := mostPrice * j.Lasting
	return judged{float32(min(max(j.Deviate, -most), most)), float32(j.Excess), float32(j.Lasting), j.AtFloor}
}

func (j judged) known() bool { return !math.IsNaN(float64(j.deviate)) }

// marketPrices holds every tender's price, in the order of dates.
type marketPrices struct {
	tenders []judged
	// means and variances are those of the deviates of each size of tender.
	means, variances [price.Sizes]float64
	closed           func() []int // closedTenders, once the links are known
}

func (n *Network) judgePrices() {
	norms := n.PriceNorms(nil)
	p := &n.prices
	p.closed = sync.OnceValue(n.closedTenders)
	p.tenders = make([]judged, n.Len())
	var bySize [price.Sizes][]float64
	for at := range p.tenders {
		observed := n.Tender(at).Price
		p.tenders[at] = judge(norms, observed)
		if p.tenders[at].known() {
			bySize[observed.Size()] = append(bySize[observed.Size()], float64(p.tenders[at].deviate))
		}
	}
	for size, deviates := range bySize {
		p.means[size], p.variances[size] = stat.PopMeanVariance(deviates, nil)
	}
}

// priceAgainstOthers judges the rounds that a group won by the market's open tenders, where they are so many and so dear
// as to have raised the yardstick. It leaves a group that won most of its market, since the rest may be unlike it.
func (e *Examiner) priceAgainstOthers(won []*round) {
	if len(won)*largeGroup <= e.Len() || 2*len(won) > e.Len() || mean(won, priceDeviate) <= 0 {
		return
	}
	closed := slices.Clone(e.prices.closed())
	for _, r := range won {
		closed = append(closed, r.at)
	}
	slices.Sort(closed)
	others := e.PriceNorms(slices.Compact(closed))
	for _, r := range won {
		if j := judge(others, r.Price); j.known() {
			r.price = j
		}
	}
}

// closedTenders lists those in which every bidder keeps another's company. Other rings may have rigged them, so they are
// no yardstick. Where they are most of a market they are its ordinary business, and it lists none.
func (n *Network) closedTenders() (closed []int) {
	for at := range n.Len() {
		seats := n.Seats(n.Tender(at))
		stranger := func(s history.Seat) bool {
			return !slices.ContainsFunc(n.links[s.Firm], func(l Link) bool {
				return slices.ContainsFunc(seats, func(other history.Seat) bool { return other.Firm == l.Rival }) && n.keepsCompany(s.Firm, l)
			})
		}
		if len(seats) > 1 && !slices.ContainsFunc(seats, stranger) {
			closed = append(closed, at)
		}
	}
	if 2*len(closed) > n.Len() {
		return nil
	}
	return closed
}

func priceDeviate(r *round) float64 { return float64(r.price.deviate) }

// highPrices asks whether the members win dearer than comparable tenders are won.
func (e *Examiner) highPrices() finding {
	won := e.where(func(r *round) bool { return r.price.known() && r.won() })
	if len(won) == 0 {
		return finding{}
	}
	e.priceAgainstOthers(won)
	s := clearest(won, func(r *round) float64 { return priceDeviate(r) - HighPrices }, func(rounds []*round) float64 {
		if len(rounds) < leastPriced {
			return 1
		}
		lasting := mean(rounds, func(r *round) float64 { return float64(r.price.lasting) })
		return chance.Beyond(mean(rounds, priceDeviate) / math.Sqrt(lasting*lasting+1/float64(len(rounds))))
	})
	f := s.finding()
	f.strength = mean(s.rounds, priceDeviate)
	excess := math.Expm1(mean(s.rounds, func(r *round) float64 { return float64(r.price.excess) }))
	f.seen = fmt.Sprintf("in %s that members won, the price was typically %s that of comparable tenders", s.which, aboveOrBelow(excess))
	f.bearing = map[int]float64{}
	for _, r := range s.rounds {
		f.bearing[r.at] = priceDeviate(r) - f.strength/2
	}
	return e.state(f, "high-prices", excess, 0)
}

func aboveOrBelow(share float64) string {
	if share < 0 {
		return wording.Percent(-share, 1) + " below"
	}
	return wording.Percent(share, 1) + " above"
}
