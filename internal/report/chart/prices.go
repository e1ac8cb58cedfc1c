package chart

import (
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/bidscreen/bidscreen/internal/market/overcharge"
	"github.com/bidscreen/bidscreen/internal/score/price"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// MostWins bounds the single tenders that a picture of prices shows. Beyond it there are only the means.
const MostWins = 1000

// Prices draws a group's prices over time beside its market's, on a band from one day to another if those are known.
func Prices(s *overcharge.Series, from, to tender.Date) template.HTML {
	const width, height, left, top, floor = 1100, 300, 64, 12, 266
	wins := s.Wins
	if len(wins) > MostWins {
		wins = nil
	}
	x, y := priceScales(slices.Concat(wins, s.Group, s.Market), from, to)
	x.from, x.to = left, width-24
	y.from, y.to = floor, top
	spell := wording.FigurePercent
	if s.Basis == price.Amount {
		spell = wording.Figure
	}

	c := newCanvas("chart wide", width, height, "The prices at which members won their shared tenders, and those of the market's other tenders, over time")
	if from.Known() {
		const margin = 5 // so that a period of one date shows, and its own dots lie within it
		c.box("band", x.at(float64(from))-margin, top, x.at(float64(to))-x.at(float64(from))+2*margin, floor-top)
	}
	for _, tick := range y.ticks(6) {
		c.line("grid", x.from, y.at(tick), x.to, y.at(tick))
		c.text("tick end", x.from-8, y.at(tick)+4, spell(tick))
	}
	c.dateAxis(x, floor)
	for _, p := range wins {
		c.dot("faint", x.at(float64(p.Date)), y.at(p.Value), 1.8)
	}
	trace := func(whose, lineClass, dotClass string, means []overcharge.Price) {
		for i := 1; i < len(means); i++ {
			c.line(lineClass, x.at(float64(means[i-1].Date)), y.at(means[i-1].Value), x.at(float64(means[i].Date)), y.at(means[i].Value))
		}
		for _, p := range means {
			title := fmt.Sprintf("%s in %s: %s, in %s", whose, periodOf(p.Date, s.ByQuarter), spell(p.Value), wording.Plural(p.Tenders, "tender"))
			c.titled(title, "", func() { c.dot(dotClass, x.at(float64(p.Date)), y.at(p.Value), 4) })
		}
	}
	trace("The market", "dashed", "hollow", s.Market)
	trace("The members", "stem", "solid", s.Group)
	return c.done()
}

// priceScales span some prices and a period, with room around them.
func priceScales(prices []overcharge.Price, from, to tender.Date) (x, y scale) {
	x = scale{low: math.Inf(1), high: math.Inf(-1)}
	y = x
	for _, p := range prices {
		x.low, x.high = min(x.low, float64(p.Date)), max(x.high, float64(p.Date))
		y.low, y.high = min(y.low, p.Value), max(y.high, p.Value)
	}
	if from.Known() {
		x.low, x.high = min(x.low, float64(from)), max(x.high, float64(to))
	}
	const leastDays, leastShare = 45, 0.02
	days := max((x.high-x.low)/40, leastDays)
	room := max((y.high-y.low)/20, y.high*leastShare)
	return scale{low: x.low - days, high: x.high + days}, scale{low: y.low - room, high: y.high + room}
}

// dateAxis marks the start of each year, or of each month where the scale is short, as far as there is room.
func (c *canvas) dateAxis(x scale, floor float64) {
	const shortDays, labelWidth = 2 * 365, 90
	c.line("axis", x.from, floor, x.to, floor)
	months, layout := 12, "2006"
	if x.high-x.low < shortDays {
		months, layout = 1, "2006-01"
	}
	free := x.from
	for month := 0; ; month += months {
		day := tender.NewDate(tender.Date(max(x.low, 1)).Time().Year()+month/12, time.Month(month%12+1), 1)
		at := x.at(float64(day))
		if at > x.to || !day.Known() {
			return
		}
		if at >= free {
			c.line("axis", at, floor, at, floor+5)
			c.text("tick middle", at, floor+24, day.Time().Format(layout))
			free = at + labelWidth
		}
	}
}

func periodOf(day tender.Date, byQuarter bool) string {
	year := strconv.Itoa(day.Time().Year())
	if byQuarter {
		return fmt.Sprintf("quarter %d of %s", (day.Time().Month()+2)/3, year)
	}
	return year
}
