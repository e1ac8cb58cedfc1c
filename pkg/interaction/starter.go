package interaction

import (
	"context"

	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
	"github.com/bidscreen/bidscreen/pkg/simulate"
)

// FitStarter is Train for markets with no labels. It also learns from a simulated market, which shows it ways of
// rigging and numbers of bids that the real ones may lack. With an empty history it learns from that alone.
func (h *History) FitStarter(ctx context.Context, seed uint64) (*Model, error) {
	simulated, err := simulatedMarket()
	if err != nil {
		return nil, err
	}
	markets, leftOut, err := sufficient(h.Markets())
	if err != nil && !h.Empty() {
		return nil, err
	}
	return learn(ctx, starterPairs, append(markets, simulated), Card{Starter: true, LeftOut: leftOut}, seed)
}

func simulatedMarket() (labelled.Market, error) {
	const seed = 0x5eed_c0de // far from the small ones that tests and people choose
	var h History
	for i, bids := range []int{4, 6, 10} {
		for _, rigged := range []bool{false, true} {
			m, err := simulate.New(simulate.Config{Seed: seed + uint64(i), Tenders: 1000, MeanBids: bids, AllRigged: rigged})
			if err != nil {
				return labelled.Market{}, err
			}
			for t := range m.Tenders() {
				h.Add(&t.Opening, t.Label())
			}
		}
	}
	return labelled.Market{Name: "simulated", Tenders: h.kept, Simulated: true}, nil
}
