package identity

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func lines(aliases []Alias) (all []string) {
	for _, a := range aliases {
		all = append(all, fmt.Sprintf("%s | %s | %s", a.ID, a.Other, strings.Join(a.Reasons, "; ")))
	}
	return all
}

func TestEachMergeHasItsReason(t *testing.T) {
	f := Resolve(named("Alder Inc", "ALDER, INC.", "Alder Incorporated", "Alder", "7=Birch Ltd", "8=", "BIRCH", "Aldre Inc", "ALDRE INC"),
		[]tender.Link{same("7", "8"), same("Aldre Inc", "Alder Inc")})
	want := []string{
		"7 | 8 | links say that they are one firm",
		"7 | BIRCH | the id has the name “Birch Ltd”",
		"Alder Inc | ALDER, INC. | the names differ only in case, accents, spacing or punctuation",
		"Alder Inc | ALDRE INC | they are joined through another of the firm's spellings",
		"Alder Inc | Alder | one name lacks the legal form, and no other form fits",
		"Alder Inc | Alder Incorporated | the names are equal, with the legal form written in two ways",
		"Alder Inc | Aldre Inc | links say that they are one firm",
	}
	if diff := cmp.Diff(want, lines(f.Merged())); diff != "" {
		t.Error(diff)
	}
}

func TestWhatIsSuggestedAndWhy(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{"Alder Paving Inc", "Alder Pavnig Inc", "“paving” and “pavnig” may differ by a typo"},
		{"Alder Construction Inc", "Alder Constr", "“constr” may be short for “construction”"},
		{"Alder Paving and Sealing Inc", "Alder Paving", "one name adds “sealing”"},
		{"Alder Inc", "Alder LLC", "the legal forms differ: INC and LLC"},
		{"Smith & Sons Ltd", "Smith and Sons Ltd", "the names have the same main words"},
		{"Jan Kowalski", "Kowalski Jan", "the words are in another order"},
		{"Alder Road Works", "Alder Roadworms", "“road works” and “roadworms” differ in spacing, and by one typo at most"},
		{"ООО «Стройсервис Урал»", "ООО Стройсевис Урал", "“стройсевис” and “стройсервис” may differ by a typo"},
		{"株式会社山田建設工業", "山田建設", "one name adds “工業”"},
		{"Alder=", "ALDER=", "the names differ only in case, accents, spacing or punctuation"},
		{"Alder Paving Inc", "Alder Foods Inc", ""},
		{"Solar Park 1 Ltd", "Solar Park 2 Ltd", ""},
		{"Solar Park II Ltd", "Solar Park III Ltd", ""},
		{"Alder Paving, Inc.", "Alder Paving, Inc./Birch", ""},
		{"Alder Paving SL", "UTE Alder Paving", ""},
		{"Firm A", "Firm B", ""},
		{"J. Smith Ltd", "T. Smith Ltd", ""},
		{"山田建設", "山本建設", ""},
		{"山田建設", "田山建設", ""},
		{"1=Alder Inc", "2=Alder Inc", ""},
		{"A-1", "A1", ""},
	} {
		aliases := suggested(t, Resolve(named(c.a, c.b), nil))
		var got []string
		for _, alias := range aliases {
			got = append(got, alias.Reasons...)
			if alias.Score <= 0 || alias.Score >= 1 || alias.Status != Suggested {
				t.Errorf("%+v", alias)
			}
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s and %s: got %q, want %q", c.a, c.b, got, c.want)
		}
	}
}

func TestAMistypedIDIsSuggested(t *testing.T) {
	got := lines(suggested(t, Resolve(named("B8356640=Alder SL", "B8356604=ALDER, S.L.", "A1111111=Alder SL"), nil)))
	if len(got) != 1 || !strings.HasPrefix(got[0], "B8356604 | B8356640 | ") {
		t.Errorf("got %q", got)
	}
}

func TestSuggestionsDoNotChainUnlikeFirms(t *testing.T) {
	got := lines(suggested(t, Resolve(named("Alder", "Alder Foods Inc", "Alder Paving Inc"), nil)))
	want := []string{"Alder Foods Inc | Alder | one name adds “foods”; “Alder” could also be “Alder Paving Inc”"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAReviewedPairIsNotSuggestedAgain(t *testing.T) {
	bidders := named("Alder Inc", "ALDER INC", "Alder LLC", "Alder")
	for _, link := range []tender.Link{same("Alder LLC", "ALDER INC"), distinct("Alder LLC", "ALDER INC")} {
		links := []tender.Link{link}
		for _, alias := range suggested(t, Resolve(bidders, links)) {
			links = append(links, same(alias.ID, alias.Other))
		}
		f := Resolve(bidders, links)
		if one := f.ID("Alder Inc") == f.ID("Alder LLC"); one != (link.Relation == tender.Same) || len(suggested(t, f)) > 0 {
			t.Errorf("after %v: %v", links, f.Merged())
		}
	}
}

// madeUpNames gives names of a rare word or two and common ones, of which a tenth repeat an earlier one with a typo.
func madeUpNames(count int) (names []string, typos int) {
	random := rand.New(rand.NewPCG(3, 4))
	rare := func() string {
		var word []byte
		for range 4 {
			word = append(word, "bcdfgklmnprstvz"[random.IntN(15)], "aeiou"[random.IntN(5)])
		}
		return string(word)
	}
	common := strings.Fields("construction services paving general industrial northern supplies engineering group trading")
	for len(names) < count {
		name := fmt.Sprintf("%s %s %s", common[random.IntN(len(common))], rare(), common[random.IntN(len(common))])
		names = append(names, name+" Ltd")
		if random.IntN(9) == 0 {
			at := random.IntN(len(name))
			names = append(names, name[:at]+"x"+name[at+1:]+" Ltd")
			typos++
		}
	}
	return names, typos
}

func TestTyposAreFoundAmongManyNamesInAnyOrder(t *testing.T) {
	names, typos := madeUpNames(5000)
	aliases := suggested(t, Resolve(named(names...), nil))
	if len(aliases) < typos*95/100 || len(aliases) > typos*105/100 {
		t.Errorf("%d suggestions for %d typos", len(aliases), typos)
	}
	slices.Reverse(names)
	if diff := cmp.Diff(aliases, suggested(t, Resolve(named(names...), nil))); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkAMillionNames(b *testing.B) {
	names, _ := madeUpNames(1_000_000)
	for b.Loop() {
		if _, err := Resolve(named(names...), nil).Suggested(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
