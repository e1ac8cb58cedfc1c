package recommend

import (
	"reflect"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/evidence"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/terms"
	"github.com/bidscreen/bidscreen/pkg/simulate"
)

func TestALessonKnowsNothingFromItsCutOn(t *testing.T) {
	market, err := simulate.New(simulate.Config{Seed: 2, Tenders: 200})
	testenv.Must(t, err)
	all := slices.Collect(market.Tenders())
	const known = 120
	// describeAll asks every later notice of the first tenders of a history.
	describeAll := func(history []simulate.Tender) (rows [][]float32) {
		var b ledger.Builder
		for i := range history {
			b.AddAward(&history[i].Award)
			b.AddOpening(&history[i].Opening)
		}
		l := b.Ledger()
		trees, _, err := ledger.TrainForest(t.Context(), l, known, smallForest)
		testenv.Must(t, err)
		index := evidence.Prepare(l, terms.NewCorpus(&l.Titles)).Index(known, trees, nil)
		for _, later := range all[known:] {
			q := ledger.NewQuery(&later.Notice)
			s := index.Search(&q)
			features, scores := describe(s, s.Candidates)
			rows = append(rows, features, scores)
			s.Close()
		}
		return rows
	}
	changed := slices.Clone(all)
	for i := known; i < len(changed); i++ {
		changed[i].Award.WinnerID, changed[i].Award.WinnerName = all[0].Award.WinnerID, "Road works"
		changed[i].Award.Title, changed[i].Opening.Bids = "Something else", nil
	}
	want := describeAll(all)
	if !reflect.DeepEqual(describeAll(changed), want) {
		t.Error("later winners, bidders, names or titles changed what a choiceOf sees")
	}
	changed[known-1].Award.WinnerID = "another"
	if reflect.DeepEqual(describeAll(changed), want) {
		t.Error("the last known winner changed nothing")
	}
}

func TestACutDoesNotSplitADay(t *testing.T) {
	for want, dates := range map[int][]int32{4: {1, 2, 3, 4, 5, 5, 5, 6}, 6: {0, 0, 0, 0, 0, 0, 0, 0}} {
		if got := startOfDay(&ledger.Ledger{Dates: dates}, 6); got != want {
			t.Errorf("%d is cut at %d, want %d", dates, got, want)
		}
	}
}
