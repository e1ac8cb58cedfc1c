package history

import (
	"iter"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market/redflags"
	"github.com/bidscreen/bidscreen/internal/score/price"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Market is a ledger laid out by date and by firm. It is valid until the ledger changes.
//
// Firms' numbers come of the order of arrival, so no result may depend on them: go by Firms and Rank.
type Market struct {
	*Ledger
	Identities
	Name string
	// Firms lists those that have a tender, in the order in which they first bid.
	Firms  []uint32
	Fences redflags.Fences
	// Cores bounds those that EachFirm uses. Zero means all.
	Cores int

	written   *Ledger // with the ids as the bids give them
	tieFinder *TieFinder

	order   []uint32 // the tenders by date and id, the undated first
	rank    []uint32
	starts  []uint32 // of each firm's bids
	bids    []Bid
	records []redflags.Record
	walk    []uint32 // nil until byNeighbourhood is called
}

// Bid is a firm's part in one tender.
type Bid struct {
	At   uint32 // the tender's place in the order of dates
	seat uint32
}

// Market lays the ledger out, with each firm under one id. The links may be nil.
func (l *Ledger) Market(name string, links *tender.Links) *Market {
	identities := l.identify(name, links)
	m := l.merged(identities.Identity).layOut(name)
	m.Identities = identities
	m.written = l
	m.tieFinder = l.timeline.TieFinder(identities)
	return m
}

func (l *Ledger) layOut(name string) *Market {
	firms := l.timeline.firms.Len()
	m := &Market{Ledger: l, Name: name, rank: make([]uint32, firms), starts: make([]uint32, firms+1), records: make([]redflags.Record, firms)}
	m.sort()
	gaps := make([]float64, m.Len())
	for at := range m.order {
		t := m.Tender(at)
		gaps[at] = t.Facts.Gap
		for _, s := range l.Seats(t) {
			m.starts[s.Firm+1]++
			if m.starts[s.Firm+1] == 1 {
				m.rank[s.Firm] = uint32(len(m.Firms))
				m.Firms = append(m.Firms, s.Firm)
			}
			if s.Role&redflags.Contender != 0 {
				m.records[s.Firm].Bids++
				m.records[s.Firm].Wins += s.Wins()
			}
		}
	}
	m.Fences = redflags.NewFences(gaps, m.records)
	for firm := range firms {
		m.starts[firm+1] += m.starts[firm]
	}
	m.bids = make([]Bid, m.starts[firms])
	next := slices.Clone(m.starts)
	for at := range m.order {
		t := m.Tender(at)
		for i, s := range l.Seats(t) {
			m.bids[next[s.Firm]] = Bid{uint32(at), t.seats.start + uint32(i)}
			next[s.Firm]++
		}
	}
	return m
}

// sort goes by date first, so that ids are compared only within a day.
func (m *Market) sort() {
	dated := make([]uint64, len(m.tenders))
	for i := range m.tenders {
		dated[i] = uint64(m.tenders[i].Date)<<32 | uint64(i)
	}
	slices.Sort(dated)
	m.order = make([]uint32, len(dated))
	for i, start := 0, 0; i < len(dated); i++ {
		m.order[i] = uint32(dated[i])
		if i+1 == len(dated) || dated[i+1]>>32 != dated[i]>>32 {
			slices.SortFunc(m.order[start:i+1], func(a, b uint32) int { return strings.Compare(m.keys.Text(a+1), m.keys.Text(b+1)) })
			start = i + 1
		}
	}
}

// Wins is 1 where the firm won, and otherwise 0.
func (s *Seat) Wins() int { return int(s.Role & redflags.Winner) }

// Len counts the tenders, the cancelled ones too.
func (m *Market) Len() int { return len(m.order) }

// Tender returns the tender at a place in the order of dates.
func (m *Market) Tender(at int) *Tender { return &m.tenders[m.order[at]] }

// Priorities gives the tenders' priorities in the order of dates.
func (m *Market) Priorities() []Priority {
	all := m.timeline.Priorities()
	ordered := make([]Priority, len(all))
	for at, place := range m.order {
		ordered[at] = all[place]
	}
	return ordered
}

// PriceNorms describes the market's prices, leaving out the tenders at some places, which must ascend.
func (m *Market) PriceNorms(without []int) price.Norms {
	var survey price.Survey
	for at := range m.order {
		if len(without) > 0 && without[0] == at {
			without = without[1:]
			continue
		}
		t := m.Tender(at)
		survey.Add(t.ticket, t.Price)
	}
	return survey.Norms()
}

// Key is the identity of the tender at a place.
func (m *Market) Key(at int) tender.Key {
	id, lot, _ := strings.Cut(m.keys.Text(m.order[at]+1), idEnd)
	return tender.Key{Market: m.Name, TenderID: id, LotID: lot}
}

// Open returns a bid's tender, and the firm's seat in it.
func (m *Market) Open(b Bid) (*Tender, *Seat) { return m.Tender(int(b.At)), &m.seats[b.seat] }

// Numbers is one more than the highest number of a firm.
func (m *Market) Numbers() int { return len(m.rank) }

// Rank is a firm's place in Firms.
func (m *Market) Rank(firm uint32) int { return int(m.rank[firm]) }

// ID is a firm's bidder id.
func (m *Market) ID(firm uint32) string { return m.timeline.firms.Text(firm) }

// Find returns the number of a firm that has a tender, under any of its ids and spellings.
func (m *Market) Find(id string) (firm uint32, ok bool) {
	firm = m.timeline.firms.Find(m.Identity.ID(id))
	return firm, len(m.Bids(firm)) > 0
}

// Bids lists a firm's bids by date, one for each tender.
func (m *Market) Bids(firm uint32) []Bid { return m.bids[m.starts[firm]:m.starts[firm+1]] }

// Record is how a firm fared as a contender.
func (m *Market) Record(firm uint32) redflags.Record { return m.records[firm] }

// FirmName is the name under which a firm last bid, or else its id, cut to a length that can be shown.
func (m *Market) FirmName(firm uint32) string {
	const mostBytes = 200
	name := m.ID(firm)
	for _, b := range slices.Backward(m.Bids(firm)) {
		if number := m.seats[b.seat].name; number > 0 {
			name = m.words.Text(number)
			break
		}
	}
	if len(name) > mostBytes {
		return strings.ToValidUTF8(name[:mostBytes], "") + "…"
	}
	return name
}

// Years yields a firm's bids of each calendar year. Undated ones are of the year 0.
func (m *Market) Years(firm uint32) iter.Seq2[int, []Bid] {
	return func(yield func(int, []Bid) bool) {
		for bids := m.Bids(firm); len(bids) > 0; {
			year, n := m.Tender(int(bids[0].At)).Year, 1
			for n < len(bids) && m.Tender(int(bids[n].At)).Year == year {
				n++
			}
			if !yield(int(year), bids[:n]) {
				return
			}
			bids = bids[n:]
		}
	}
}
