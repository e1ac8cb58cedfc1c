package market_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/market/markettest"
	"github.com/bidscreen/bidscreen/internal/market/ties"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// priceNotes gives the texts of each tender's ties of prices, which `screen` and a book must agree on.
func priceNotes(t *testing.T, tenders score.Tenders) map[string][]string {
	t.Helper()
	inBook, screened := map[string][]string{}, map[string][]string{}
	add := func(to map[string][]string, id string, notes []string) {
		for _, note := range notes {
			if ties.OfPrices(note) {
				to[id] = append(to[id], note)
			}
		}
	}
	book := bookOf(scored(t, tenders))
	check(t, book.Review(book.Markets()[0]).Tenders(t.Context(), func(p *tender.Profile, _ *tender.Flag) error {
		add(inBook, p.TenderID, ties.Notes(nil, p.Ties))
		return nil
	}))
	check(t, market.Prioritize(t.Context(), &score.Run{Tenders: tenders}, score.Starter(), score.DefaultBudget, func(_ int, s *tender.Score, _ history.Priority) error {
		add(screened, s.TenderID, s.Notes)
		return nil
	}))
	if diff := cmp.Diff(inBook, screened); diff != "" {
		t.Errorf("a book and a screening differ: %s", diff)
	}
	return inBook
}

func michiganLettings(t *testing.T, days ...string) (openings score.Openings) {
	t.Helper()
	testenv.Slow(t, "it reads whole workbooks")
	for _, day := range days {
		bids, err := read.ReadBids(read.Files(testenv.Shared(t, "data/items/"+day+".xlsx")), read.Options{Columns: map[string]string{"tender_id": "Proposal ID"}})
		check(t, err)
		for i := range bids.Len() {
			var o tender.Opening
			bids.Opening(i, &o)
			openings = append(openings, o)
		}
	}
	return openings
}

func TestPublicItemsNameTheRivalsWithOneSheetAndFewOthers(t *testing.T) {
	const known, mostPairs = "39000-215563", 12 // 2% of the pairs
	march, december := michiganLettings(t, "2024-03-01"), michiganLettings(t, "2024-12-06", "2024-12-13")
	all := slices.Concat(march, december)
	isKnown := func(o tender.Opening) bool { return o.TenderID == known }
	alone := score.Openings{all[slices.IndexFunc(all, isKnown)]}
	for name, openings := range map[string]score.Openings{"all": all, "March": march, "December": december, "alone": alone} {
		notes, pairs := priceNotes(t, openings), 0
		for id, texts := range notes {
			pairs += len(texts)
			t.Log(name, id, texts)
		}
		if slices.ContainsFunc(openings, isKnown) != strings.Contains(fmt.Sprint(notes[known]), "for 61 of 66 items") || pairs > mostPairs {
			t.Errorf("%s: %d pairs are named, and in %s %q", name, pairs, known, notes[known])
		}
	}
}

// In some tenders, the last bid is made 7% dearer than the first, item by item.
func TestPublicItemsGiveUpAPlantedRatio(t *testing.T) {
	const everyNth, enoughItems = 8, 25
	all := michiganLettings(t, "2024-03-01")
	planted := map[string]bool{}
	for i := 0; i < len(all); i += everyNth {
		if o := &all[i]; len(o.Bids) > 1 && len(o.Bids[0].Items) >= enoughItems {
			markettest.Copy(o, 0, len(o.Bids)-1, 1.07)
			planted[o.TenderID] = true
		}
	}
	notes := priceNotes(t, all)
	for id := range planted {
		if !strings.Contains(fmt.Sprint(notes[id]), "1 to 1.07,") {
			t.Errorf("%s has %q", id, notes[id])
		}
	}
	if len(planted) < 3 {
		t.Errorf("%d were planted", len(planted))
	}
	t.Log(len(planted), "were planted")
}

// copying is 60 tenders in which a, b and one other bid. In the first three b copies a, and in the fourth adds 7%.
func copying() (scores []*tender.Score) {
	random := rand.New(rand.NewPCG(1, 0))
	for day := range 60 {
		s := markettest.Itemized(random, fmt.Sprint("T", day), day, 40, "a", "b", fmt.Sprint("other", day%20))
		if day < 4 {
			a, b := markettest.BidOf(s, "a"), markettest.BidOf(s, "b")
			markettest.Copy(&s.Opening, a, b, 1+0.07*math.Floor(float64(day)/3))
		}
		scores = append(scores, s)
	}
	return scores
}

func TestAPairsMatchingTendersAreCountedForBothFirmsAndTheirGroup(t *testing.T) {
	o := linked(t, slices.Concat(copying(), markettest.Honest(300)))
	want := []string{
		"a and b gave the same unit prices unusually often in 3 of 60 tenders in which their items were compared (T0, T1, T2), for 120 of 120 items there",
		"a and b gave unit prices in one ratio unusually often in 1 of 60 tenders in which their items were compared (T3), for 40 of 40 differing items there",
	}
	tied := 0
	for _, p := range slices.Concat(o[tender.OfFirm], o[tender.OfGroup]) {
		var got []string
		for _, text := range tieTexts(p) {
			facts, causes, _ := strings.Cut(text, ";")
			if strings.Contains(causes, "shared subcontractor") {
				got = append(got, facts)
			}
		}
		if len(p.Ties) > 0 && (!slices.Equal(got, want) || p.Ties[0].Tenders != 3) {
			t.Errorf("%s has %v", p.ID(), p.Ties)
		}
		tied += min(len(p.Ties), 1)
	}
	if tied != 3 {
		t.Errorf("%d profiles have ties, want those of two firms and a group", tied)
	}
}

func TestTiesOfPricesDependOnNeitherOrderNorDuplicatesNorEarlierRevisions(t *testing.T) {
	scores := copying()
	want := linked(t, scores)
	arriving := slices.Concat(scores, scores)
	for i, s := range scores { // earlier revisions, in which other tenders have the copied prices
		earlier := *scores[len(scores)-1-i]
		earlier.Key = s.Key
		earlier.Version.Revision = s.Version.Revision - 1
		arriving = append(arriving, &earlier)
	}
	rand.New(rand.NewPCG(2, 0)).Shuffle(len(arriving), func(i, j int) { arriving[i], arriving[j] = arriving[j], arriving[i] })
	if diff := cmp.Diff(want, linked(t, arriving), cmpopts.EquateNaNs()); diff != "" {
		t.Error(diff)
	}
	bare := markettest.New("T0", 0, 0.5, "a=1 b=2")
	bare.Version.Revision = scores[0].Version.Revision + 1
	if before, after := want[tender.OfTender][0], linked(t, append(scores, bare))[tender.OfTender][0]; len(before.Ties) != 1 || len(after.Ties) != 0 {
		t.Errorf("a revision without items turns %v into %v", before.Ties, after.Ties)
	}
}

func TestOneFirmAndPartnersHaveNoTieOfPrices(t *testing.T) {
	for name, c := range map[string]struct {
		bidders, links, want []string
	}{
		"rivals":             {[]string{"a", "b", "c"}, nil, []string{"a b"}},
		"one firm":           {[]string{"a", "b", "c"}, []string{"a,b,same"}, nil},
		"a consortium":       {[]string{"a", "x+y", "c"}, nil, []string{"a x", "a y"}},
		"its own consortium": {[]string{"a", "a+y", "c"}, nil, nil},
		"under another id":   {[]string{"a", "x+y", "c"}, []string{"a,x,same"}, nil},
		"partners":           {[]string{"a", "b", "a+b", "c"}, nil, nil},
	} {
		s := markettest.Itemized(rand.New(rand.NewPCG(3, 0)), "T", 0, 60, c.bidders...)
		markettest.Copy(&s.Opening, markettest.BidOf(s, c.bidders[0]), markettest.BidOf(s, c.bidders[1]), 1)
		var got []string
		for _, tie := range linked(t, []*tender.Score{s}, c.links...)[tender.OfTender][0].Ties {
			if ties.OfPrices(tie.Text) {
				got = append(got, min(tie.BidderID, tie.OtherID)+" "+max(tie.BidderID, tie.OtherID))
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
