package history

import (
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/dictionary"
	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/unitprices"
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

// Timeline holds what priorities need of one market's tenders. A Ledger has one, and a run that wants only priorities
// needs no more. The zero value is ready.
type Timeline struct {
	firms   dictionary.Dictionary
	entries []entry
	bidders []uint32

	naming naming
	// itemized has, by their places, the tenders whose rivals have unit prices to compare.
	itemized map[int]*unitprices.Tender

	lineup    tender.Lineup // of the tender that was set last
	allSeated bool          // its seats tell all its bidders
	ids       []string
}

type entry struct {
	score   float64
	date    tender.Date
	bidders span
}

// Len counts the tenders.
func (t *Timeline) Len() int { return len(t.entries) }

// Set puts a score at a place, which is an earlier revision's or else Len.
func (t *Timeline) Set(at int, s *tender.Score) {
	if at == len(t.entries) {
		t.entries = extend(t.entries, 1)
	}
	t.lineup.Set(&s.Opening)
	t.ids = t.ids[:0]
	for i := range t.lineup.Seats {
		t.ids = append(t.ids, t.lineup.Seats[i].Firm)
	}
	t.firms.Warm(t.ids)
	t.entries[at] = entry{s.Score, s.Date, room(&t.bidders, t.entries[at].bidders, len(t.ids))}
	bidders := t.biddersOf(uint32(at))
	for i, id := range t.ids {
		bidders[i] = t.firms.Code(id)
	}
	t.noteBidders(s.Bids)
	t.comparePrices(at, &s.Opening)
}

// biddersOf numbers a tender's firms, in the order of its lineup.
func (t *Timeline) biddersOf(at uint32) []uint32 {
	s := t.entries[at].bidders
	return t.bidders[s.start:][:s.count]
}

// Priority is a tender's place in the queue.
type Priority struct {
	// Value runs from 0 to 1. It is the score where nothing came earlier, and NaN where there is no score.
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

// Priorities gives the priority at each place. A cartel rigs many tenders in a row, so a tender's score is read together
// with its bidders' strictly earlier tenders, or its market's where it names no bidder. Tenders of one day do not see
// each other. An undated tender sees none, and none sees it.
func (t *Timeline) Priorities() []Priority {
	priorities := make([]Priority, len(t.entries))
	order := make([]uint64, 0, len(t.entries))
	for i, e := range t.entries {
		priorities[i].Value = e.score
		if e.date.Known() && !math.IsNaN(e.score) {
			order = append(order, uint64(e.date)<<32|uint64(i))
		}
	}
	slices.Sort(order)
	var market memory
	firms := make([]memory, t.firms.Len())
	for len(order) > 0 {
		day := tender.Date(order[0] >> 32)
		n := 0
		for ; n < len(order) && tender.Date(order[n]>>32) == day; n++ {
			at := uint32(order[n])
			bidders := t.biddersOf(at)
			var earlier memory
			if len(bidders) == 0 {
				earlier = *market.on(day)
			}
			for _, firm := range bidders {
				m := firms[firm].on(day)
				earlier.sum += m.sum
				earlier.weight += m.weight
			}
			priorities[at].weigh(earlier, len(bidders) == 0)
		}
		for _, at := range order[:n] {
			deviate := exact(chance.Deviate(t.entries[uint32(at)].score))
			market.on(day).add(deviate)
			for _, firm := range t.biddersOf(uint32(at)) {
				firms[firm].add(deviate)
			}
		}
		order = order[n:]
	}
	return priorities
}

func (m *memory) add(deviate float64) { m.sum, m.weight = m.sum+deviate, m.weight+1 }

func (r *Priority) weigh(earlier memory, byMarket bool) {
	const faded = 1e-3
	if earlier.weight < faded {
		return
	}
	mean := earlier.sum / earlier.weight
	share := mostHistory * earlier.weight / (earlier.weight + 1)
	*r = Priority{chance.Score((1-share)*chance.Deviate(r.Value) + share*mean), float32(mean), true, byMarket}
}
