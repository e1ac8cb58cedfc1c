package evaluate

import (
	"bytes"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/bidscreen/bidscreen/internal/wording"
)

const (
	mostBars    = 20
	longestName = 60 // letters of a file's name, each of up to 4 bytes
)

// palette is Okabe and Ito's, which the colour-blind can tell apart.
var palette = []color.RGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {230, 159, 0, 255}, {204, 121, 167, 255}, {86, 180, 233, 255}, {0, 0, 0, 255}}

// chartNames gives each chart a file name of its own, made of letters, digits and hyphens. The zero value is ready.
type chartNames struct{ taken []string }

// next names a chart.
func (n *chartNames) next(section *Section, chart Chart) string {
	kind := "roc"
	if len(chart.Bars) > 0 {
		kind = ""
	}
	text := strings.Join([]string{kind, section.Part, section.Market, strings.TrimPrefix(chart.Subject, "sample ")}, " ")
	words := strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(text, "+", "plus")), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	stem := fmt.Sprintf("%.*s", longestName, strings.Join(words, "-"))
	name := stem
	for i := 2; slices.Contains(n.taken, name); i++ {
		name = fmt.Sprintf("%s-%d", stem, i)
	}
	n.taken = append(n.taken, name)
	return name + ".png"
}

// chartPNG draws one of a section's charts.
func chartPNG(section *Section, chart Chart) ([]byte, error) {
	p := plot.New()
	p.Title.Text = wording.Printable(section.Title) + "\n" + wording.Printable(section.Market+", "+chart.Subject)
	p.Title.Padding = 6
	add := addCurves
	if len(chart.Bars) > 0 {
		add = addBars
	}
	if err := add(p, chart); err != nil {
		return nil, fmt.Errorf("plotting %s: %w", chart.Subject, err)
	}
	const side, margin = 6.5 * vg.Inch, 10
	canvas := vgimg.NewWith(vgimg.UseWH(side, side), vgimg.UseDPI(130))
	p.Draw(draw.Crop(draw.New(canvas), margin, -margin, margin, -margin))
	var file bytes.Buffer
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(&file)
	return file.Bytes(), err
}

func addCurves(p *plot.Plot, chart Chart) error {
	p.X.Label.Text, p.Y.Label.Text = "Competitive tenders flagged, %", "Collusive tenders caught, %"
	var ticks plot.ConstantTicks
	for at := 0; at <= 100; at += 10 {
		ticks = append(ticks, plot.Tick{Value: float64(at), Label: fmt.Sprint(at)})
	}
	p.X.Tick.Marker, p.Y.Tick.Marker = ticks, ticks
	p.Legend.XOffs, p.Legend.YOffs, p.Legend.Padding = -8, 8, 4
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{230}, color.Gray{230}
	chance := plotter.NewFunction(func(x float64) float64 { return x })
	chance.Color, chance.Dashes = color.Gray{130}, []vg.Length{3, 3}
	p.Add(grid, chance)
	for i, curve := range chart.Curves {
		points := plotter.XYs{{}}
		for step, caught := range curve.Caught {
			points = append(points, plotter.XY{X: 100 * float64(step) / float64(len(curve.Caught)-1), Y: 100 * caught})
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return err
		}
		line.Color, line.Width = palette[i%len(palette)], 1.6
		if round := vg.Length(i / len(palette)); round > 0 {
			line.Dashes = []vg.Length{6 / round, 2}
		}
		p.Add(line)
		p.Legend.Add(fmt.Sprintf("%s, AUC %.3f", curve.Name, curve.AUC), line)
	}
	p.Legend.Add("chance", chance)
	return nil
}

func addBars(p *plot.Plot, chart Chart) error {
	var names []string
	var shares plotter.Values
	for _, bar := range slices.Backward(chart.Bars[:min(len(chart.Bars), mostBars)]) {
		names = append(names, bar.Name)
		shares = append(shares, 100*bar.Share)
	}
	bars, err := plotter.NewBarChart(shares, 12)
	if err != nil {
		return err
	}
	bars.Horizontal, bars.Color, bars.LineStyle.Width = true, palette[0], 0
	p.X.Label.Text = "Share of the fall in Gini impurity, %"
	p.Add(bars)
	p.NominalY(names...)
	return nil
}
