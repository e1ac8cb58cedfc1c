package terms_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/terms"
)

func index(texts ...string) *terms.Index {
	all := columns.TextsOf(len(texts), func(i int) string { return texts[i] })
	return terms.NewCorpus(&all).Index(len(texts))
}

func Example() {
	titles := []string{"School meals", "Vinterväghållning", "道路舗装工事"}
	var matches terms.Matches
	for _, query := range []string{"VAGHALLNING", "舗装の補修"} {
		index(titles...).Search(terms.Split(nil, query), 1000, &matches)
		for _, i := range matches.Found {
			fmt.Println(titles[i])
		}
	}
	// Output:
	// Vinterväghållning
	// 道路舗装工事
}

func TestAnotherSpellingOfATextHasTheCosineOne(t *testing.T) {
	x := index("Reparación de vías 12", "Reparación de tejados", "", "Papel")
	var m terms.Matches
	x.Search(terms.Split(nil, "papel"), 1000, &m) // which must leave nothing behind
	x.Search(terms.Split(nil, "ＶＩＡＳ, reparacion  DE (12)"), 1000, &m)
	if c := m.Cosine; math.Abs(float64(c[0])-1) > 1e-6 || c[1] <= 0 || c[1] > 0.5 || c[2] != 0 || c[3] != 0 {
		t.Errorf("the cosines are %v", c)
	}
}

func TestASmallBudgetGoesToTheRarestTerms(t *testing.T) {
	var m terms.Matches
	index("supply 7", "supply 8", "supply 9").Search(terms.Split(nil, "supply 7"), 1, &m)
	if len(m.Found) != 1 || m.Found[0] != 0 {
		t.Errorf("found %v", m.Found)
	}
}
