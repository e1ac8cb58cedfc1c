package chart

import (
	"html/template"
	"math"
)

// Point is one period of a series. Its Value is NaN where there is nothing to show.
type Point struct {
	// Label is written under the axis, where there is room. It may be empty.
	Label string
	// Title is the tooltip.
	Title string
	Value float64
	// Low and High bound a band around the line, unless both are 0.
	Low, High float64
}

// Series is a figure over consecutive periods.
type Series struct {
	Description string
	Points      []Point
	Width       float64
	// Top is the least height of the scale, which starts at 0.
	Top    float64
	Format func(float64) string
	// Rule is the height of a dashed line, if it is above 0.
	Rule float64
}

const seriesHeight, seriesLeft, seriesFloor = 220, 52, 192

// frame draws the axes, and returns the scales.
func (s *Series) frame() (c *canvas, x, y scale) {
	top := s.Top
	for _, p := range s.Points {
		if !math.IsNaN(p.Value) {
			top = max(top, p.Value, p.High)
		}
	}
	x, y = scale{-0.5, float64(len(s.Points)) - 0.5, seriesLeft, s.Width - 20}, scale{0, top, seriesFloor, 14}
	class := "chart"
	if s.Width > 600 {
		class = "chart wide"
	}
	c = newCanvas(class, s.Width, seriesHeight, s.Description)
	for _, tick := range y.ticks(5) {
		c.line("grid", x.from, y.at(tick), x.to, y.at(tick))
		c.text("tick end", x.from-8, y.at(tick)+4, s.Format(tick))
	}
	c.line("axis", x.from, seriesFloor, x.to, seriesFloor)
	free := 0.0
	for i, p := range s.Points {
		if at := x.at(float64(i)); p.Label != "" && at >= free {
			c.line("axis", at, seriesFloor, at, seriesFloor+5)
			c.text("tick middle", at, seriesFloor+20, p.Label)
			free = at + 14 + 7*float64(len(p.Label))
		}
	}
	return c, x, y
}

func (s *Series) finish(c *canvas, x, y scale) template.HTML {
	if s.Rule > 0 {
		c.line("dashed", x.from, y.at(s.Rule), x.to, y.at(s.Rule))
	}
	return c.done()
}

// Line draws the series as a line, which breaks where a period has no value.
func (s *Series) Line() template.HTML {
	c, x, y := s.frame()
	step := x.at(1) - x.at(0)
	for i, p := range s.Points {
		if p.High > 0 {
			c.box("band", x.at(float64(i))-step*0.4, y.at(p.High), step*0.8, y.at(p.Low)-y.at(p.High))
		}
	}
	for i, p := range s.Points {
		if math.IsNaN(p.Value) {
			continue
		}
		at := x.at(float64(i))
		if i > 0 && !math.IsNaN(s.Points[i-1].Value) {
			c.line("stem", at-step, y.at(s.Points[i-1].Value), at, y.at(p.Value))
		}
		c.titled(p.Title, "", func() { c.dot("solid", at, y.at(p.Value), min(4.5, step/3)) })
	}
	return s.finish(c, x, y)
}

// Bars draws the series as bars.
func (s *Series) Bars() template.HTML {
	c, x, y := s.frame()
	width := min((x.at(1)-x.at(0))*0.8, 56)
	for i, p := range s.Points {
		if !math.IsNaN(p.Value) {
			height := max(seriesFloor-y.at(p.Value), 1.5)
			c.titled(p.Title, "", func() { c.box("marked", x.at(float64(i))-width/2, seriesFloor-height, width, height) })
		}
	}
	return s.finish(c, x, y)
}
