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

// The expected rates are scikit-learn's, which docs/results.md says that ours match. So few repeats leave a standard error of up to a point.
func TestPublicDataGivesTheRatesOfScikitLearn(t *testing.T) {
	r := public(t, tenders.Options{
		Parts: []tenders.Part{"protocol"}, Trees: 60, Repeats: 20,
		Samples: []tenders.Sample{tenders.Complete, "5+"}, Predictors: []screens.Set{screens.M1, screens.M4},
	}, "swiss")
	r.near(t, 0.015, "protocol swiss ", map[string]float64{
		"complete rule correct": 0.618, "complete forest M1 correct": 0.776, "complete forest M4 correct": 0.785,
		"5+ rule correct": 0.518, "5+ forest M1 correct": 0.731, "5+ forest M4 correct": 0.785,
	})
	r.expect(t, 571, 571, "protocol swiss complete rule collusive")
	r.expect(t, 215, 215, "protocol swiss 5+ rule collusive")
}

// The figures are those of docs/results.md.
func TestPublicMarketsLeftOutSuitTheStarterAndNotTheForest(t *testing.T) {
	r := public(t, tenders.Options{Parts: []tenders.Part{"markets"}, Trees: 20, Repeats: 1}, "swiss", "okinawa", "michigan")
	r.near(t, 0.002, "data ", map[string]float64{"michigan flagged": 0.032})
	r.near(t, 0.002, "markets ", map[string]float64{
		"swiss strong starter auc": 0.752, "swiss strong low CV auc": 0.736,
		"swiss all starter auc": 0.687, "swiss all low CV auc": 0.673,
		"okinawa all starter auc": 0.908, "okinawa all low CV auc": 0.879,
	})
	for sample, want := range map[string]map[string]float64{
		"swiss strong":   {"caught": 0.266, "false_alarms": 0.045, "caught_alone": 0.203, "false_alarms_alone": 0.045, "caught_by_low_cv": 0.254},
		"swiss any-bids": {"caught": 0.218, "false_alarms": 0.062, "caught_alone": 0.195, "false_alarms_alone": 0.062},
		"okinawa all":    {"caught": 0.887, "false_alarms": 0.088, "caught_alone": 0.881, "false_alarms_alone": 0.102},
	} {
		r.near(t, 0.002, "markets "+sample+" starter budget 5% ", want)
	}
	// These forests have a fiftieth of the trees, hence the wider margin.
	r.near(t, 0.03, "markets ", map[string]float64{"swiss strong forest M4 auc": 0.343, "okinawa all forest M4 auc": 0.177})
}

// near checks figures whose names share a prefix.
func (r report) near(t *testing.T, margin float64, prefix string, want map[string]float64) {
	t.Helper()
	for name, value := range want {
		r.expect(t, value-margin, value+margin, prefix+name)
	}
}
