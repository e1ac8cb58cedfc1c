package index

import (
	"database/sql"
	"maps"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/report"
)

// Census counts a market's firms, and lists some of those that cannot be assessed.
func (x *Index) Census(market string, most int) (c report.Census, err error) {
	err = x.readers.each(func(rows *sql.Rows) error { return rows.Scan(&c.Assessed, &c.Unassessed) },
		"SELECT (SELECT count(*) FROM lists WHERE list = ?), (SELECT count(*) FROM lists WHERE list = ?)",
		int64(Ranking(report.KindFirm, market)), int64(UnassessedFirms(market)))
	if err != nil || most == 0 {
		return c, err
	}
	page, err := x.List(UnassessedFirms(market), "", most)
	c.Listed = page.Subjects()
	return c, err
}

// TendersOfSeveral returns the latest tenders in which two of some firms or more have a part, and reports whether there are
// more. It decodes no others.
func (x *Index) TendersOfSeveral(firms []*report.Entry, most int) (tenders []*report.Entry, more bool, err error) {
	present := map[place]int{}
	for _, firm := range firms {
		var lists []List
		for _, id := range firm.IDs() {
			lists = append(lists, TendersOf(report.FirmRef(firm.Market, id)))
		}
		places, err := x.placesInRuns(lists, start, math.MaxInt)
		if err != nil {
			return nil, false, err
		}
		for _, p := range places {
			present[p]++
		}
	}
	maps.DeleteFunc(present, func(_ place, firms int) bool { return firms < 2 })
	places := slices.SortedFunc(maps.Keys(present), place.compare)
	for _, p := range places[:min(len(places), most)] {
		e, err := x.numbered(p.n)
		if err != nil {
			return nil, false, err
		}
		if e.Score != nil {
			tenders = append(tenders, &e.Entry)
		}
	}
	return tenders, len(places) > most, nil
}
