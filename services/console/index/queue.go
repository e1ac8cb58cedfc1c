package index

import (
	"cmp"
	"database/sql"
	"maps"
	"slices"
	"sync"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// code stands for a market, a buyer, a category or a firm. 0 is none.
type code int32

// filterFields are what filters look at. They are kept apart and small, as a pass over them is the cost of a filter.
type filterFields struct {
	market, buyer, category code
	from, to                tender.Date
	labels                  uint8 // a bit for the verdict, or for those of a group's members
}

// lead is the rest of what the queue knows of a flag.
type lead struct {
	byPriority report.Rank
	raised     float64
	n          int64
	firms      []code // a tender's bidders, a group's members, or the firm itself
}

// flagSet holds the flags of one kind, in no order.
type flagSet struct {
	filterFields []filterFields
	leads        []lead
	places       map[int64]int
}

// queue holds the flags in memory.
type queue struct {
	mu       sync.RWMutex
	byKind   map[report.Kind]*flagSet
	codes    map[report.Ref]code
	verdicts map[code]tender.Label // on firms, flagged or not
	// firmFlags counts, for a buyer or a category, each firm's flagged tenders.
	firmFlags map[code]map[code]int32
	// aliases has the other ids of each flagged firm that has any. The members of a flagged group are flagged too.
	aliases map[code][]code
	flags   map[code]int // of each buyer and category
	choices func() map[report.Kind][]string
}

const category report.Kind = "category"

func labelBit(l tender.Label) uint8 {
	return 1 << (1 + slices.Index([]tender.Label{tender.Collusive, tender.Competitive, tender.Inconclusive}, l))
}

func (x *Index) loadQueue() error {
	q := &x.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.byKind = map[report.Kind]*flagSet{}
	q.codes = map[report.Ref]code{}
	q.verdicts = map[code]tender.Label{}
	q.firmFlags = map[code]map[code]int32{}
	q.aliases = map[code][]code{}
	q.flags = map[code]int{}
	for _, kind := range []report.Kind{report.KindTender, report.KindFirm, report.KindGroup} {
		q.byKind[kind] = &flagSet{places: map[int64]int{}}
	}
	defer q.refresh(true)
	return x.writer.each(func(rows *sql.Rows) error {
		e, err := x.scan(rows)
		if err == nil {
			q.put(e)
		}
		return err
	}, "SELECT "+entryColumns+" FROM entries e INDEXED BY queued WHERE raised > 0 OR kind = 'firm' AND label != ''")
}

func (q *queue) update(changes []*change) {
	q.mu.Lock()
	defer q.mu.Unlock()
	var groups, moved bool
	for _, c := range changes {
		if c.Flagged() || c.before.Flagged() || c.Kind == report.KindFirm && c.Label != c.before.Label {
			q.put(&c.Entry)
			groups = groups || c.Kind != report.KindTender
			moved = true
		}
	}
	if moved {
		q.refresh(groups)
	}
}

func (q *queue) code(kind report.Kind, market, name string) code {
	r := report.Ref{Kind: kind, Market: market, ID: name}
	if name != "" && q.codes[r] == 0 {
		q.codes[r] = code(len(q.codes) + 1)
	}
	return q.codes[r]
}

// put replaces what is held of an entry.
func (q *queue) put(e *Entry) {
	s := q.byKind[e.Kind]
	if i, held := s.places[e.n]; held {
		q.countFlag(s.filterFields[i], s.leads[i].firms, -1)
		last := len(s.leads) - 1
		s.places[s.leads[last].n] = i
		s.filterFields[i] = s.filterFields[last]
		s.leads[i] = s.leads[last]
		s.filterFields = s.filterFields[:last]
		s.leads = s.leads[:last]
		delete(s.places, e.n)
	}
	if e.Kind == report.KindFirm {
		q.noteFirm(e)
	}
	if e.Flagged() {
		t, l := q.describe(e)
		q.countFlag(t, l.firms, 1)
		s.places[e.n] = len(s.leads)
		s.filterFields = append(s.filterFields, t)
		s.leads = append(s.leads, l)
	}
}

func (q *queue) noteFirm(e *Entry) {
	firm := q.code(report.KindFirm, e.Market, e.ID)
	q.verdicts[firm] = e.Label
	delete(q.aliases, firm)
	for _, alias := range e.IDs()[1:] {
		q.aliases[firm] = append(q.aliases[firm], q.code(report.KindFirm, e.Market, alias))
	}
}

func (q *queue) describe(e *Entry) (filterFields, lead) {
	t := filterFields{market: q.code(report.KindMarket, "", e.Market), labels: labelBit(e.Label)}
	l := lead{byPriority: e.Rank(), raised: float64(e.raised), n: e.n}
	firms := []string{e.ID}
	switch s, p := e.Score, e.Profile; {
	case s != nil:
		t.buyer = q.code(report.KindBuyer, "", s.Buyer)
		t.category = q.code(category, "", s.Category)
		t.from, t.to = s.Date, s.Date
		firms = report.FirmsOf(&s.Opening)
	case p.Firm != nil:
		t.from, t.to = p.Firm.From, p.Firm.To
	case p.Group != nil:
		t.from, t.to = p.Group.From, p.Group.To
		firms = p.Members
	}
	for _, id := range firms {
		l.firms = append(l.firms, q.code(report.KindFirm, e.Market, id))
	}
	return t, l
}

func (q *queue) countFlag(t filterFields, firms []code, sign int) {
	for _, with := range []code{t.buyer, t.category} {
		if with == 0 {
			continue
		}
		q.flags[with] += sign
		if q.firmFlags[with] == nil {
			q.firmFlags[with] = map[code]int32{}
		}
		for _, firm := range firms {
			q.firmFlags[with][firm] += int32(sign)
		}
	}
}

// refresh renews what depends on many flags.
func (q *queue) refresh(groups bool) {
	q.choices = sync.OnceValue(q.commonest)
	if groups {
		s := q.byKind[report.KindGroup]
		for i := range s.leads {
			s.filterFields[i].labels = 0
			for _, firm := range s.leads[i].firms {
				s.filterFields[i].labels |= labelBit(q.verdicts[firm])
			}
		}
	}
}

// mostChoices bounds the buyers and categories that a filter suggests.
const mostChoices = 40

func (q *queue) commonest() map[report.Kind][]string {
	counts := map[report.Kind]map[string]int{report.KindBuyer: {}, category: {}}
	for r, c := range q.codes {
		if r.Kind != report.KindFirm && q.flags[c] > 0 {
			counts[r.Kind][r.ID] = q.flags[c]
		}
	}
	choices := map[report.Kind][]string{}
	for kind, count := range counts {
		names := slices.SortedFunc(maps.Keys(count), func(a, b string) int { return cmp.Or(count[b]-count[a], cmp.Compare(a, b)) })
		choices[kind] = slices.Sorted(slices.Values(names[:min(len(names), mostChoices)]))
	}
	return choices
}

// Choices lists the buyers and the categories that have the most flagged tenders.
func (x *Index) Choices() (buyers, categories []string) {
	x.queue.mu.RLock()
	defer x.queue.mu.RUnlock()
	choices := x.queue.choices()
	return choices[report.KindBuyer], choices[category]
}
