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

// ByPriority is the default, and its ties go by the money at stake.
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
	// A firm has a buyer or a category if it bid in such a tender that is flagged, and a group if two members did.
	Buyer, Category string
	// The period of a firm or a group need only overlap this one. What has no date is in no period.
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
		r.First, r.Second = r.Second, r.First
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
		found, err := x.entries(x.readers, "WHERE n = ?", r.n)
		if err != nil {
			return page, 0, err
		}
		if len(found) > 0 && found[0].Kind == kind && found[0].Flagged() { // it may have been withdrawn a moment ago
			page.Entries = append(page.Entries, found[0])
		}
	}
	return page, total, nil
}

// wanted turns a filter into filterFields. It reports false where the filter names what no flag has.
func (q *queue) wanted(f Filter) (want filterFields, possible bool) {
	want = filterFields{
		market: q.codes[report.Ref{Kind: report.KindMarket, ID: f.Market}], buyer: q.codes[report.Ref{Kind: report.KindBuyer, ID: f.Buyer}],
		category: q.codes[report.Ref{Kind: category, ID: f.Category}], from: f.From, to: cmp.Or(f.To, math.MaxInt32), labels: math.MaxUint8,
	}
	if f.To.Known() {
		want.from = max(want.from, 1)
	}
	if f.Verdict != "" {
		want.labels = labelBit(f.Verdict)
	}
	return want, (want.market != 0 || f.Market == "") && (want.buyer != 0 || f.Buyer == "") && (want.category != 0 || f.Category == "")
}

func (q *queue) top(kind report.Kind, f Filter, start report.Rank, limit int) (best []ranked, total int) {
	q.mu.RLock()
	defer q.mu.RUnlock()
	want, possible := q.wanted(f)
	if !possible {
		return nil, 0
	}
	var through []map[code]int32
	if kind != report.KindTender {
		for _, with := range []code{want.buyer, want.category} {
			if with != 0 {
				through = append(through, q.firmFlags[with])
			}
		}
		want.buyer, want.category = 0, 0
	}
	s := q.byKind[kind]
	floor := math.Inf(-1)
	for i := range s.filterFields {
		t := &s.filterFields[i]
		if want.buyer != 0 && t.buyer != want.buyer || want.market != 0 && t.market != want.market ||
			want.category != 0 && t.category != want.category || t.labels&want.labels == 0 || t.to < want.from || t.from > want.to ||
			through != nil && !q.flaggedIn(s.leads[i].firms, through) {
			continue
		}
		total++
		r := s.leads[i].ranked(f.Order)
		if r.First < floor || r.First > start.First || r.Compare(start) <= 0 {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, r.Rank, ranked.Compare)
		best = slices.Insert(best, at, r)
		if len(best) >= limit {
			best = best[:limit]
			floor = best[limit-1].First
		}
	}
	return best, total
}

// flaggedIn reports whether a firm, or two of a group's, have a flagged tender in each of the counts.
func (q *queue) flaggedIn(firms []code, through []map[code]int32) bool {
	for _, counts := range through {
		missing := min(2, len(firms))
		counted := func(id code) bool { return counts[id] > 0 }
		for _, firm := range firms {
			if counted(firm) || slices.ContainsFunc(q.aliases[firm], counted) {
				missing--
			}
		}
		if missing > 0 {
			return false
		}
	}
	return true
}
