package raster

import (
	"fmt"
	"image/color"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	pictureSide = 360 // points: 480 pixels in a PNG
	titleRunes  = 56  // what fits in that width
)

// WriteSVG writes the plot with its axes, under a title such as the firm's name and the period. The title stays text,
// whatever it holds.
func (v *View) WriteSVG(w io.Writer, title string) error { return v.write(w, title, "svg") }

// WritePNG is like WriteSVG. Its font has Latin, Greek and Cyrillic letters only.
func (v *View) WritePNG(w io.Writer, title string) error { return v.write(w, title, "png") }

func (v *View) write(w io.Writer, title, format string) error {
	p := plot.New()
	p.Title.Text = fmt.Sprintf("%s\ntenders: %d, rivals' bids: %d", oneLine(title), v.Tenders, len(v.Dots))
	p.X.Label.Text, p.Y.Label.Text = "The firm's bid", "A rival's bid"
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min, axis.Max = 0, 1
		axis.Tick.Marker = plot.ConstantTicks{{Value: 0, Label: "lowest"}, {Value: 0.25}, {Value: 0.5, Label: "midway"}, {Value: 0.75}, {Value: 1, Label: "highest"}}
	}
	p.Add(plotter.NewGrid(), v.scatter())
	picture, err := p.WriterTo(pictureSide, pictureSide, format)
	if err != nil {
		return err
	}
	_, err = picture.WriteTo(w)
	return err
}

// scatter draws dots that coincide as one larger mark, which also bounds the size of a picture.
func (v *View) scatter() *plotter.Scatter {
	const steps = 85
	counts := map[int]int{}
	for _, d := range v.Dots {
		counts[int(cell(d.Rival, steps+1)*(steps+1)+cell(d.Own, steps+1))]++
	}
	spots := slices.Sorted(maps.Keys(counts))
	s := &plotter.Scatter{XYs: make(plotter.XYs, len(spots))}
	for i, spot := range spots {
		s.XYs[i] = plotter.XY{X: float64(spot%(steps+1)) / steps, Y: float64(spot/(steps+1)) / steps}
	}
	usual := max(1, len(v.Dots)/1000) // so that a busy firm's plot is not all ink
	s.GlyphStyleFunc = func(i int) draw.GlyphStyle {
		radius := 2.0
		for n := counts[spots[i]] / usual; n > 1 && radius < 6; n /= 2 {
			radius += 0.7
		}
		return draw.GlyphStyle{Shape: draw.CircleGlyph{}, Color: color.NRGBA{R: 0x1f, G: 0x4e, B: 0x8c, A: 0x90}, Radius: vg.Length(radius)}
	}
	return s
}

// oneLine drops what XML cannot hold or would reorder the text, and shortens a long title in the middle.
func oneLine(title string) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, title))
	if len(runes) > titleRunes {
		const tail = 12
		return string(runes[:titleRunes-tail-1]) + "…" + string(runes[len(runes)-tail:])
	}
	return string(runes)
}
