package evidence_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/forest"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/evidence"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/terms"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// reasons are those of a company that won tenders written as buyer/title/category/region, one in each month.
// The notice is written likewise.
func reasons(notice string, won ...string) []string {
	parse := func(id int, text string) tender.Notice {
		f := strings.Split(text, "/")
		return tender.Notice{TenderID: fmt.Sprint(id), Date: tender.NewDate(2024, 1, 1) + tender.Date(31*id), Buyer: f[0], Title: f[1], Category: f[2], Region: f[3]}
	}
	var b ledger.Builder
	for i, text := range won {
		b.AddAward(&tender.Award{Notice: parse(i, text), WinnerID: "1"})
	}
	l, n := b.Ledger(), parse(len(won), notice)
	trees, _, _ := ledger.TrainForest(context.Background(), l, l.Len(), forest.Config{Trees: 1})
	q := ledger.NewQuery(&n)
	s := evidence.Prepare(l, terms.NewCorpus(&l.Titles)).Index(l.Len(), trees, nil).Search(&q)
	defer s.Close()
	return s.Reasons(s.Candidates[0])
}

func Example() {
	for _, reason := range reasons("Port/Dredging/45/", "Port/Dredging/45/", "Port/Quay dredging/45/", "City/Dredging/45/") {
		fmt.Println(reason)
	}
	// Output:
	// won 2 similar tenders from this buyer, the last in February 2024, such as “Dredging”
	// won 1 other similar tender, in March 2024
}

func TestAReasonClaimsNoMoreThanThePastShows(t *testing.T) {
	for past, want := range map[string]string{
		"City/Dredging/45/N": "won 1 similar tender in this area, in January 2024: “Dredging”",
		"City/Dredging/45/S": "won 1 similar tender, in January 2024: “Dredging”",
		"Port/Roofs/45/N":    "won 1 tender in this category from this buyer, in January 2024: “Roofs”",
		"Port//15/N":         "won 1 tender from this buyer, in January 2024",
		"City/Roofs/45/N":    "won 1 tender in this category, in January 2024: “Roofs”",
		"City/Roofs/15/N":    "won 1 tender in this area, in January 2024: “Roofs”",
		"City/Two\nlines " + strings.Repeat("é", 99) + "/15/S": "won 1 tender, in January 2024: “Two lines " + strings.Repeat("é", 60) + "…”",
	} {
		if got := reasons("Port/Dredging/45/N", past); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q", past, got)
		}
	}
}

func TestARegionWithALikeNameIsNotThisArea(t *testing.T) {
	past := append(slices.Repeat([]string{"Town/Bread/15/South"}, 30), slices.Repeat([]string{"City/Bread/15/Northam"}, 20)...)
	got := reasons("Port/Dredging/45/Northam", append(past, "City/Dredging/45/Northgate")...)
	if !strings.HasPrefix(got[0], "won 1 similar tender, in") {
		t.Errorf("got %q", got)
	}
}
