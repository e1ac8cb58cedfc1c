package score_test

import (
	"fmt"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func Example() {
	opening := tender.Opening{TenderID: "road-7", Bids: []tender.Bid{
		{BidderID: "A", Amount: 100}, {BidderID: "B", Amount: 104}, {BidderID: "C", Amount: 104.2}, {BidderID: "D", Amount: 104.5},
	}}
	if err := opening.Normalize(); err != nil {
		panic(err)
	}
	var record tender.Features
	new(score.Extractor).Extract(&opening, 0, &record)

	scorer := score.Scorer{Model: score.Starter(), Budget: score.DefaultBudget}
	out := scorer.Append(nil, &record)
	fmt.Println(out[0].Status)
	for _, reason := range out[0].Reasons {
		fmt.Println("-", reason)
	}
	// Output:
	// flagged
	// - the 4 bids lie within 4.5% of each other
	// - the second bid is 4% above the lowest, which is 16 times the usual step between the losing bids
	// - the subgroup to look at: 3 of the 4 bids (B; C; D), within 0.48% of each other, and the lowest bid (A), which they may be covering
	// - this is a lead to check, not proof of collusion
}
