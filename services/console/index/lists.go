package index

import (
	"cmp"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// List is an ordered set of entries. Unless it says otherwise, the latest comes first.
type List int64

func listOf(names ...string) List {
	var hash xxhash.Digest
	hash.Reset()
	for _, name := range names {
		var length [4]byte
		binary.BigEndian.PutUint32(length[:], uint32(len(name)))
		_, _ = hash.Write(length[:]) // a hash never fails
		_, _ = hash.WriteString(name)
	}
	return List(hash.Sum64()) &^ ofTenders
}

// ofTenders is a bit of the lists that most tenders are on. They are kept in runs, and the others in rows, which are quicker to read.
const ofTenders List = 1

// TendersOf lists the tenders of a firm, a buyer or an obstacle.
func TendersOf(r report.Ref) List {
	return listOf("tenders", string(r.Kind), r.Market, r.ID, r.Lot) | ofTenders
}

// VerdictsOn lists every verdict ever given on a tender or a firm, or in a market, whose empty name stands for all.
// A tender's are by rank first, so that the one that holds leads.
func VerdictsOn(r report.Ref) List { return listOf("verdicts", r.Text()) }

// UnlikelyWins lists the unexpected awards of a tender, or to a firm.
func UnlikelyWins(r report.Ref) List { return listOf("unlikely", r.Text()) }

// Ranking lists a market's assessed firms, or its groups, by score.
func Ranking(kind report.Kind, market string) List { return listOf("ranking", string(kind), market) }

// UnassessedFirms lists a market's firms that cannot be assessed, those with the most tenders first.
func UnassessedFirms(market string) List { return listOf("unassessed", market) }

// Notices lists the notices of a market that were answered. The empty name stands for all.
func Notices(market string) List { return listOf("notices", market) }

// AuditSample lists a market's assessable tenders by report.AuditPlace.
func AuditSample(market string) List { return listOf("audit", market) | ofTenders }

// The lists of the whole deployment.
var DeadLetters, Retrainings = listOf("letters"), listOf("retrainings")

// placesPerScore turns a score into a whole place, finely enough that only equal scores tie.
const placesPerScore = 1e12

// placesPerRank is more milliseconds than lie between any two times of RFC 3339.
const placesPerRank = 1 << 50

// placement is an entry's place on a list.
type placement struct {
	list       List
	place, tie int64
}

func (s placement) compare(o placement) int {
	return cmp.Or(cmp.Compare(s.list, o.list), cmp.Compare(s.place, o.place), cmp.Compare(s.tie, o.tie))
}

// placements says where an entry belongs, in order. Ties go by a hash and not by arrival, so a rebuilt index has the same order.
func (e *Entry) placements() (placements []placement) {
	if e.withdrawn() {
		return nil
	}
	if e.Score != nil {
		placements = make([]placement, 0, len(e.Score.Bids)+3)
	}
	on := func(place, tie int64, lists ...List) {
		for _, list := range lists {
			placements = append(placements, placement{list, place, tie})
		}
	}
	tie := e.DateTie()
	on(0, tie, e.identityLists()...)
	switch {
	case e.Score != nil:
		for _, id := range report.FirmsOf(&e.Score.Opening) {
			on(int64(e.Score.Date), tie, TendersOf(report.FirmRef(e.Market, id)))
		}
		for _, r := range e.countedIn()[1:] {
			on(int64(e.Score.Date), tie, TendersOf(r))
		}
		if e.Score.Status != tender.NotAssessable {
			on(report.AuditPlace(e.Key()), 0, AuditSample(e.Market))
		}
	case e.Kind != report.KindTender && e.Profiled() && e.Profile.Status != tender.NotAssessable:
		place := int64(0)
		if !math.IsNaN(e.Profile.Score) {
			place = int64(e.Profile.Score * placesPerScore)
		}
		on(place, tie, Ranking(e.Kind, e.Market))
	case e.Kind == report.KindFirm && e.Profiled() && e.Profile.Firm != nil:
		on(int64(e.Profile.Firm.Tenders), tie, UnassessedFirms(e.Market))
	case e.Recommendation != nil:
		on(int64(e.Recommendation.Date), tie, Notices(e.Market), Notices(""))
	case e.Unlikely != nil:
		on(int64(e.Unlikely.Date), tie, UnlikelyWins(report.TenderRef(e.Unlikely.Key)), UnlikelyWins(report.FirmRef(e.Market, e.Unlikely.WinnerID)))
	case e.Verdict != nil:
		since := e.Verdict.CountsFrom(e.At).UnixMilli()
		on(int64(e.Verdict.Rank())*placesPerRank+since, e.position, VerdictsOn(report.SubjectOf(e.Verdict)))
		on(since, e.position, VerdictsOn(report.MarketRef(e.Market)), VerdictsOn(report.MarketRef("")))
	case e.Link != nil:
		on(e.position, 0, linksIn(e.Market))
		if e.Link.Relation.OfIdentity() {
			on(e.position, 0, identityLinksIn(e.Market))
		}
	case e.Letter != nil:
		on(e.position, 0, DeadLetters)
	case e.Retraining != nil:
		on(e.position, 0, Retrainings)
	}
	slices.SortFunc(placements, placement.compare)
	return slices.Compact(placements)
}

// countedIn names the entries whose counts include this one, its market first.
func (e *Entry) countedIn() []report.Ref {
	if e.Score == nil && e.Recommendation == nil || e.withdrawn() {
		return nil
	}
	refs := []report.Ref{report.MarketRef(e.Market)}
	if s := e.Score; s != nil && s.Buyer != "" {
		refs = append(refs, report.Ref{Kind: report.KindBuyer, Market: e.Market, ID: s.Buyer})
	}
	if s := e.Score; s != nil && s.Status == tender.NotAssessable {
		refs = append(refs, report.ObstacleRef(s))
	}
	return refs
}

// Page is a stretch of a list, of the queue or of a search.
type Page struct {
	Entries []*Entry
	// Next asks for the following page. It is empty on the last.
	Next string
}

// Subjects gives the entries as the views take them.
func (p Page) Subjects() []*report.Entry {
	subjects := make([]*report.Entry, len(p.Entries))
	for i, e := range p.Entries {
		subjects[i] = &e.Entry
	}
	return subjects
}

// CursorError means that a cursor is not one that a Page gave.
type CursorError struct{ Cursor string }

func (e *CursorError) Error() string {
	return fmt.Sprintf("%.40q is not a place in this list", e.Cursor)
}

// Through is the cursor of a list's entries that are dated on a day or before it.
func Through(day tender.Date) string { return place{int64(day), math.MaxInt64, 0}.cursor() }

const cursorFormat = "%d_%d_%d"

func (p place) cursor() string { return fmt.Sprintf(cursorFormat, p.place, p.tie, p.n) }

// List returns up to limit entries that follow a cursor. The empty cursor is the start.
func (x *Index) List(list List, after string, limit int) (Page, error) {
	return x.list(x.readers, []List{list}, after, limit)
}

// The rows of one list are read in their order. Those of several must be sorted, and so are limited before the join.
const (
	rowsOfOne = `lists l CROSS JOIN entries e ON e.n = l.n WHERE l.list = ?1 AND (l.place, l.tie, l.n) < (?2, ?3, ?4)`
	rowsOfAll = `(SELECT DISTINCT place, tie, n FROM lists WHERE list IN (SELECT value FROM json_each(?1)) AND (place, tie, n) < (?2, ?3, ?4)
		ORDER BY place DESC, tie DESC, n DESC LIMIT ?5 + 1) l CROSS JOIN entries e ON e.n = l.n`
)

// list reads some lists as one.
func (x *Index) list(s *statements, lists []List, after string, limit int) (page Page, err error) {
	at := start
	if after != "" {
		if _, err := fmt.Sscanf(after, cursorFormat, &at.place, &at.tie, &at.n); err != nil {
			return page, &CursorError{after}
		}
	}
	if lists[0]&ofTenders != 0 {
		return x.listTenders(lists, at, limit)
	}
	from, which := rowsOfOne, any(int64(lists[0]))
	if len(lists) > 1 {
		numbers, err := json.Marshal(lists)
		if err != nil {
			return page, err
		}
		from, which = rowsOfAll, string(numbers)
	}
	err = s.each(func(rows *sql.Rows) error {
		if len(page.Entries) == limit {
			page.Next = at.cursor()
			return nil
		}
		e, err := x.scan(rows, &at.place, &at.tie, &at.n)
		page.Entries = append(page.Entries, e)
		return err
	}, "SELECT "+entryColumns+", l.place, l.tie, l.n FROM "+from+" ORDER BY l.place DESC, l.tie DESC, l.n DESC LIMIT ?5 + 1",
		which, at.place, at.tie, at.n, limit)
	return page, err
}
