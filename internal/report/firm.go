package report

import (
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/firms"
	"github.com/bidscreen/bidscreen/internal/report/chart"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// A firm's view plots its latest tenders, and lists the latest of those.
const plottedTenders, listedTenders = 150, 12

// Firm is the view of a firm.
type Firm struct {
	*Entry
	Findings
	Groups []*Entry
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

// ViewFirm reads a firm's view, with the plot of one year or, for 0, of its latest tenders.
func ViewFirm(from Source, e *Entry, year int) (*Firm, error) {
	tenders, more, err := from.TendersOf(e, 0, plottedTenders)
	if err != nil {
		return nil, err
	}
	f := &Firm{Entry: e, Year: year, Latest: Tenders{tenders[:min(len(tenders), listedTenders)], e.IDs()}}
	title := e.Name()
	if year != 0 {
		if tenders, more, err = tendersOfYear(from, e, year); err != nil {
			return nil, err
		}
		title += ", " + strconv.Itoa(year)
	}
	var view raster.View
	var lineup tender.Lineup
	ids := idsOf(e.IDs())
	for _, t := range tenders {
		lineup.Set(ids.rename(t.Score.Opening))
		view.AddFirm(&lineup, e.ID)
	}
	f.Plot = plotOf(&view, title)
	f.Cut = more
	if e.Profiled() && e.Profile.Firm != nil {
		for _, id := range e.Profile.Firm.Groups {
			group, err := from.Entry(GroupRef(e.Market, id))
			if err != nil {
				return nil, err
			}
			if group.Profiled() && group.Profile.Group != nil {
				f.Groups = append(f.Groups, group)
			}
		}
	}
	f.Findings, err = from.Findings(e)
	return f, err
}

func tendersOfYear(from Source, firm *Entry, year int) (tenders []*Entry, more bool, err error) {
	tenders, more, err = from.TendersOf(firm, tender.NewDate(year, time.December, 31), plottedTenders)
	start := tender.NewDate(year, time.January, 1)
	if earlier := slices.IndexFunc(tenders, func(t *Entry) bool { return t.Score.Date < start }); earlier >= 0 {
		return tenders[:earlier], false, err
	}
	return tenders, more, err
}

// Company is the rival that the firm meets furthest beyond chance. It is nil where none is beyond chance.
func (f *Firm) Company() *tender.CoBidder {
	rivals := f.Profile.Firm.CoBidders
	if len(rivals) == 0 {
		return nil
	}
	if closest := firms.Closest(rivals); rivals[closest].Chance <= chance.Level {
		return &rivals[closest]
	}
	return nil
}

// PartIn is the firm's own record in one of its groups.
func (f *Firm) PartIn(group *Entry) *tender.Member {
	members := group.Profile.Group.Firms
	if i := slices.IndexFunc(members, func(m tender.Member) bool { return m.BidderID == f.ID }); i >= 0 {
		return &members[i]
	}
	return nil
}

var typical = sync.OnceValue(func() Plot { return plotOf(raster.Typical(), raster.TypicalTitle) })

// Typical is the plot of a simulated firm that competes.
func (*Firm) Typical() Plot { return typical() }

// History draws the firm's score by year. It is empty where no year has one.
func (f *Firm) History() template.HTML {
	s := chart.Series{Description: "The firm's score in each year", Width: 560, Top: 1, Format: wording.Figure}
	const longestGap = 10 // years, so that a stray date does not squeeze the rest
	scored := false
	last := 0
	for _, p := range f.Profile.Firm.Periods {
		if p.Year == 0 {
			continue
		}
		if last != 0 { // years with no tender leave a gap
			s.Points = append(s.Points, slices.Repeat([]chart.Point{{Value: math.NaN()}}, min(max(p.Year-last-1, 0), longestGap))...)
		}
		s.Points = append(s.Points, chart.Point{Label: strconv.Itoa(p.Year), Value: p.Score, Title: fmt.Sprintf("%d: %.3f", p.Year, p.Score)})
		scored = scored || !math.IsNaN(p.Score)
		last = p.Year
	}
	if !scored {
		return ""
	}
	return s.Line()
}
