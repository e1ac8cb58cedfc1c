package raster

import (
	"sync"

	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// TypicalTitle is the title for a picture of Typical.
const TypicalTitle = "A typical competitive firm (simulated)"

// Typical is the plot of a simulated firm that competes, to show beside a real one's. The caller must not change it.
func Typical() *View { return typical() }

var typical = sync.OnceValue(func() *View {
	const tenders = 30
	market, err := simulate.New(simulate.Config{Seed: 1, Tenders: 10 * tenders, MeanBids: 6})
	if err != nil {
		panic(err) // the settings are constants
	}
	var (
		view   View
		lineup tender.Lineup
	)
	for t := range market.Tenders() {
		lineup.Set(&t.Opening)
		if len(lineup.Amounts) > 3 && view.Tenders < tenders {
			view.Add(lineup.Amounts, view.Tenders%len(lineup.Amounts))
		}
	}
	return &view
})
