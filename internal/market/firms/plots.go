package firms

import (
	"context"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

// Plots holds the CNN's score of each firm's plot in each year of one market. The zero value is ready.
type Plots struct {
	model  string
	scores [][]plot // by firm, then in the order of its years
}

type plot struct {
	digest uint64
	score  float64 // NaN with too few tenders
}

// Update brings the scores up to date, asking the CNN only about plots that have changed. Tenders with no score of their
// own are left out, since the CNN knows only the kind of auction that the other models do. It fails only where ctx ends.
func (p *Plots) Update(ctx context.Context, m *history.Market, cnn *interaction.Model) error {
	if p.model != cnn.ID() {
		*p = Plots{model: cnn.ID()}
	}
	p.scores = append(p.scores, make([][]plot, m.Numbers()-len(p.scores))...)
	return m.EachFirm(ctx, func() func(uint32) {
		var view raster.View
		var dots []byte
		return func(firm uint32) {
			var plots []plot
			for _, bids := range m.Years(firm) {
				view.Reset()
				for _, b := range bids {
					if t, _ := m.Open(b); t.LowestPrice && !math.IsNaN(t.Score) {
						Plot(m, &view, b)
					}
				}
				dots = dots[:0]
				for _, d := range view.Dots {
					dots = append(dots, d.Own, d.Rival, byte(d.Rivals), byte(d.Rivals>>8))
				}
				plots = append(plots, judge(cnn, &view, xxhash.Sum64(dots), p.scores[firm]))
			}
			p.scores[firm] = plots
		}
	})
}

func judge(cnn *interaction.Model, view *raster.View, digest uint64, known []plot) plot {
	for _, p := range known {
		if p.digest == digest {
			return p
		}
	}
	if score, ok := cnn.Score(view); ok {
		return plot{digest, score}
	}
	return plot{digest, math.NaN()}
}

// Plot adds some of a firm's bids to its interaction plot.
func Plot(m *history.Market, view *raster.View, bids ...history.Bid) {
	for _, b := range bids {
		t, seat := m.Open(b)
		view.Add(m.Amounts(t), int(seat.Own), m.Allies(seat)...)
	}
}
