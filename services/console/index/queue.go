package index

import (
	"database/sql"
	"slices"
	"sync"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// code stands for a market, a buyer, a category or a firm. 0 is none.
type code int32

// period is a run of days. One that ends before it starts has none, and the zero value has only the unknown date.
type period struct{ from, to tender.Date }

func (p period) within(o period) period { return period{max(p.from, o.from), min(p.to, o.to)} }

func (p period) overlaps(o period) bool { return max(p.from, o.from) <= min(p.to, o.to) }

// filterFields are what filters look at. They are kept apart and small, as a pass over them is the cost of a filter.
type filterFields struct {
	market, buyer, category code
	// evidence is when that of the flag itself arose, and inGroup when a firm's flagged group had its own.
	evidence, inGroup period
	labels            uint8 // a bit for the verdict, or for those of a group's members
}

// lead is the rest of what the queue knows of a flag.
type lead struct {
	byPriority report.Rank
	raised     float64
	unit       *unitInQueue
	n          int64
	firms      []code // a tender's bidders, a group's members, or the firm itself
	career     period // of a firm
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
	// aliases has the other ids of each flagged firm that has any. The members of a flagged group are flagged too.
	aliases            map[code][]code
	buyers, categories traits
	units              map[Unit]*unitInQueue
	choices            func() Choices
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
	q.aliases = map[code][]code{}
	q.buyers = traits{}
	q.categories = traits{}
	q.units = map[Unit]*unitInQueue{}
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

// traitCode is the code of a buyer or a category, which is then among the given traits.
func (q *queue) traitCode(among traits, kind report.Kind, name string) code {
	c := q.code(kind, "", name)
	if c != 0 && among[c] == nil {
		among[c] = &trait{name: name, searchable: tender.NewSearchable(name), firmFlags: map[code]int32{}}
	}
	return c
}

// put replaces what is held of an entry.
func (q *queue) put(e *Entry) {
	s := q.byKind[e.Kind]
	if i, held := s.places[e.n]; held {
		q.countFlag(&s.filterFields[i], &s.leads[i], -1)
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
		q.countFlag(&t, &l, 1)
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
	l := lead{byPriority: e.Rank(), raised: float64(e.raised), unit: q.unit(e.Unit()), n: e.n}
	firms := []string{e.ID}
	switch s, p := e.Score, e.Profile; {
	case s != nil:
		t.buyer = q.traitCode(q.buyers, report.KindBuyer, s.Buyer)
		t.category = q.traitCode(q.categories, category, s.Category)
		t.evidence = period{s.Date, s.Date}
		firms = report.FirmsOf(&s.Opening)
	case p.Firm != nil:
		t.evidence = period{p.Firm.FlagsFrom, p.Firm.FlagsTo}
		l.career = period{p.Firm.From, p.Firm.To}
	case p.Group != nil:
		t.evidence = period{p.Group.From, p.Group.To}
		firms = p.Members
	}
	for _, id := range firms {
		l.firms = append(l.firms, q.code(report.KindFirm, e.Market, id))
	}
	return t, l
}

func (q *queue) countFlag(fields *filterFields, l *lead, sign int) {
	l.unit.flags += sign
	for _, t := range []*trait{q.buyers[fields.buyer], q.categories[fields.category]} {
		if t == nil {
			continue
		}
		t.flags += sign
		for _, firm := range l.firms {
			t.firmFlags[firm] += int32(sign)
		}
	}
}

// refresh renews what depends on many flags.
func (q *queue) refresh(groups bool) {
	q.choices = sync.OnceValue(q.findChoices)
	if groups {
		q.joinGroupsAndMembers()
	}
}

// joinGroupsAndMembers gives each group its members' verdicts, and each member its group's period.
func (q *queue) joinGroupsAndMembers() {
	groups, firms := q.byKind[report.KindGroup], q.byKind[report.KindFirm]
	inGroup := map[code]period{}
	for i := range groups.leads {
		group := &groups.filterFields[i]
		group.labels = 0
		for _, firm := range groups.leads[i].firms {
			group.labels |= labelBit(q.verdicts[firm])
			inGroup[firm] = group.evidence
		}
	}
	for i := range firms.leads {
		firm := &firms.leads[i]
		firms.filterFields[i].inGroup = inGroup[firm.firms[0]].within(firm.career)
	}
}

// hasTender reports whether the tender with an entry's number is flagged.
func (q *queue) hasTender(n int64) bool {
	q.mu.RLock()
	defer q.mu.RUnlock()
	_, held := q.byKind[report.KindTender].places[n]
	return held
}
