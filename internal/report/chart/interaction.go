package chart

import (
	"fmt"
	"html/template"
	"math"

	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

const (
	// Each axis of an interaction plot has so many steps. Dots on the same step of both are one larger spot, which
	// bounds the size of a picture.
	steps = 64
	// A spot's radius in pixels grows with the cube root of its dots, from that of one dot up to a limit.
	dotRadius, mostRadius = 3, 9
	// A plot with more dots than this draws each smaller, so that a busy firm's is not all ink.
	fullSizeDots = 1000

	ownAxis, rivalAxis = "The firm's bid", "A rival's bid"
)

// placeNames label an axis at its start, middle and end.
var placeNames = [...]string{"lowest", "midway", "highest"}

// spot is a mark of an interaction plot. Its place is in steps.
type spot struct{ own, rival, radius float64 }

func spotsOf(v *raster.View) (spots []spot) {
	var counts [steps + 1][steps + 1]int
	step := func(place uint8) int { return (int(place)*steps + raster.Highest/2) / raster.Highest }
	for _, d := range v.Dots {
		counts[step(d.Own)][step(d.Rival)]++
	}
	usual := max(1, float64(len(v.Dots))/fullSizeDots)
	for own := range counts {
		for rival, n := range counts[own] {
			if n > 0 {
				spots = append(spots, spot{float64(own), float64(rival), min(dotRadius*math.Cbrt(float64(n)/usual), mostRadius)})
			}
		}
	}
	return spots
}

// Interaction draws a firm's bid beside each rival's. It is empty without a dot.
func Interaction(v *raster.View, title string) template.HTML {
	const side, left, top = 330, 78, 14
	if len(v.Dots) == 0 {
		return ""
	}
	x, y := scale{0, steps, left, left + side}, scale{0, steps, top + side, top}
	c := newCanvas("chart", left+side+28, top+side+52, fmt.Sprintf("%s: its bid beside each of %d rivals' bids", title, len(v.Dots)))
	c.box("stripe", left, y.at(steps/2), side/2, side/2)
	for i, name := range placeNames {
		at := float64(i * steps / 2)
		c.line("grid", x.at(at), y.from, x.at(at), y.to)
		c.line("grid", x.from, y.at(at), x.to, y.at(at))
		c.text("tick middle", x.at(at), y.from+24, name)
		c.text("tick end", x.from-12, y.at(at)+4, name)
	}
	c.text("middle", left+side/2, y.from+44, ownAxis)
	c.add(`<text class="middle" transform="translate(14 %v) rotate(-90)">%s</text>`, y.at(steps/2), rivalAxis)
	c.add(`<g class="spots">`)
	for _, s := range spotsOf(v) {
		c.add(`<circle cx="%v" cy="%v" r="%v"/>`, x.at(s.own), y.at(s.rival), s.radius)
	}
	c.add(`</g>`)
	return c.done()
}
