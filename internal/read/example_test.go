package read_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func ExampleReadBids() {
	file := strings.NewReader("Tender;Vendor;Importe\n007;Acme;1.250,50 €\n007;Brix;see letter\n")
	bids, err := read.ReadBids([]read.Source{{Name: "bids.csv", Reader: file}}, read.Options{Columns: map[string]string{"amount": "Importe"}})
	if err != nil {
		log.Fatal(err)
	}
	var opening tender.Opening
	bids.Opening(0, &opening)
	fmt.Println(opening.TenderID, opening.Currency, opening.Bids[1].Amount)
	fmt.Println(opening.Bids[0].Fault)
	// Output:
	// 007 EUR 1250.5
	// bids.csv, row 3, column "Importe": "see letter" is not a number
}

func ExampleReadBatch() {
	file := strings.NewReader("tender_id,amount,label\na,100,collusive\na,101,collusive\nb,100,\n")
	batch, err := read.ReadBatch(read.KindBids, []read.Source{{Name: "bids.csv", Reader: file}}, read.Options{Labels: true})
	fmt.Println(batch.Bids.Len(), len(batch.Verdicts), batch.Verdicts[0].TenderID, err)
	// Output: 2 1 a <nil>
}
