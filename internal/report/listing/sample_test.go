package listing_test

import (
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/report/listing"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestCheckShowsTheShapeAndTheFirstTenders(t *testing.T) {
	const rows = "tender_id,item,bidder,amount\nT,a,Eng Est,4\nT,b,Eng Est,5\nT,a,Alder,3\nT,b,Alder,7\nT,a,Birch,4\nT,b,Birch,7\n"
	var report read.Report
	batch, err := read.ReadBatch(read.KindBids, []read.Source{{Name: "file", Reader: strings.NewReader(rows)}}, read.Options{Report: &report})
	testenv.Must(t, err)
	text, err := listing.Check{Model: score.Starter(), Budget: 0.05}.Text(t.Context(), batch, &report)
	testenv.Must(t, err)
	testenv.Contains(t, text, "shape: a row is one item", "T, estimate 9", "10  Alder (2 items)", "11  Birch (2 items)")
}
