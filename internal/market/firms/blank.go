package firms

import (
	"math"

	"github.com/bidscreen/bidscreen/internal/market/history"
)

// BlankPlots stands in where no CNN is asked. No plot has a score.
func BlankPlots(m *history.Market) *Plots {
	p := &Plots{scores: make([][]plot, m.Numbers())}
	for _, firm := range m.Firms {
		for range m.Years(firm) {
			p.scores[firm] = append(p.scores[firm], plot{score: math.NaN()})
		}
	}
	return p
}
