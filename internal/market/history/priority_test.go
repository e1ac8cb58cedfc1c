package history_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/market/markettest"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

var day = tender.NewDate(2024, 3, 1)

// add appends a tender in which the given firms bid.
func add(timeline *history.Timeline, date tender.Date, score float64, firms ...int) {
	var bids string
	for _, firm := range firms {
		bids += fmt.Sprintf("%d=100 ", firm)
	}
	s := markettest.New("road", 0, score, bids)
	s.Date = date
	timeline.Set(timeline.Len(), s)
}

func ExampleTimeline() {
	var timeline history.Timeline
	add(&timeline, day, 0.99, 0, 1)
	add(&timeline, day+7, 0.6, 0, 1) // the same firms, a week later
	add(&timeline, day+7, 0.6, 2, 3) // firms with no past
	for _, r := range timeline.Priorities() {
		fmt.Printf("%.2f %q\n", r.Value, r.Reasons())
	}
	// Output:
	// 0.99 []
	// 0.90 ["its bidders' earlier tenders score 0.99, the recent ones weighing most; 0.50 is ordinary"]
	// 0.60 []
}

func TestOnlyStrictlyEarlierScoredTendersCount(t *testing.T) {
	own := []int{0}
	for name, c := range map[string]struct {
		otherDay, ownDay tender.Date
		other            float64
		bidders          []int
		raised           bool
	}{
		"the day before":              {day - 1, day, 0.99, own, true},
		"its market's, with no ids":   {day - 1, day, 0.99, nil, true},
		"other bidders'":              {day - 1, day, 0.99, []int{1}, false},
		"the same day":                {day, day, 0.99, own, false},
		"a later day":                 {day + 1, day, 0.99, own, false},
		"ten years before":            {day - 3650, day, 0.99, own, false},
		"one with no date":            {0, day, 0.99, own, false},
		"one with no score":           {day - 1, day, math.NaN(), own, false},
		"where it has no date itself": {day - 1, 0, 0.99, own, false},
	} {
		var timeline history.Timeline
		add(&timeline, c.ownDay, 0.5, c.bidders...)
		add(&timeline, c.otherDay, c.other, own...)
		if got := timeline.Priorities()[0].Value; c.raised && !(got > 0.6) || !c.raised && got != 0.5 {
			t.Errorf("%s: the priority is %v", name, got)
		}
	}
}

func TestTheOrderOfTendersAndBiddersChangesNoDigit(t *testing.T) {
	const tenders = 300
	random := rand.New(rand.NewPCG(1, 0))
	dates := make([]tender.Date, tenders)
	scores := make([]float64, tenders)
	var forward, shuffled history.Timeline
	for i := range tenders {
		dates[i] = day + tender.Date(random.IntN(40))
		scores[i] = random.Float64()
		add(&forward, dates[i], scores[i], i%5, 5+i%7, 12)
	}
	order := random.Perm(tenders)
	for _, i := range order {
		add(&shuffled, dates[i], scores[i], 12, 5+i%7, i%5)
	}
	want := forward.Priorities()
	for at, got := range shuffled.Priorities() {
		if got != want[order[at]] {
			t.Fatalf("tender %d has %v, and in order %v", order[at], got, want[order[at]])
		}
	}
}
