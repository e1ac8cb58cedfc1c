package index

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// mostChoices bounds the buyers and categories that a filter suggests.
const mostChoices = 40

// trait is a buyer or a category.
type trait struct {
	name       string
	searchable tender.Searchable
	flags      int
	// firmFlags counts each firm's flagged tenders that have it.
	firmFlags map[code]int32
}

// traits holds the buyers, or the categories, that flagged tenders have had.
type traits map[code]*trait

// matching returns those that some flag has and that a person means by a text: the one that is spelt just so, or else those
// with a word that starts so, or else those that have it anywhere. So a category of 45 is not found in 33450000.
func (all traits) matching(text string) traits {
	letters := tender.NewSearchable(text).Letters
	for _, fits := range []func(*trait) bool{
		func(t *trait) bool { return t.name == text },
		func(t *trait) bool { return letters != "" && t.hasWordStarting(letters) },
		func(t *trait) bool { return letters != "" && strings.Contains(t.searchable.Letters, letters) },
	} {
		found := traits{}
		for c, t := range all {
			if t.flags > 0 && fits(t) {
				found[c] = t
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return traits{}
}

func (t *trait) hasWordStarting(letters string) bool {
	for word := range t.searchable.Words() {
		if strings.HasPrefix(t.searchable.From(word), letters) {
			return true
		}
	}
	return false
}

// commonest names those that some flag has, the one with the most first.
func (all traits) commonest() (names []string) {
	var flagged []*trait
	for _, t := range all {
		if t.flags > 0 {
			flagged = append(flagged, t)
		}
	}
	slices.SortFunc(flagged, func(a, b *trait) int { return cmp.Or(b.flags-a.flags, cmp.Compare(a.name, b.name)) })
	for _, t := range flagged {
		names = append(names, t.name)
	}
	return names
}

// Choices are what a filter suggests, each in the order of the alphabet.
type Choices struct {
	// Buyers and Categories are those with the most flagged tenders.
	Buyers, Categories []string
	Currencies         []string
}

func (q *queue) findChoices() Choices {
	first := func(names []string) []string {
		return slices.Sorted(slices.Values(names[:min(len(names), mostChoices)]))
	}
	choices := Choices{Buyers: first(q.buyers.commonest()), Categories: first(q.categories.commonest())}
	for unit, u := range q.units {
		if unit.Currency != "" && u.flags > 0 {
			choices.Currencies = append(choices.Currencies, unit.Currency)
		}
	}
	slices.Sort(choices.Currencies)
	return choices
}

// Choices returns what a filter suggests.
func (x *Index) Choices() Choices {
	x.queue.mu.RLock()
	defer x.queue.mu.RUnlock()
	return x.queue.choices()
}

// Matches names the buyers and the categories that a filter is taken to mean, in any market, those with the most flags first.
func (x *Index) Matches(f Filter) (buyers, categories []string) {
	x.queue.mu.RLock()
	defer x.queue.mu.RUnlock()
	if f.Buyer != "" {
		buyers = x.queue.buyers.matching(f.Buyer).commonest()
	}
	if f.Category != "" {
		categories = x.queue.categories.matching(f.Category).commonest()
	}
	return buyers, categories
}
