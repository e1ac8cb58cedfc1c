package market

import (
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	// halfLife is the days after which a tender counts half, so that a cartel's start or end shows within a season.
	halfLife = 90
	// mostHistory is the share of a long history in the priority. One tender is a noisy witness, and dozens are not.
	mostHistory = 0.75
	// Sums of multiples of grain are exact, so neither the order of a day's tenders nor of their bidders can matter.
	grain = 1.0 / (1 << 24)
)

// Timeline holds what priorities need of one market's tenders, in any order. The zero value is ready.
type Timeline struct {
	tenders []entry
	firms   []uint32
}

type entry struct {
	score float64
	date  tender.Date
	end   uint32 // of its firms
}

// Add appends a tender. Its score may be NaN. Its firms are distinct, and numbered from 0 with few gaps.
func (t *Timeline) Add(date tender.Date, score float64, firms []uint32) {
	t.firms = append(t.firms, firms...)
	t.tenders = append(t.tenders, entry{score, date, uint32(len(t.firms))})
}

func (t *Timeline) firmsOf(i uint32) []uint32 {
	if i == 0 {
		return t.firms[:t.tenders[0].end]
	}
	return t.firms[t.tenders[i-1].end:t.tenders[i].end]
}

// Priority is a tender's place in the queue.
type Priority struct {
	// Priority runs from 0 to 1. It is the score where nothing came earlier, and NaN where there is no score.
	Value    float64
	earlier  float32 // the earlier tenders' mean deviate
	seen     bool
	byMarket bool
}

// Reasons say what moved the priority, if anything did.
func (r Priority) Reasons() []string {
	if !r.seen {
		return nil
	}
	whose := "its bidders'"
	if r.byMarket {
		whose = "it names no bidder, and its market's"
	}
	return []string{fmt.Sprintf("%s earlier tenders score %.2f, the recent ones weighing most; 0.50 is ordinary", whose, chance.Score(float64(r.earlier)))}
}

// memory is a fading sum of deviates, as of a day.
type memory struct {
	sum, weight float64
	day         tender.Date
}

func (m *memory) on(day tender.Date) *memory {
	if m.day != day {
		fade := math.Exp2(-float64(day-m.day) / halfLife)
		*m = memory{exact(m.sum * fade), exact(m.weight * fade), day}
	}
	return m
}

func exact(x float64) float64 { return math.RoundToEven(x/grain) * grain }

// Results gives each tender's priority, in the order of Add. Tenders of one day do not see each other. An undated
// tender sees none, and none sees it.
func (t *Timeline) Results() []Priority {
	results, order := make([]Priority, len(t.tenders)), make([]uint64, 0, len(t.tenders))
	for i, e := range t.tenders {
		if results[i].Value = e.score; e.date.Known() && !math.IsNaN(e.score) {
			order = append(order, uint64(e.date)<<32|uint64(i))
		}
	}
	slices.Sort(order)
	var market memory
	var firms []memory
	if len(t.firms) > 0 {
		firms = make([]memory, slices.Max(t.firms)+1)
	}
	for len(order) > 0 {
		day, n := tender.Date(order[0]>>32), 0
		for ; n < len(order) && tender.Date(order[n]>>32) == day; n++ {
			i := uint32(order[n])
			earlier, bidders := memory{}, t.firmsOf(i)
			if len(bidders) == 0 {
				earlier = *market.on(day)
			}
			for _, firm := range bidders {
				m := firms[firm].on(day)
				earlier.sum, earlier.weight = earlier.sum+m.sum, earlier.weight+m.weight
			}
			results[i].weigh(earlier, len(bidders) == 0)
		}
		for _, at := range order[:n] {
			deviate := exact(chance.Deviate(t.tenders[uint32(at)].score))
			market.on(day).add(deviate)
			for _, firm := range t.firmsOf(uint32(at)) {
				firms[firm].add(deviate)
			}
		}
		order = order[n:]
	}
	return results
}

func (m *memory) add(deviate float64) { m.sum, m.weight = m.sum+deviate, m.weight+1 }

func (r *Priority) weigh(earlier memory, byMarket bool) {
	const faded = 1e-3
	if earlier.weight < faded {
		return
	}
	mean, share := earlier.sum/earlier.weight, mostHistory*earlier.weight/(earlier.weight+1)
	*r = Priority{chance.Score((1-share)*chance.Deviate(r.Value) + share*mean), float32(mean), true, byMarket}
}
