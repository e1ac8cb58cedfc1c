package chart

import (
	"fmt"
	"html/template"
	"math"

	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

// Interaction draws a firm's bid beside each rival's. Dots that coincide are one larger dot, which also bounds the
// size of the picture. It is empty without a dot.
func Interaction(v *raster.View, title string) template.HTML {
	const side, left, top, steps = 330, 78, 14, 64
	if len(v.Dots) == 0 {
		return ""
	}
	x, y := scale{0, steps, left, left + side}, scale{0, steps, top + side, top}
	c := newCanvas("chart", left+side+28, top+side+52, fmt.Sprintf("%s: its bid beside each of %d rivals' bids", title, len(v.Dots)))
	c.box("stripe", left, y.at(steps/2), side/2, side/2)
	for i, name := range []string{"lowest", "midway", "highest"} {
		at := float64(i * steps / 2)
		c.line("grid", x.at(at), y.from, x.at(at), y.to)
		c.line("grid", x.from, y.at(at), x.to, y.at(at))
		c.text("tick middle", x.at(at), y.from+24, name)
		c.text("tick end", x.from-12, y.at(at)+4, name)
	}
	c.text("middle", left+side/2, y.from+44, "The firm's bid")
	c.add(`<text class="middle" transform="translate(14 %v) rotate(-90)">%s</text>`, y.at(steps/2), "A rival's bid")
	var counts [steps + 1][steps + 1]int
	step := func(place uint8) int { return (int(place)*steps + raster.Highest/2) / raster.Highest }
	for _, d := range v.Dots {
		counts[step(d.Own)][step(d.Rival)]++
	}
	usual := max(1, float64(len(v.Dots))/1000) // so that a busy firm's plot is not all ink
	c.add(`<g class="spots">`)
	for own := range counts {
		for rival, n := range counts[own] {
			if n > 0 {
				c.add(`<circle cx="%v" cy="%v" r="%v"/>`, x.at(float64(own)), y.at(float64(rival)), min(3*math.Cbrt(float64(n)/usual), 9))
			}
		}
	}
	c.add(`</g>`)
	return c.done()
}
