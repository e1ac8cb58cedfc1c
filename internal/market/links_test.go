package market_test

import (
	"fmt"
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
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// linksOf reads links written as "a,b,owner", with a detail and a source after that. A leading "-" takes one back.
func linksOf(t *testing.T, lines ...string) *tender.Links {
	t.Helper()
	links := new(tender.Links)
	for _, line := range lines {
		rest, withdrawn := strings.CutPrefix(line, "-")
		f := strings.Split(rest+",,", ",")
		link := tender.Link{BidderID: f[0], OtherID: f[1], Relation: tender.Relation(f[2]), Detail: f[3], Source: f[4], Withdrawn: withdrawn}
		check(t, link.Normalize())
		links.Add(link)
	}
	return links
}

func linked(t *testing.T, scores []*tender.Score, lines ...string) outcome {
	t.Helper()
	book := market.Book{Links: linksOf(t, lines...)}
	for _, s := range scores {
		book.Add(s)
	}
	return outcomeOf(t, &book)
}

func tieTexts(p *tender.Profile) (texts []string) {
	for _, tie := range p.Ties {
		texts = append(texts, strings.TrimSuffix(tie.Text, ", and bid against each other in this tender"))
	}
	return texts
}

// crowd gives so many links from a pattern, in which # stands for another firm in each.
func crowd(size int, pattern string) (lines []string) {
	for i := range size {
		lines = append(lines, strings.ReplaceAll(pattern, "#", fmt.Sprint("x", i)))
	}
	return lines
}

func TestWhichLinksTieRivals(t *testing.T) {
	atMain := []string{"a,,address,1 Main St.,r1", "b,,address,1 MAIN ST,r2"}
	shared := []string{"a and b share an address (1 MAIN ST)"}
	for name, c := range map[string]struct{ links, want []string }{
		"a pair":                    {[]string{"b,a,director"}, []string{"a and b share a director"}},
		"one firm":                  {[]string{"a,b,same", "a,b,owner"}, []string{"a and b are taken to be one firm"}},
		"distinct":                  {[]string{"a,b,distinct"}, nil},
		"partners":                  {[]string{"c,d,owner"}, nil},
		"by another id":             {[]string{"a,old,same", "old,b,owner"}, []string{"a and b share an owner"}},
		"taken back by another id":  {[]string{"a,old,same", "a,b,owner", "-old,b,owner"}, nil},
		"a parent that never bids":  {[]string{"a,p,owner", "b,p,owner"}, []string{"a and b are linked by ownership through other firms"}},
		"two different owners":      {[]string{"a,p,owner,Ash", "b,p,owner,Elm"}, nil},
		"a chain of directors":      {[]string{"a,p,director", "b,p,director"}, nil},
		"facts of two releases":     {atMain, shared},
		"a corrected release":       {append(atMain[:2:2], "b,,address,9 High St,r2"), nil},
		"one of two releases":       {append(atMain[:2:2], "b,,address,1 MAIN ST,r3", "-b,,address,,r2"), shared},
		"a fact taken back":         {slices.Concat([]string{"-b,,address,1 main st"}, atMain), nil},
		"a pair taken back":         {append(atMain[:2:2], "-a,b,address"), nil},
		"other numbers":             {[]string{"a,,address,1-23 Main St", "b,,address,12-3 Main St"}, nil},
		"a telephone":               {[]string{"a,,contact,+44 20 7946 0001", "b,,contact,020 7946 0001"}, []string{"a and b share a contact (+44 20 7946 0001)"}},
		"a placeholder":             {[]string{"a,,contact,000 000 000", "b,,contact,000 000 000"}, nil},
		"as many as may share":      {append(crowd(ties.MostSharing-2, "#,,address,1 Main St"), atMain...), shared},
		"an office block":           {append(crowd(ties.MostSharing-1, "#,,address,1 Main St"), atMain...), nil},
		"an office block, as pairs": {append(crowd(ties.MostSharing-1, "#,a,address"), "a,b,address"), nil},
		"an agent, as pairs":        {append(crowd(ties.MostSharing-1, "#,a,contact"), "a,b,contact"), nil},
		"a large holding":           {append(crowd(50, "#,a,owner"), "a,b,owner"), []string{"a and b share an owner"}},
	} {
		p := linked(t, []*tender.Score{markettest.New("t", 0, 0.5, "a=100 b=104 c+d=110")}, c.links...)[tender.OfTender][0]
		if got := tieTexts(p); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAGroupOfOneOwnerIsDescribedAsThat(t *testing.T) {
	scores := slices.Concat(markettest.Honest(300), markettest.Series("road", 0, 20, 0.99, markettest.Always("a=100 b=104 c=104.1")))
	plain := linked(t, scores)[tender.OfGroup][0]
	for _, c := range []struct {
		links    []string
		ties     int
		oneOwner bool
	}{
		{[]string{"a,b,owner", "a,c,owner"}, 3, true},
		{[]string{"a,,owner,Ash plc", "b,,owner,Ash plc", "c,,owner,ASH PLC"}, 3, true},
		{[]string{"a,b,owner", "a,honest-1,owner"}, 1, false},
		{[]string{"a,b,owner", "a,c,owner", "-b,c,owner"}, 2, false},
		{[]string{"a,b,address", "a,c,address", "b,c,address"}, 3, false},
	} {
		g := linked(t, scores, c.links...)[tender.OfGroup][0]
		said := strings.Contains(g.Reasons[0], "one owner")
		if said != c.oneOwner || said == strings.Contains(g.Notes[0], "ruling out: common owners") || len(g.Ties) != c.ties || g.Ties[0].Tenders != 20 {
			t.Errorf("%q: the reasons are %q, the notes %q and the ties %v", c.links, g.Reasons, g.Notes, g.Ties)
		}
		if g.Score != plain.Score || g.Status != plain.Status {
			t.Errorf("%q moved the score from %v to %v", c.links, plain.Score, g.Score)
		}
	}
}

func TestAFirmThatBidsUnderTwoIDsIsNotItsOwnRival(t *testing.T) {
	o := linked(t, markettest.Series("road", 0, 5, 0.5, markettest.Always("a=100 b=100")), "a,b,same")
	firm := o[tender.OfFirm][0]
	if len(o[tender.OfFirm]) != 1 || firm.Firm.Tenders != 5 || firm.Firm.Wins != 5 || len(firm.Firm.CoBidders) != 0 || firm.Ties[0].Tenders != 5 {
		t.Errorf("got %+v with %+v", firm, firm.Firm)
	}
	if flags := o[tender.OfTender][0].RedFlags; len(flags) != 1 || flags[0].Name != "single bid" {
		t.Errorf("the red flags are %v", flags)
	}
}

// respelled gives a market whose firms have names for ids, each spelled as spell says.
func respelled(t *testing.T, spell func(name string) string) score.Openings {
	openings, _ := simulated(t, simulate.Config{Seed: 3, Tenders: 400, Cartels: 2})
	for i := range openings {
		for j := range openings[i].Bids {
			b := &openings[i].Bids[j]
			b.BidderID, b.BidderName = spell("Works "+b.BidderID+" Paving, Inc."), ""
			b.Amount += float64(j) // equal bids are ordered by their ids as written
		}
		check(t, openings[i].Normalize())
	}
	return openings
}

func TestSpellingsGiveTheResultsOfOneName(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	seen := map[string]bool{}
	varied := respelled(t, func(name string) string {
		if !seen[name] {
			seen[name] = true
			return name
		}
		return []string{name, strings.ToUpper(name), strings.TrimSuffix(name, ", Inc.")}[random.IntN(3)]
	})
	want := analyse(t, respelled(t, func(name string) string { return name }))
	got := analyse(t, varied)
	if diff := cmp.Diff(want, got, cmpopts.EquateNaNs(), cmpopts.IgnoreFields(tender.Profile{}, "Aliases", "Version")); diff != "" || len(want[tender.OfGroup]) == 0 {
		t.Errorf("of %d groups: %s", len(want[tender.OfGroup]), diff)
	}
}

func TestPrioritizeSeesTheFirmsAndTiesThatABookDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	openings := respelled(t, func(name string) string { return []string{name, strings.ToUpper(name)}[random.IntN(2)] })
	openings[1].Bids[0].BidderName = openings[1].Bids[0].BidderID // so that the ids alone do not tell the names
	links := new(tender.Links)
	contested := slices.DeleteFunc(slices.Clone(openings), func(o tender.Opening) bool { return o.Listed() < 2 })
	for i, relation := range []tender.Relation{tender.Same, tender.SharedOwner, tender.SharedAddress} {
		links.Add(tender.Link{BidderID: contested[i].Bids[0].BidderID, OtherID: contested[i].Bids[1].BidderID, Relation: relation})
	}
	book := bookOf(scored(t, openings))
	book.Links = links
	profiles := map[tender.Key]*tender.Profile{}
	for _, p := range outcomeOf(t, book)[tender.OfTender] {
		profiles[p.Key] = p
	}
	tied := 0
	run := &score.Run{Tenders: openings, Links: links}
	check(t, market.Prioritize(t.Context(), run, score.Starter(), score.DefaultBudget, func(_ int, s *tender.Score, r history.Priority) error {
		p := profiles[s.Key]
		got := slices.DeleteFunc(slices.Clone(s.Notes), func(note string) bool { return !strings.Contains(note, "against each other") })
		if !cmp.Equal(p.Priority, r.Value, cmpopts.EquateNaNs()) || !slices.Equal(got, ties.Notes(nil, p.Ties)) {
			t.Errorf("%s has %v and %q, and in the book %v and %v", s.TenderID, r.Value, got, p.Priority, p.Ties)
		}
		tied += len(got)
		return nil
	}))
	if tied < 3 {
		t.Errorf("%d ties were found", tied)
	}
}

type unlabelled struct{ score.Openings }

func (unlabelled) Label(int) tender.Label { return "" }

func TestTrainingSeesEachFirmUnderOneID(t *testing.T) {
	source := unlabelled{score.Openings{markettest.New("t", 0, 0.5, "b=100 c+z=110").Opening}}
	var o tender.Opening
	market.Identified(source, linksOf(t, "b,old,same", "y,z,same", "b,c,same")).Opening(0, &o)
	if got := o.Bids[1].Members; !slices.Equal(got, []string{"b", "z"}) || source.Openings[0].Bids[1].Members[0] != "c" {
		t.Errorf("the members are %q", got)
	}
}

func TestARevisedAwaySpellingNoLongerCounts(t *testing.T) {
	var book market.Book
	add := func(id string, revision int64, name string, status tender.BidStatus) {
		s := markettest.New(id, 0, 0.5, "x=100 y=110")
		s.Bids[0].BidderID, s.Bids[0].Status = name, status
		s.Version.Revision = revision
		book.Add(s)
	}
	add("1", 1, "Alder Paving", tender.BidValid)
	add("2", 1, "Alder Paving Inc", tender.BidValid)
	add("3", 1, "Alder Paving LLC", tender.BidWithdrawn)
	if id := book.Review("m").FirmID("Alder Paving"); id != "Alder Paving" {
		t.Errorf("with two legal forms that fit, it is %s", id)
	}
	add("3", 2, "x", tender.BidValid)
	if id := book.Review("m").FirmID("Alder Paving"); id != "Alder Paving Inc" {
		t.Errorf("with one legal form left, it is %s", id)
	}
}
