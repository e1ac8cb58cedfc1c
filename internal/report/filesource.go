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
// Files have no verdicts and no unlikely winners, and their earlier revisions have no scores.
type fileSource struct {
	run     *score.Run
	reviews map[string]*market.Review // by market
	entries map[Ref]*Entry
	byKind  map[Ref][]*Entry          // by a Ref that has only a kind and a market
	byFirm  map[Ref][]*Entry          // the tenders, by the id that stands for all of a firm's spellings
	months  map[string]map[int]*Month // by market and number
	census  map[string]Census         // by market, without the lists
	earlier map[Ref][]Revision
}

func newFileSource(run *score.Run) *fileSource {
	return &fileSource{
		run: run, reviews: map[string]*market.Review{}, entries: map[Ref]*Entry{},
		byKind: map[Ref][]*Entry{}, byFirm: map[Ref][]*Entry{}, months: map[string]map[int]*Month{},
		census: map[string]Census{}, earlier: map[Ref][]Revision{},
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

// addReplaced takes a tender's earlier revisions, the earliest first.
func (f *fileSource) addReplaced(scores []tender.Score) {
	for i := len(scores) - 1; i >= max(len(scores)-MostRevisions-1, 0); i-- {
		ref := TenderRef(scores[i].Key)
		f.earlier[ref] = append(f.earlier[ref], RevisionOf(&scores[i], time.Time{}))
	}
}

// countFirm adds a firm to its market's census. Of one that cannot be assessed it keeps what a list shows.
func (f *fileSource) countFirm(p *tender.Profile) {
	census := f.census[p.Market]
	if p.Status == tender.NotAssessable {
		census.Unassessed++
		f.addProfile(&tender.Profile{
			Kind: p.Kind, Market: p.Market, BidderID: p.BidderID, Name: p.Name, Status: p.Status, Firm: &tender.FirmProfile{Tenders: p.Firm.Tenders},
		})
	} else {
		census.Assessed++
	}
	f.census[p.Market] = census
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
	tenders, total := first(f.byFirm[firm.Ref], most, func(e *Entry) bool { return !through.Known() || e.Score.Date <= through }, LatestFirst)
	return tenders, total > most, nil
}

func (f *fileSource) TendersOfSeveral(firms []*Entry, most int) ([]*Entry, bool, error) {
	present := map[*Entry]int{}
	for _, firm := range firms {
		for _, t := range f.byFirm[firm.Ref] {
			present[t]++
		}
	}
	tenders, total := first(slices.Collect(maps.Keys(present)), most, func(t *Entry) bool { return present[t] > 1 }, LatestFirst)
	return tenders, total > most, nil
}

func (f *fileSource) Census(market string, most int) (Census, error) {
	census := f.census[market]
	census.Listed, _ = first(f.all(KindFirm, market), most, func(e *Entry) bool { return e.Profile.Status == tender.NotAssessable }, func(a, b *Entry) int {
		return cmp.Or(cmp.Compare(b.Profile.Firm.Tenders, a.Profile.Firm.Tenders), cmp.Compare(b.DateTie(), a.DateTie()))
	})
	return census, nil
}

// LatestFirst orders tenders by their dates, and then by DateTie.
func LatestFirst(a, b *Entry) int {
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
	var all Tally
	for _, month := range f.months[market] {
		all.add(month.Tally)
	}
	return all, nil
}

func (f *fileSource) Months(market string, most int) ([]*Month, error) {
	months := slices.SortedFunc(maps.Values(f.months[market]), func(a, b *Month) int { return cmp.Compare(b.Number, a.Number) })
	months = slices.DeleteFunc(months, func(m *Month) bool { return m.Number == 0 })
	return months[:min(len(months), most)], nil
}

func (f *fileSource) Superseded(r Ref) ([]Revision, error) { return slices.Clone(f.earlier[r]), nil }

func (*fileSource) Findings(*Entry) (Findings, error) { return Findings{}, nil }

func (f *fileSource) Baseline(market string) *score.Baseline { return f.run.BaselineOf(market) }
