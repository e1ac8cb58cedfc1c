package recommend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/terms"
)

// Company is a past winner or an entry of the register.
type Company struct {
	ID, Name string
	Active   bool
}

// FindCompanies returns the market's company that has the query as its id. Failing that, it returns those whose id or
// name has every word of the query, whatever the case and the accents, by name. A nil model finds none.
func (m *Model) FindCompanies(market, query string) (found []Company) {
	in, words := m.market(market), strings.Fields(terms.Fold(query))
	if in == nil || len(words) == 0 {
		return nil
	}
	for c := range in.companies {
		if c.ID == query {
			return []Company{c}
		}
		text := terms.Fold(c.ID + " " + c.Name)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			found = append(found, c)
		}
	}
	slices.SortFunc(found, func(a, b Company) int { return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.ID, b.ID)) })
	return found
}

// companies yields each company once, under the name that lists give it.
func (m *marketModel) companies(yield func(Company) bool) {
	for id, number := range m.numbers {
		if !yield(Company{id, m.candidate(number, 0, nil).Name, m.active(number)}) {
			return
		}
	}
	for row := range m.register.Len() {
		id := m.register.IDs.At(row)
		if _, won := m.numbers[id]; !won && !yield(Company{id, m.register.Names.At(row), m.register.Active[row]}) {
			return
		}
	}
}
