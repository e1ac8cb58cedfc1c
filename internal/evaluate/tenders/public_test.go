package tenders_test

import (
	"testing"

	"github.com/bidscreen/bidscreen/internal/evaluate/tenders"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/screens"
)

func public(t *testing.T, o tenders.Options, names ...string) report {
	t.Helper()
	var sources []read.Source
	for _, name := range names {
		source := read.Files(testenv.Shared(t, "data/bids/"+name+".csv"))[0]
		source.Market = name
		sources = append(sources, source)
	}
	bids, err := read.ReadBids(sources, read.Options{Labels: true})
	if err != nil {
		t.Fatal(err)
	}
	r, err := attempt(t.Context(), bids, bids, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// The expected rates are scikit-learn's, from docs/results.md. So few repeats leave a standard error of up to a point.
func TestPublicDataGivesTheRatesOfScikitLearn(t *testing.T) {
	r := public(t, tenders.Options{
		Parts: []tenders.Part{"protocol"}, Trees: 60, Repeats: 20,
		Samples: []tenders.Sample{tenders.Complete, "5+"}, Predictors: []screens.Set{screens.M1, screens.M4},
	}, "swiss")
	for cell, want := range map[string]float64{
		"complete rule": 0.618, "complete forest M1": 0.776, "complete forest M4": 0.785, "5+ rule": 0.518, "5+ forest M1": 0.731, "5+ forest M4": 0.785,
	} {
		r.expect(t, want-0.03, want+0.03, "protocol swiss "+cell+" correct")
	}
	r.expect(t, 571, 571, "protocol swiss complete rule collusive")
	r.expect(t, 215, 215, "protocol swiss 5+ rule collusive")
}

func TestPublicMarketsLeftOutSuitTheStarterAndNotTheForest(t *testing.T) {
	r := public(t, tenders.Options{Parts: []tenders.Part{"markets"}, Trees: 20, Repeats: 1}, "swiss", "okinawa", "michigan")
	r.expect(t, 0.74, 1, "markets swiss strong starter auc")
	r.expect(t, 0.90, 1, "markets okinawa all starter auc")
	r.expect(t, 0.73, 0.745, "markets swiss strong low CV auc")
	r.expect(t, 0, 0.65, "markets swiss strong forest M4 auc")
	r.expect(t, 0.005, 0.05, "data michigan flagged")
	for _, sample := range []string{"swiss strong", "swiss any-bids", "okinawa all"} {
		row := "markets " + sample + " starter budget 5% "
		r.expect(t, 0, 0.10, row+"false_alarms", row+"false_alarms_alone")
		r.expect(t, 0.15, 1, row+"caught")
	}
}
