// Command redflags reads an OCDS file, and prints the red flags of its tenders and firms with the time that it took.
package main

import (
	"context"
	"encoding/json"
	"math"
	"os"

	"github.com/bidscreen/bidscreen/bench/internal/measure"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// flags counts tenders by indicator, and then by the id of a tender or a firm.
type flags map[string]map[string]int

func bids(path string) map[tender.Subject]flags {
	bids, err := read.ReadBids(read.Files(path), read.Options{})
	measure.Check(err)
	var book market.Book
	unscored := tender.Score{Status: tender.NotAssessable, Score: math.NaN()}
	for i := range bids.Len() {
		bids.Opening(i, &unscored.Opening)
		book.Add(&unscored)
	}
	found := map[tender.Subject]flags{tender.OfTender: {}, tender.OfFirm: {}, tender.OfGroup: {}}
	measure.Check(book.All(context.Background(), interaction.Starter(), func(p *tender.Profile, _ *tender.Flag) error {
		for _, f := range p.RedFlags {
			if found[p.Kind][f.Code] == nil {
				found[p.Kind][f.Code] = map[string]int{}
			}
			found[p.Kind][f.Code][p.TenderID+p.BidderID] = f.Tenders
		}
		return nil
	}))
	return found
}

func main() {
	var found map[tender.Subject]flags
	seconds := measure.Seconds(func() { found = bids(os.Args[1]) })
	measure.Check(json.NewEncoder(os.Stdout).Encode(map[string]any{"seconds": seconds, "tenders": found[tender.OfTender], "firms": found[tender.OfFirm]}))
}
