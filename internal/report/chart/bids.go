package chart

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// priceMark is one of the buyer's own prices, by how far it is above the lowest bid.
type priceMark struct {
	name  string
	above float64
}

// priceMarks draws a line for each. Labels that would overlap stand side by side, in the order of their lines.
func (c *canvas) priceMarks(marks []priceMark, x scale, axis float64) {
	const labelWidth = 60
	slices.SortStableFunc(marks, func(a, b priceMark) int { return cmp.Compare(a.above, b.above) })
	label := math.Inf(-1)
	for i, m := range marks {
		at := x.at(m.above)
		label = min(max(at, label+labelWidth), x.at(x.high)-float64(len(marks)-1-i)*labelWidth)
		c.line("dashed", at, 20, at, axis)
		c.text("note middle", label, 14, m.name)
	}
}

// Bid is one to draw. Marked is true where it is in the subgroup.
type Bid struct {
	Bidder string
	Amount float64
	Place  int
	Marked bool
}

// Bids draws a tender's bids, which must ascend, on a line by how far each is above the lowest. The subgroup's are
// diamonds, and bids that would overlap are stacked. It is empty without two bids to draw.
func Bids(o *tender.Opening, drawn []Bid) template.HTML {
	const width, mostRows, farthest = 960, 12, 100
	if len(drawn) < 2 {
		return ""
	}
	above := func(amount float64) float64 { return min(amount/drawn[0].Amount-1, farthest) }
	// A scale of at least 10% keeps bids that are close looking close.
	x := scale{0, max(above(drawn[len(drawn)-1].Amount), 0.1), 48, width - 48}
	marks := []priceMark{{"floor", above(o.Floor)}, {"estimate", above(o.Estimate)}, {"ceiling", above(o.Ceiling)}}
	marks = slices.DeleteFunc(marks, func(m priceMark) bool { return !(m.above > max(-x.high, -1) && m.above < 2*x.high) })
	for _, m := range marks {
		x.low, x.high = min(x.low, m.above), max(x.high, m.above)
	}
	radius := 11.0
	if len(drawn) > 24 {
		radius = 5
	}
	pitch := 2*radius + 4
	rows := make([]int, len(drawn))
	var ends []float64 // where each row's last bid is
	marked := 0
	for n, b := range drawn {
		if b.Marked {
			marked++
		}
		at := x.at(above(b.Amount))
		row := slices.IndexFunc(ends, func(end float64) bool { return at-end >= pitch })
		if row < 0 && len(ends) < mostRows {
			row = len(ends)
			ends = append(ends, 0)
		} else if row < 0 {
			row = n % mostRows
		}
		rows[n] = row
		ends[row] = at
	}

	axis := 44 + float64(len(ends))*pitch
	c := newCanvas("chart wide", width, axis+46, fmt.Sprintf("%d bids on a line, of which %d are marked as a subgroup", len(drawn), marked))
	for _, tick := range x.ticks(9) {
		c.line("grid", x.at(tick), 28, x.at(tick), axis+5)
		label := wording.FigurePercent(tick)
		if tick == 0 {
			label = "lowest"
		} else if tick > 0 {
			label = "+" + label
		}
		c.text("tick middle", x.at(tick), axis+20, label)
	}
	c.line("axis", 16, axis, width-16, axis)
	c.text("note middle", width/2, axis+40, "distance from the lowest bid, "+wording.Amount(drawn[0].Amount, o.Currency))
	c.priceMarks(marks, x, axis)
	for n, b := range drawn {
		at, y := x.at(above(b.Amount)), axis-4-pitch/2-float64(rows[n])*pitch
		class := "number middle"
		c.titled(wording.Firm(b.Bidder)+" "+wording.Amount(b.Amount, o.Currency), "", func() {
			if b.Marked {
				c.diamond("marked", at, y, math.Round(radius*1.2))
				class += " reversed"
			} else {
				c.dot("hollow", at, y, radius-1)
			}
			if radius > 5 {
				c.text(class, at, y+4, strconv.Itoa(b.Place))
			}
		})
	}
	return c.done()
}
