package tables_test

import (
	"fmt"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func ExampleObstacles() {
	obstacles := tables.Obstacles{ListedBy: "The CSV"}
	obstacles.Add(tender.Key{TenderID: "T2"}, "the bid of Birch has no amount")
	obstacles.Add(tender.Key{TenderID: "T1"}, "the bid of Alder has no amount")
	obstacles.Add(tender.Key{TenderID: "T3"}, "the bids are in more than one currency (CHF and EUR)")
	fmt.Print(&obstacles)
	// Output:
	// Not assessable:
	//         2  a bid has no amount (such as T1)
	//         1  the bids are in more than one currency (CHF and EUR) (tender T3)
	// The CSV gives each tender's reason in full.
}
