// Command redflags reads an OCDS file, and prints the red flags of its tenders and firms with the time that it took. Like
// Cardinal it does no more: it scores nothing and looks for no groups.
package main

import (
	"encoding/json"
	"math"
	"os"

	"github.com/bidscreen/bidscreen/bench/internal/measure"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/market/redflags"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// counts holds numbers of tenders by indicator, and then by the id of a tender or a firm.
type counts map[string]map[string]int

func (c counts) add(id string, flags []tender.RedFlag) {
	for _, f := range flags {
		if c[f.Code] == nil {
			c[f.Code] = map[string]int{}
		}
		c[f.Code][id] = f.Tenders
	}
}

func readMarket(path string) *history.Market {
	bids, err := read.ReadBids(read.Files(path), read.Options{})
	measure.Check(err)
	var ledger history.Ledger
	unscored := tender.Score{Status: tender.NotAssessable, Score: math.NaN()}
	for i := range bids.Len() {
		bids.Opening(i, &unscored.Opening)
		ledger.Add(&unscored)
	}
	return ledger.Market(tender.DefaultMarket, nil)
}

func find(m *history.Market) (tenders, firms counts) {
	tenders, firms = counts{}, counts{}
	for at := range m.Len() {
		tally := redflags.Tally{Fences: &m.Fences}
		tally.Add(m.Tender(at).Facts, redflags.Anyone)
		tenders.add(m.Key(at).TenderID, tally.Flags(redflags.Record{}))
	}
	for _, firm := range m.Firms {
		tally := redflags.Tally{Fences: &m.Fences}
		for _, b := range m.Bids(firm) {
			t, seat := m.Open(b)
			tally.Add(t.Facts, seat.Role)
		}
		firms.add(m.ID(firm), tally.Flags(m.Record(firm)))
	}
	return tenders, firms
}

func main() {
	var tenders, firms counts
	seconds := measure.Seconds(func() { tenders, firms = find(readMarket(os.Args[1])) })
	measure.Check(json.NewEncoder(os.Stdout).Encode(map[string]any{"seconds": seconds, "tenders": tenders, "firms": firms}))
}
