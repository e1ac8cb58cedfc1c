package market_test

import (
	"fmt"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func scoreWith(revision int64, content uint64, status tender.Status) *tender.Score {
	return &tender.Score{
		TenderID: "T-1", Version: tender.Version{Revision: revision, Content: content},
		Status: status, Score: float64(content) / 10, Threshold: 0.95,
	}
}

func ExampleBoard() {
	var board market.Board
	fmt.Println(board.Apply(scoreWith(1, 10, tender.Flagged)).Status)
	fmt.Println(board.Apply(scoreWith(2, 10, tender.Flagged)) == nil) // sent twice
	standing := board.Standing(tender.Key{TenderID: "T-1"}, 0.8)
	fmt.Println(standing.Priority, standing.Version.Of.Revision)
	fmt.Println(board.Apply(scoreWith(3, 4, tender.Clear)).Reasons)
	fmt.Println(board.Standing(tender.Key{TenderID: "T-1"}, 0.8) == nil)
	// Output:
	// flagged
	// true
	// 0.8 2
	// [withdrawn: as revised, the tender scores 0.40, and the threshold is 0.95]
	// true
}
