package ocds_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/ocds"
)

func ExampleCollection() {
	in, err := input.Open("releases.jsonl", strings.NewReader(`
		{"ocid": "ocds-x-1", "bids": {"details": [{"id": 1, "tenderers": {"name": "Acme"}, "value": {"amount": "950"}}]}}
		{"ocid": "ocds-x-1", "bids": {"details": [{"id": 1, "status": "Rejected"}]}}`), "", 0)
	if err != nil {
		log.Fatal(err)
	}
	releases := ocds.Collection{Reject: func(p *input.Problem, _ bool) { log.Print(p) }}
	if _, err := releases.Read(ocds.Source{Stream: in}); err != nil {
		log.Fatal(err)
	}
	for process := range releases.Processes() {
		for _, opening := range process.Openings() {
			fmt.Println(opening.TenderID, opening.Bids[0].BidderID, opening.Bids[0].Amount, opening.Bids[0].Status)
		}
	}
	// Output: ocds-x-1 Acme 950 disqualified
}
