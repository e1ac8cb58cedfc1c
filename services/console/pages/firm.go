package pages

import (
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/bidscreen/bidscreen/internal/report/chart"
	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/services/console/index"
)

// A firm's page plots its latest tenders, and lists the latest of those.
const plottedTenders, listedTenders = 150, 12

// Firm is the page of a firm.
type Firm struct {
	*index.Entry
	Findings
	Groups []*index.Entry
	Latest Tenders
	// Year is that of the plot, or 0 for all.
	Year int
	// Plot is of the firm's own bids. Cut is true where it leaves earlier tenders out.
	Plot Plot
	Cut  bool
}

// Plot is an interaction plot. Its picture is empty where no tender gives a dot.
type Plot struct {
	Title   string
	Tenders int
	Picture template.HTML
}

func plotOf(v *raster.View, title string) Plot {
	return Plot{title, v.Tenders, chart.Interaction(v, title)}
}

// Tenders is a table of tenders.
type Tenders struct {
	Entries []*index.Entry
	// Bidder is the firm whose own bids are shown, if any.
	Bidder string
}

// Own is a firm's lowest bid in a tender.
func (t Tenders) Own(e *index.Entry) Bid {
	bids := (&Tender{Entry: e}).Bids()
	return bids[max(0, slices.IndexFunc(bids, func(b Bid) bool { return b.BidderID == t.Bidder || slices.Contains(b.Members, t.Bidder) }))]
}

// Firm gathers a firm's page, with the plot of one year or, for 0, of its latest tenders.
func (r *Reader) Firm(e *index.Entry, year int) (*Firm, error) {
	page, err := r.Index.List(index.TendersOf(e.Ref), "", plottedTenders)
	if err != nil {
		return nil, err
	}
	f := &Firm{Entry: e, Year: year, Latest: Tenders{page.Entries[:min(len(page.Entries), listedTenders)], e.ID}}
	title := Name(e)
	if year != 0 {
		if page, err = r.Index.List(index.TendersOf(e.Ref), index.Through(tender.NewDate(year, time.December, 31)), plottedTenders); err != nil {
			return nil, err
		}
		if earlier := slices.IndexFunc(page.Entries, func(t *index.Entry) bool { return t.Score.Date < tender.NewDate(year, time.January, 1) }); earlier >= 0 {
			page = index.Page{Entries: page.Entries[:earlier]}
		}
		title += ", " + strconv.Itoa(year)
	}
	var view raster.View
	var field tender.Lineup
	for _, t := range page.Entries {
		field.Set(&t.Score.Opening)
		view.AddFirm(&field, e.ID)
	}
	f.Plot, f.Cut = plotOf(&view, title), page.Next != ""
	if e.Profiled() && e.Profile.Firm != nil {
		for _, id := range e.Profile.Firm.Groups {
			group, err := r.Index.Get(index.Ref{Kind: index.Group, Market: e.Market, ID: id})
			if err != nil {
				return nil, err
			}
			if group.Profiled() {
				f.Groups = append(f.Groups, group)
			}
		}
	}
	f.Findings, err = r.Findings(e.Ref)
	return f, err
}

var typical = sync.OnceValue(func() Plot { return plotOf(raster.Typical(), raster.TypicalTitle) })

// Typical is the plot of a simulated firm that competes.
func (*Firm) Typical() Plot { return typical() }

// History draws the firm's score by year. It is empty where no year has one.
func (f *Firm) History() template.HTML {
	s := chart.Series{Description: "The firm's score in each year", Width: 560, Top: 1, Format: chart.Figure}
	scored, last := false, 0
	for _, p := range f.Profile.Firm.Periods {
		if p.Year == 0 {
			continue
		}
		if last != 0 { // years with no tender leave a gap
			s.Points = append(s.Points, slices.Repeat([]chart.Point{{Value: math.NaN()}}, min(max(p.Year-last-1, 0), 10))...)
		}
		s.Points = append(s.Points, chart.Point{Label: strconv.Itoa(p.Year), Value: p.Score, Title: fmt.Sprintf("%d: %.3f", p.Year, p.Score)})
		scored, last = scored || !math.IsNaN(p.Score), p.Year
	}
	if !scored {
		return ""
	}
	return s.Line()
}
