package read_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func sources(texts ...string) (all []read.Source) {
	for i, text := range texts {
		all = append(all, read.Source{Name: fmt.Sprintf("file%d", i+1), Reader: strings.NewReader(text)})
	}
	return all
}

// figures is what an outline must have in common with its opening.
func figures(o *tender.Opening) string {
	var bids []string
	for _, b := range o.Bids {
		if o.Standing != tender.Cancelled {
			bids = append(bids, fmt.Sprint(b.Amount, b.Currency, b.Status, b.Winner, b.Fault))
		}
	}
	slices.Sort(bids)
	return fmt.Sprint(o.Key, o.Standing, o.Date, o.AwardRule, o.Currency, o.Floor, o.Ceiling, o.Offers, bids)
}

// openingsOf also checks, in every test, that the openings are normalized and that the outlines fit them.
func openingsOf(bids *read.Bids) []tender.Opening {
	all := make([]tender.Opening, bids.Len())
	for i := range all {
		var outline tender.Opening
		if bids.Opening(i, &all[i]) != bids.Outline(i, &outline) || figures(&all[i]) != figures(&outline) {
			panic(fmt.Sprintf("the opening is %+v, but its outline %+v", all[i], outline))
		}
		again := all[i]
		again.Bids = slices.Clone(again.Bids)
		if err := again.Normalize(); err != nil || again.Key != bids.Key(i) || fmt.Sprint(again) != fmt.Sprint(all[i]) {
			panic(fmt.Sprintf("the opening is %+v, but normalized %+v (%v)", all[i], again, err))
		}
	}
	return all
}

func mustRead(t *testing.T, o read.Options, texts ...string) []tender.Opening {
	t.Helper()
	bids, err := read.ReadBids(sources(texts...), o)
	testenv.Must(t, err)
	return openingsOf(bids)
}

// brief writes openings as "tender/lot: bidder=amount ...", with a star for a winner and ! for a fault.
func brief(openings []tender.Opening) string {
	var lines []string
	for _, o := range openings {
		line := strings.TrimSuffix(o.TenderID+"/"+o.LotID, "/") + ":"
		if o.Standing == tender.Cancelled {
			line += " cancelled"
		}
		for _, b := range o.Bids {
			line += fmt.Sprintf(" %s=%v%s", b.BidderID, b.Amount, b.Currency)
			if b.Winner {
				line += "*"
			}
			if b.Status != tender.BidValid {
				line += "(" + string(b.Status) + ")"
			}
			if b.Fault != "" {
				line += "!"
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func want(t *testing.T, got, expected any) {
	t.Helper()
	if a, b := fmt.Sprint(got), fmt.Sprint(expected); a != b {
		t.Errorf("got  %s\nwant %s", a, b)
	}
}

func wantText(t *testing.T, got any, parts ...string) {
	t.Helper()
	testenv.Contains(t, fmt.Sprint(got), parts...)
}

// naming is advice that tells which trouble an error is, as trouble writes it.
var naming input.Adviser = func(e *input.SettingError) string { return e.Cause + trouble(e.Trouble, e.Fields...) + e.Sheets }

func trouble(kind input.Trouble, fields ...string) string {
	return fmt.Sprintf(" (trouble %d %v)", kind, fields)
}
