package chart

import (
	"fmt"
	"image/color"
	"io"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

const (
	pointsPerPixel = 0.75
	pictureSide    = 360 // points: 480 pixels in a PNG
	titleRunes     = 56  // what fits in that width
)

// WriteInteraction writes an interaction plot as a file, under a title such as the firm's name and the period. The
// format is "svg" or "png". The title stays text, whatever it holds. A PNG's font has Latin, Greek and Cyrillic letters only.
func WriteInteraction(w io.Writer, v *raster.View, title, format string) error {
	p := plot.New()
	p.Title.Text = fmt.Sprintf("%s\ntenders: %d, rivals' bids: %d", oneLine(title), v.Tenders, len(v.Dots))
	p.X.Label.Text, p.Y.Label.Text = ownAxis, rivalAxis
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min, axis.Max = 0, 1
		axis.Tick.Marker = plot.ConstantTicks{{Value: 0, Label: placeNames[0]}, {Value: 0.25}, {Value: 0.5, Label: placeNames[1]}, {Value: 0.75}, {Value: 1, Label: placeNames[2]}}
	}
	p.Add(plotter.NewGrid(), scatter(spotsOf(v)))
	picture, err := p.WriterTo(pictureSide, pictureSide, format)
	if err != nil {
		return err
	}
	_, err = picture.WriteTo(w)
	return err
}

func scatter(spots []spot) *plotter.Scatter {
	s := &plotter.Scatter{XYs: make(plotter.XYs, len(spots))}
	for i, spot := range spots {
		s.XYs[i] = plotter.XY{X: spot.own / steps, Y: spot.rival / steps}
	}
	s.GlyphStyleFunc = func(i int) draw.GlyphStyle {
		return draw.GlyphStyle{Shape: draw.CircleGlyph{}, Color: color.NRGBA{R: 0x1f, G: 0x4e, B: 0x8c, A: 0x90}, Radius: vg.Length(spots[i].radius * pointsPerPixel)}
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
