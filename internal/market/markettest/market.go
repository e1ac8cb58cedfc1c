package markettest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Honest returns a tender a day for so many days, in each of which three of sixty firms bid at random.
func Honest(days int) (scores []*tender.Score) {
	random := rand.New(rand.NewPCG(1, 0))
	for day := range days {
		var bids strings.Builder
		for _, firm := range random.Perm(60)[:3] {
			fmt.Fprintf(&bids, "honest-%d=%f ", firm, 100+30*random.Float64())
		}
		scores = append(scores, New(fmt.Sprint("honest-", day), day, random.Float64(), bids.String()))
	}
	return scores
}

// Series returns a tender a day for so many days from the first, all with one score.
func Series(name string, first, days int, score float64, bids func(day int) string) (scores []*tender.Score) {
	for day := first; day < first+days; day++ {
		scores = append(scores, New(fmt.Sprint(name, "-", day), day, score, bids(day)))
	}
	return scores
}

// Always gives a Series the same bids on every day.
func Always(bids string) func(int) string { return func(int) string { return bids } }

// Network measures the market that some scores make.
func Network(scores ...[]*tender.Score) *groups.Network {
	var ledger history.Ledger
	for _, some := range scores {
		for _, s := range some {
			ledger.Add(s)
		}
	}
	network, err := groups.NewNetwork(context.Background(), ledger.Market("m", nil))
	if err != nil {
		panic(err)
	}
	return network
}
