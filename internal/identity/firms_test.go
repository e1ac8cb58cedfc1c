package identity

import (
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// named gives bidders without ids. In "id=name" the two differ, and "id=" has no name.
func named(texts ...string) iter.Seq[Bidder] {
	return func(yield func(Bidder) bool) {
		for _, text := range texts {
			id, name, both := strings.Cut(text, "=")
			if !both {
				name = id
			}
			if !yield(Bidder{id, name}) {
				return
			}
		}
	}
}

func same(a, b string) tender.Link {
	return tender.Link{BidderID: a, OtherID: b, Relation: tender.Same}
}

func distinct(a, b string) tender.Link {
	return tender.Link{BidderID: a, OtherID: b, Relation: tender.Distinct}
}

type renames = map[string]string

func TestWhoIsMergedInAnyOrder(t *testing.T) {
	for name, c := range map[string]struct {
		bidders []string
		links   []tender.Link
		want    renames
	}{
		"case and punctuation": {
			bidders: []string{"Alder Paving, Inc.", "ALDER PAVING, INC.", "Alder  Paving, Inc.", "Alder Paving", "Birch"},
			want:    renames{"ALDER PAVING, INC.": "Alder Paving, Inc.", "Alder  Paving, Inc.": "Alder Paving, Inc.", "Alder Paving": "Alder Paving, Inc."},
		},
		"two forms fit": {
			bidders: []string{"Alder Inc", "Alder LLC", "Alder", "ALDER"},
			want:    renames{"ALDER": "Alder"},
		},
		"a link leaves one firm that fits": {
			bidders: []string{"Alder Inc", "Alder LLC", "Alder"},
			links:   []tender.Link{same("Alder LLC", "Alder Inc")},
			want:    renames{"Alder LLC": "Alder Inc", "Alder": "Alder Inc"},
		},
		"a link does not lend a name to another form": {
			bidders: []string{"Alder", "Aldre Inc", "Alder LLC"},
			links:   []tender.Link{same("Alder", "Aldre Inc")},
			want:    renames{"Alder": "Aldre Inc"},
		},
		"codes":         {bidders: []string{"A-1", "A1", "a1", "007", "7", "SUP-001", "SUP001", "AB 12", "12"}},
		"ids":           {bidders: []string{"acme=", "ACME=", "firm-a=", "firma=", "1=Alder Inc", "2=Alder Inc"}},
		"names as ids":  {bidders: []string{"Alder Inc=", "ALDER, INC.=", "山田建設(株)=", "山田建設株式会社="}, want: renames{"ALDER, INC.": "Alder Inc", "山田建設株式会社": "山田建設(株)"}},
		"one id's name": {bidders: []string{"7=Alder Inc", "ALDER INC", "Alder", "Alder LLC="}, want: renames{"ALDER INC": "7"}},
		"an id's name without its form": {
			bidders: []string{"7=Alder Inc", "Alder", "8=Birch", "Birch Ltd"},
			want:    renames{"Alder": "7", "Birch Ltd": "8"},
		},
		"two ids' name": {bidders: []string{"7=Alder Inc", "8=Alder Inc", "Alder Inc", "ALDER INC", "Alder"}, want: renames{"ALDER INC": "Alder Inc"}},
		"a name does not bridge two ids": {
			bidders: []string{"7=Alder Inc", "8=Birch", "Alder Inc"},
			links:   []tender.Link{same("8", "Alder Inc")},
			want:    renames{"Alder Inc": "8"},
		},
		"an acronym that looks like a form": {
			bidders: []string{"SAS Institute", "SAS Institute Inc", "Institute", "SARL Dupont", "Dupont SARL"},
			want:    renames{"SAS Institute": "SAS Institute Inc", "SARL Dupont": "Dupont SARL"},
		},
		"distinct outranks equal names": {
			bidders: []string{"Alder Inc", "ALDER INC", "alder inc", "7=Birch", "Birch"},
			links:   []tender.Link{distinct("alder inc", "Alder Inc"), distinct("Birch", "7")},
			want:    renames{"ALDER INC": "Alder Inc"},
		},
		"a link by a spelling that never bid": {
			bidders: []string{"ALDER INC", "9=Birch"},
			links:   []tender.Link{same("Alder, Inc.", "9"), {BidderID: "9", OtherID: "10", Relation: tender.SharedOwner}},
			want:    renames{"ALDER INC": "9", "Alder, Inc.": "9"},
		},
		"a contradiction": {
			bidders: []string{"1=", "2=", "3=", "4=", "5="},
			links:   []tender.Link{same("1", "2"), same("2", "3"), distinct("1", "3"), same("4", "5")},
			want:    renames{"5": "4"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			bidders, links := slices.Repeat(c.bidders, 2), slices.Repeat(c.links, 2)
			for range 20 {
				random.Shuffle(len(bidders), func(i, j int) { bidders[i], bidders[j] = bidders[j], bidders[i] })
				random.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
				got := maps.Collect(Resolve(named(bidders...), links).Renamed())
				if !maps.Equal(got, c.want) {
					t.Fatalf("got %q, want %q", got, c.want)
				}
				if len(got) > 0 && !MayMerge(named(bidders...), links) {
					t.Fatal("MayMerge is false")
				}
			}
		})
	}
}

func TestAContradictionIsReported(t *testing.T) {
	f := Resolve(named(), []tender.Link{same("2", "1"), same("2", "3"), distinct("3", "1"), same("4", "5"), distinct("1", "4")})
	want := []Conflict{{Distinct: []tender.Link{distinct("1", "3")}, Same: []tender.Link{same("1", "2"), same("2", "3")}}}
	if diff := cmp.Diff(want, f.Conflicts()); diff != "" {
		t.Error(diff)
	}
}

func TestAnySpellingFindsItsFirm(t *testing.T) {
	f := Resolve(named("Alder Inc", "ALDER INC", "Birch Inc", "Birch LLC", "Cedar", "7=Elm Ltd", "A-1"), nil)
	for text, want := range (renames{
		"ALDER INC": "Alder Inc", "alder, incorporated": "Alder Inc", "Alder": "Alder Inc", "Alder LLC": "Alder LLC",
		"Birch": "Birch", "BIRCH L.L.C.": "Birch LLC", "Cedar Ltd": "Cedar", "ELM LIMITED": "7", "A1": "A1", "": "",
	}) {
		if got := f.ID(text); got != want {
			t.Errorf("ID(%q) = %q, want %q", text, got, want)
		}
	}
	if got, want := f.Spellings("alder"), []string{"Alder Inc", "ALDER INC"}; !slices.Equal(got, want) {
		t.Errorf("the spellings are %q, want %q", got, want)
	}
	if none := (*Firms)(nil); none.ID("Alder") != "Alder" || none.Merges() {
		t.Error("a nil Firms merges")
	}
}
