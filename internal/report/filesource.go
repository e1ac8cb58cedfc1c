package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// fileSource is the Source of a Study. It holds the little that a case can show, so each question is a plain scan.
// Files have no verdicts, no unlikely winners and no earlier scores.
type fileSource struct {
	run     *score.Run
	reviews map[string]*market.Review // by market
	entries map[Ref]*Entry
	byKind  map[Ref][]*Entry          // by a Ref that has only a kind and a market
	byFirm  map[Ref][]*Entry          // the tenders, by the id that stands for all of a firm's spellings
	months  map[string]map[int]*Month // by market and number
}

func newFileSource(run *score.Run) *fileSource {
	return &fileSource{
		run: run, reviews: map[string]*market.Review{}, entries: map[Ref]*Entry{},
		byKind: map[Ref][]*Entry{}, byFirm: map[Ref][]*Entry{}, months: map[string]map[int]*Month{},
	}
}

// add returns an entry, which it makes if there is none.
func (f *fileSource) add(r Ref) *Entry {
	e := f.entries[r]
	if e == nil {
		e = &Entry{Ref: r}
		f.entries[r] = e
		kind := Ref{Kind: r.Kind, Market: r.Market}
		f.byKind[kind] = append(f.byKind[kind], e)
	}
	return e
}

func (f *fileSource) addProfile(p *tender.Profile) { f.add(ProfileRef(p)).Profile = p }

// addTender keeps a copy of a score.
func (f *fileSource) addTender(s *tender.Score, at time.Time) {
	e := f.add(TenderRef(s.Key))
	e.At = at
	e.Score = new(*s)
	e.Score.Bids = slices.Clone(s.Bids)
	for _, id := range FirmsOf(&s.Opening) {
		firm := f.resolve(FirmRef(s.Market, id))
		if tenders := f.byFirm[firm]; len(tenders) == 0 || tenders[len(tenders)-1] != e {
			f.byFirm[firm] = append(tenders, e)
		}
	}
}

// resolve gives a firm the id that stands for all its spellings.
func (f *fileSource) resolve(r Ref) Ref {
	if review := f.reviews[r.Market]; review != nil && r.Kind == KindFirm {
		r.ID = review.FirmID(r.ID)
	}
	return r
}

// has reports whether there is anything to make a case of.
func (f *fileSource) has(r Ref) bool {
	r = f.resolve(r)
	return f.entries[r] != nil || len(f.byFirm[r]) > 0
}

// count adds a tender to its market's figures, and keeps nothing else of it.
func (f *fileSource) count(s *tender.Score) {
	f.add(MarketRef(s.Market)).Count++
	if s.Status == tender.NotAssessable {
		f.add(ObstacleRef(s)).Count++
	}
	months := f.months[s.Market]
	if months == nil {
		months = map[int]*Month{}
		f.months[s.Market] = months
	}
	number := MonthNumber(s.Date)
	if months[number] == nil {
		months[number] = &Month{Number: number}
	}
	months[number].Count(s, 1)
}

func (f *fileSource) all(kind Kind, market string) []*Entry {
	return f.byKind[Ref{Kind: kind, Market: market}]
}

// first returns the first of the entries that pass a test, in an order, and counts all that pass.
func first(entries []*Entry, most int, test func(*Entry) bool, order func(a, b *Entry) int) (found []*Entry, total int) {
	for _, e := range entries {
		if test(e) {
			found = append(found, e)
		}
	}
	slices.SortFunc(found, order)
	return found[:min(len(found), most)], len(found)
}

func (f *fileSource) Entry(r Ref) (*Entry, error) {
	r = f.resolve(r)
	return cmp.Or(f.entries[r], &Entry{Ref: r}), nil
}

func (f *fileSource) TendersOf(firm *Entry, through tender.Date, most int) ([]*Entry, bool, error) {
	tenders, total := first(f.byFirm[firm.Ref], most, func(e *Entry) bool { return !through.Known() || e.Score.Date <= through }, latestFirst)
	return tenders, total > most, nil
}

func latestFirst(a, b *Entry) int {
	if a.Score.Date != b.Score.Date {
		return cmp.Compare(b.Score.Date, a.Score.Date)
	}
	return cmp.Compare(b.DateTie(), a.DateTie())
}

func (f *fileSource) Flags(kind Kind, market string, most int) ([]*Entry, int, error) {
	flags, total := first(f.all(kind, market), most, (*Entry).Flagged, func(a, b *Entry) int { return a.Rank().Compare(b.Rank()) })
	return flags, total, nil
}

func (f *fileSource) Obstacles(market string, most int) ([]*Entry, error) {
	obstacles, _ := first(f.all(KindObstacle, market), most, func(*Entry) bool { return true }, func(a, b *Entry) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.ID, b.ID))
	})
	return obstacles, nil
}

func (f *fileSource) Total(market string) (Tally, error) {
	var all Month
	for _, month := range f.months[market] {
		all.Add(month)
	}
	return all.Tally, nil
}

func (f *fileSource) Months(market string, most int) ([]*Month, error) {
	months := slices.SortedFunc(maps.Values(f.months[market]), func(a, b *Month) int { return cmp.Compare(b.Number, a.Number) })
	months = slices.DeleteFunc(months, func(m *Month) bool { return m.Number == 0 })
	return months[:min(len(months), most)], nil
}

func (*fileSource) Superseded(Ref) ([]Revision, error) { return nil, nil }

func (*fileSource) Findings(*Entry) (Findings, error) { return Findings{}, nil }

func (f *fileSource) Baseline(market string) *score.Baseline { return f.run.BaselineOf(market) }
