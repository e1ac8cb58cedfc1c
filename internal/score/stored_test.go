package score_test

import (
	"math"
	"os"
	"testing"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/score"
)

// The files are of format 1, made from a simulated market. They must never be made anew.
func TestStoredFilesKeepTheirScores(t *testing.T) {
	read := func(name string) []byte {
		file, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	baseline, err := score.LoadBaseline(read("v1.baseline"))
	if err != nil {
		t.Fatal(err)
	}
	// The forest scores the first as it did. It learned from no tender of three bids, and leaves the second to the
	// embedded starter, which has taken the place of the one that it carries.
	tenders := market{bidding(100, 103, 104, 106), bidding(100, 103, 104)}
	out := tenders.against(must(t)(score.Load(read("v1.model"))), baseline)
	for i, want := range []float64{0.9737013071, tenders.against(score.Starter(), baseline)[1].Score} {
		if !(math.Abs(out[i].Score-want) < 1e-9) {
			t.Errorf("%s scores %.10f; want %v", tenders[i].TenderID, out[i].Score, want)
		}
	}
}

// The scores are those that the release of format 1 gives with this starter, for a file of each tender.
func TestAUsersOwnStarterOfFormat1KeepsItsScores(t *testing.T) {
	own := must(t)(score.Load(envelope.Seal(score.FileKind, 1, []byte(`{"card":{"kind":"starter"},"starter":{"gap_weight":0.3,"centre":2.6,"scale":0.5}}`))))
	for want, k := range map[float64]known{0.9299220710: bidding(100, 103, 104, 106), 0.9087441637: bidding(100, 103, 104)} {
		if got := k.alone(own).Score; !(math.Abs(got-want) < 1e-9) {
			t.Errorf("%s scores %.10f, and was %v", k.TenderID, got, want)
		}
	}
}
