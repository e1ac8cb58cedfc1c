package market_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

var day = tender.NewDate(2024, 3, 1)

func ExampleTimeline() {
	var timeline market.Timeline
	timeline.Add(day, 0.99, []uint32{0, 1})
	timeline.Add(day+7, 0.6, []uint32{0, 1}) // the same firms, a week later
	timeline.Add(day+7, 0.6, []uint32{2, 3}) // firms with no past
	for _, r := range timeline.Results() {
		fmt.Printf("%.2f %q\n", r.Value, r.Reasons())
	}
	// Output:
	// 0.99 []
	// 0.90 ["its bidders' earlier tenders score 0.99, the recent ones weighing most; 0.50 is ordinary"]
	// 0.60 []
}

func TestOnlyStrictlyEarlierScoredTendersCount(t *testing.T) {
	own := []uint32{0}
	for name, c := range map[string]struct {
		otherDay, ownDay tender.Date
		other            float64
		bidders          []uint32
		raised           bool
	}{
		"the day before":              {day - 1, day, 0.99, own, true},
		"its market's, with no ids":   {day - 1, day, 0.99, nil, true},
		"other bidders'":              {day - 1, day, 0.99, []uint32{1}, false},
		"the same day":                {day, day, 0.99, own, false},
		"a later day":                 {day + 1, day, 0.99, own, false},
		"ten years before":            {day - 3650, day, 0.99, own, false},
		"one with no date":            {0, day, 0.99, own, false},
		"one with no score":           {day - 1, day, math.NaN(), own, false},
		"where it has no date itself": {day - 1, 0, 0.99, own, false},
	} {
		var timeline market.Timeline
		timeline.Add(c.ownDay, 0.5, c.bidders)
		timeline.Add(c.otherDay, c.other, own)
		if got := timeline.Results()[0].Value; c.raised && !(got > 0.6) || !c.raised && got != 0.5 {
			t.Errorf("%s: the priority is %v", name, got)
		}
	}
}

func TestTheOrderOfTendersAndBiddersChangesNoDigit(t *testing.T) {
	const tenders = 300
	random := rand.New(rand.NewPCG(1, 0))
	dates, scores := make([]tender.Date, tenders), make([]float64, tenders)
	var forward, shuffled market.Timeline
	for i := range tenders {
		dates[i], scores[i] = day+tender.Date(random.IntN(40)), random.Float64()
		forward.Add(dates[i], scores[i], []uint32{uint32(i % 5), uint32(5 + i%7), 12})
	}
	order := random.Perm(tenders)
	for _, i := range order {
		shuffled.Add(dates[i], scores[i], []uint32{12, uint32(5 + i%7), uint32(i % 5)})
	}
	want := forward.Results()
	for at, got := range shuffled.Results() {
		if got != want[order[at]] {
			t.Fatalf("tender %d has %v, and in order %v", order[at], got, want[order[at]])
		}
	}
}
