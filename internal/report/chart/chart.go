// Package chart draws the views' pictures as inline SVG, and the interaction plot also as a file.
//
// A picture has classes and no styles of its own, so it passes a strict Content-Security-Policy and follows the
// page's sheet. Whatever a colour says, a shape or a word says too. Names in a picture stay text.
package chart

import (
	"fmt"
	"html/template"
	"math"
	"strings"

	"github.com/bidscreen/bidscreen/internal/wording"
)

// canvas is an SVG element being written.
type canvas struct{ b strings.Builder }

func newCanvas(class string, width, height float64, description string) *canvas {
	c := &canvas{}
	c.add(`<svg class="%s" viewBox="0 0 %v %v" width="%v" height="%v" role="img" aria-label="%s">`, class, width, height, width, height, description)
	return c
}

// add is the only writer of markup. It escapes every text that it is given, and rounds every coordinate.
func (c *canvas) add(format string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			args[i] = template.HTMLEscapeString(wording.Printable(arg))
		case float64:
			args[i] = math.Round(arg*10) / 10
		}
	}
	fmt.Fprintf(&c.b, format, args...)
}

func (c *canvas) line(class string, x1, y1, x2, y2 float64) {
	c.add(`<path class="%s" d="M%v %vL%v %v"/>`, class, x1, y1, x2, y2)
}

func (c *canvas) text(class string, x, y float64, text string) {
	c.add(`<text class="%s" x="%v" y="%v">%s</text>`, class, x, y, text)
}

func (c *canvas) box(class string, x, y, width, height float64) {
	c.add(`<rect class="%s" x="%v" y="%v" width="%v" height="%v"/>`, class, x, y, width, height)
}

func (c *canvas) dot(class string, x, y, radius float64) {
	c.add(`<circle class="%s" cx="%v" cy="%v" r="%v"/>`, class, x, y, radius)
}

func (c *canvas) diamond(class string, x, y, r float64) {
	c.add(`<path class="%s" d="M%v %vl%v %vl%v %vl%v %vz"/>`, class, x, y-r, r, r, -r, r, -r, -r)
}

// titled gives what draw draws a tooltip, and a link if there is one. The link is out of the tab order, as the table
// beside each picture has the same one.
func (c *canvas) titled(title, link string, draw func()) {
	if link != "" {
		c.add(`<a href="%s" tabindex="-1">`, link)
		defer c.add(`</a>`)
	}
	c.add(`<g><title>%s</title>`, title)
	draw()
	c.add(`</g>`)
}

func (c *canvas) done() template.HTML { return template.HTML(c.b.String() + "</svg>") }

// scale maps a range of values to a range of coordinates.
type scale struct{ low, high, from, to float64 }

func (s scale) at(x float64) float64 { return s.from + (x-s.low)/(s.high-s.low)*(s.to-s.from) }

// ticks gives round values within the scale, at most about so many.
func (s scale) ticks(most float64) (ticks []float64) {
	rough := (s.high - s.low) / most
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	for i := math.Ceil(s.low / step); i*step <= s.high+step/1e6; i++ {
		ticks = append(ticks, i*step+0) // adding 0 turns -0 into 0
	}
	return ticks
}

// Meter is a small bar for a value from 0 to 1.
func Meter(value float64) template.HTML {
	if math.IsNaN(value) {
		return ""
	}
	c := newCanvas("meter", 44, 6, "")
	c.box("track", 0, 0, 44, 6)
	c.box("fill", 0, 0, 44*min(max(value, 0), 1), 6)
	return template.HTML(strings.Replace(string(c.done()), `role="img" aria-label=""`, `aria-hidden="true"`, 1))
}

// Ratio is a small bar that runs left or right from a market's median, up to an eighth of it or eight times it.
func Ratio(value, median float64) template.HTML {
	if !(value >= 0 && median > 0) {
		return ""
	}
	x := scale{-3, 3, 6, 126}
	end := x.at(min(max(math.Log2(value/median), -3), 3))
	c := newCanvas("ratio", 132, 14, wording.Figure(value/median)+" times the market's median")
	c.line("grid", x.from, 7, x.to, 7)
	c.line("stem", x.at(0), 7, end, 7)
	c.line("axis", x.at(0), 0, x.at(0), 14)
	c.dot("solid", end, 7, 4)
	return c.done()
}
