package index

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Order is a way to sort the queue, the highest first.
type Order string

// ByPriority is the default, and its ties go by the money at stake. ByStake lists the flags of one Unit after another.
const (
	ByPriority Order = ""
	ByStake    Order = "stake"
	ByArrival  Order = "newest"
)

// Unreviewed is the filter's word for what has no verdict.
const Unreviewed tender.Label = "none"

// Filter narrows the queue. Each zero field lets everything through.
type Filter struct {
	Market string
	// Buyer and Category may be parts of names: see Matches. A firm has one if it bid in such a tender that is flagged, and a
	// group if two members did.
	Buyer, Category string
	// Currency is that of the flag's Unit.
	Currency string
	// The evidence against a firm or a group need only overlap this period. What has no date is in no period.
	From, To tender.Date
	// A group has the verdicts of all its members.
	Verdict tender.Label
	Order   Order
}

// ranked is an entry's number, with its place in an order.
type ranked struct {
	report.Rank
	n int64
}

func (l *lead) ranked(order Order) ranked {
	r := l.byPriority
	switch order {
	case ByStake:
		r.First = l.unit.rank
	case ByArrival:
		r.First, r.Second = l.raised, r.First
	}
	return ranked{r, l.n}
}

// Queue returns up to limit flags of one kind that follow a cursor, and counts all that pass the filter.
func (x *Index) Queue(kind report.Kind, f Filter, after string, limit int) (page Page, total int, err error) {
	start := report.Rank{First: math.Inf(1)}
	if after != "" {
		if _, err := fmt.Sscanf(after, "%g~%g~%x", &start.First, &start.Second, &start.Tie); err != nil {
			return page, 0, &CursorError{after}
		}
	}
	best, total := x.queue.top(kind, f, start, limit+1)
	if len(best) > limit {
		best = best[:limit]
		if limit > 0 {
			page.Next = fmt.Sprintf("%g~%g~%x", best[limit-1].First, best[limit-1].Second, best[limit-1].Tie)
		}
	}
	for _, r := range best {
		e, err := x.numbered(r.n)
		if err != nil {
			return page, 0, err
		}
		if e.Kind == kind && e.Flagged() { // it may have been withdrawn a moment ago
			page.Entries = append(page.Entries, e)
		}
	}
	return page, total, nil
}

// selection is a Filter in the queue's terms. A nil slice, which is indexed by code, lets everything through.
type selection struct {
	market             code
	unit               *unitInQueue
	period             period
	labels             uint8
	buyers, categories []bool
	// bidders has, for the buyers and for the categories, the firms with such a flagged tender.
	bidders [][]bool
}

// selection reports false where the filter names what no flag has.
func (q *queue) selection(kind report.Kind, f Filter) (s selection, possible bool) {
	s = selection{market: q.codes[report.Ref{Kind: report.KindMarket, ID: f.Market}], period: period{f.From, cmp.Or(f.To, math.MaxInt32)}, labels: math.MaxUint8}
	if f.To.Known() {
		s.period.from = max(f.From, 1)
	}
	if f.Verdict != "" {
		s.labels = labelBit(f.Verdict)
	}
	if f.Currency != "" {
		s.unit = q.units[Unit{Currency: f.Currency}]
	}
	choose := func(among traits, text string) []bool {
		if text == "" {
			return nil
		}
		marks := q.marks(among.matching(text), kind)
		if kind == report.KindTender {
			return marks
		}
		s.bidders = append(s.bidders, marks)
		return nil
	}
	s.buyers = choose(q.buyers, f.Buyer)
	s.categories = choose(q.categories, f.Category)
	return s, (s.market != 0 || f.Market == "") && (s.unit != nil || f.Currency == "")
}

// marks is true at the codes of some traits if tenders are being chosen, and otherwise at those of their bidders.
func (q *queue) marks(chosen traits, kind report.Kind) []bool {
	marks := make([]bool, len(q.codes)+1)
	for c, t := range chosen {
		if kind == report.KindTender {
			marks[c] = true
			continue
		}
		for firm, flags := range t.firmFlags {
			marks[firm] = marks[firm] || flags > 0
		}
	}
	return marks
}

func (s *selection) takes(t *filterFields) bool {
	return (s.market == 0 || t.market == s.market) && t.labels&s.labels != 0 && (t.evidence.overlaps(s.period) || t.inGroup.overlaps(s.period)) &&
		(s.buyers == nil || s.buyers[t.buyer]) && (s.categories == nil || s.categories[t.category])
}

func (q *queue) top(kind report.Kind, f Filter, start report.Rank, limit int) (best []ranked, total int) {
	q.mu.RLock()
	defer q.mu.RUnlock()
	want, possible := q.selection(kind, f)
	if !possible {
		return nil, 0
	}
	s := q.byKind[kind]
	floor := report.Rank{First: math.Inf(-1)}
	for i := range s.filterFields {
		l := &s.leads[i]
		if !want.takes(&s.filterFields[i]) || want.unit != nil && l.unit != want.unit || want.bidders != nil && !q.amongAll(l.firms, want.bidders) {
			continue
		}
		total++
		r := l.ranked(f.Order)
		if r.First < floor.First || r.First == floor.First && r.Second < floor.Second || r.Compare(start) <= 0 {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, r.Rank, ranked.Compare)
		best = slices.Insert(best, at, r)
		if len(best) >= limit {
			best = best[:limit]
			floor = best[limit-1].Rank
		}
	}
	return best, total
}

// amongAll reports whether a firm, or two of a group's, are marked in each of the sets.
func (q *queue) amongAll(firms []code, sets [][]bool) bool {
	for _, marks := range sets {
		missing := min(2, len(firms))
		marked := func(id code) bool { return marks[id] }
		for _, firm := range firms {
			if marked(firm) || slices.ContainsFunc(q.aliases[firm], marked) {
				missing--
			}
		}
		if missing > 0 {
			return false
		}
	}
	return true
}
