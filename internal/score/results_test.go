package score_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/score"
)

func TestKeptResultsGiveBackEveryAssessmentAndShareMost(t *testing.T) {
	want := slices.Concat(withCartels(t, "a", 1), market{bidding(5), bidding(5, 0)}).screen(score.Starter())
	var results *score.Results
	allocations := testing.AllocsPerRun(1, func() {
		results = score.NewResults(len(want) + 1)
		for i := range want {
			results.Keep(i, &want[i])
		}
	})
	for i := range want {
		if got, kept := results.Assessment(i); !kept || fmt.Sprint(got) != fmt.Sprint(want[i]) {
			t.Fatalf("got %+v, want %+v", got, want[i])
		}
	}
	if _, kept := results.Assessment(len(want)); kept {
		t.Error("a place that was never filled has an assessment")
	}
	if share := allocations / float64(len(want)); share > flaggedShare(want)+0.05 {
		t.Errorf("%.2f of the assessments have room of their own, and only flags need it", share)
	}
}
