package tender_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestNewVersionsOutrankStoredOnesAsText(t *testing.T) {
	ascending := []tender.Version{
		{Revision: 9, Content: math.MaxUint64},
		{Numbered: true, Revision: 1, Content: math.MaxUint64, Activation: 99}, // as formats 1 and 2 stored it
		{Numbered: true, Revision: 1, Arrival: 1, Content: 7},
		{Numbered: true, Revision: 1, Arrival: 10},
		{Numbered: true, Revision: 2},
		{Generation: 1},
		{Generation: 1, Revision: 3},
		{Generation: 1, Numbered: true, Revision: 1, Content: 5},
		{Generation: 1, Numbered: true, Revision: 1, Arrival: 4},
		{Generation: 10},
	}
	for i, v := range ascending {
		var back tender.Edition
		edition := tender.Edition{Of: v, Sequence: int64(100 - i)}
		if err := back.UnmarshalText([]byte(edition.String())); err != nil || back != edition || strings.Count(v.String(), "-") != 3 {
			t.Errorf("%s is read as %s: %v", edition, back, err)
		}
		for _, lower := range ascending[:i] {
			if v.Compare(lower) <= 0 || v.String() <= lower.String() {
				t.Errorf("%s does not outrank %s", v, lower)
			}
		}
	}
}

func TestAnotherTenderUnderOneIDIsToldFromACorrection(t *testing.T) {
	first := tender.Opening{Buyer: "Leeds", Title: "Bridge", Date: tender.NewDate(2020, 5, 1), Bids: []tender.Bid{{BidderID: "A"}}}
	for name, c := range map[string]struct {
		change  func(*tender.Opening)
		refused bool
	}{
		"the buyer":                {func(o *tender.Opening) { o.Buyer = "York" }, false},
		"the year":                 {func(o *tender.Opening) { o.Date += 365 }, false},
		"its case and the day":     {func(o *tender.Opening) { o.Buyer, o.Date = "LEEDS.", o.Date+1 }, false},
		"the title and the bids":   {func(o *tender.Opening) { o.Title, o.Bids = "Road", []tender.Bid{{BidderID: "B"}} }, false},
		"the buyer and the day":    {func(o *tender.Opening) { o.Buyer, o.Date = "York", o.Date+1 }, true},
		"the buyer and the title":  {func(o *tender.Opening) { o.Buyer, o.Title = "York", "Road" }, true},
		"the year and the bidders": {func(o *tender.Opening) { o.Date, o.Bids = o.Date+365, []tender.Bid{{BidderID: "B"}} }, true},
	} {
		second := first
		c.change(&second)
		var held tender.Holder
		_, _ = held.Offer(new(first.RevisionAt(0)))
		if holds, err := held.Offer(new(second.RevisionAt(1))); holds == c.refused || errors.Is(err, tender.ErrConflict) != c.refused {
			t.Errorf("changing %s: holds %v, %v", name, holds, err)
		}
	}
}
