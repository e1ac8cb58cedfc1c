package score_test

import (
	"math"
	"os"
	"testing"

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
	// The forest scores the first, and its starter the second, since it learned from no tender of three bids.
	tenders := market{bidding(100, 103, 104, 106), bidding(100, 103, 104)}
	out := tenders.against(must(t)(score.Load(read("v1.model"))), baseline)
	for i, want := range []float64{0.9737013071, 0.9508347435} {
		if !(math.Abs(out[i].Score-want) < 1e-9) {
			t.Errorf("%s scores %.10f, and was %v", tenders[i].TenderID, out[i].Score, want)
		}
	}
}
