package evidence

import (
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// A past tender is called similar from this likeness of title up, or from half of it in a close category. A
// category alone is not enough, as buyers file much under a few broad ones.
const similarTitle, closeCategory = 0.3, 0.85

func (l *likeness) similar() bool {
	return l.title >= similarTitle || l.title >= similarTitle/2 && l.category >= closeCategory
}

// The kinds of past tender that reasons count, the most telling first. A tender counts under the first that fits.
const (
	similarFromBuyer = iota
	similarNearby
	similar
	categoryFromBuyer
	fromBuyer
	category
	relatedCategory
	inArea
	sharedWords
	unrelated
	kinds
)

var wording = [kinds]struct {
	before, after string
	// apartFrom has a bit for each kind whose tenders these words would cover too. After one of those, these are "other".
	apartFrom uint
}{
	similarFromBuyer:  {"similar ", " from this buyer", 0},
	similarNearby:     {"similar ", " in this area", 1 << similarFromBuyer},
	similar:           {"similar ", "", 1<<similarFromBuyer | 1<<similarNearby},
	categoryFromBuyer: {"", " in this category from this buyer", 1 << similarFromBuyer},
	fromBuyer:         {"", " from this buyer", 1<<similarFromBuyer | 1<<categoryFromBuyer},
	category:          {"", " in this category", 1<<category - 1},
	relatedCategory:   {"", " in a related category", 0},
	inArea:            {"", " in this area", 1<<inArea - 1},
	sharedWords:       {"", " with a partly similar title", 0},
	unrelated:         {"", "", 0},
}

func (s *Search) kindOf(t int32, l *likeness) int {
	s.compare(t, l)
	alike := l.similar()
	filed := s.same(&s.tenders[t], ledger.Category) > 0
	switch {
	case alike && l.buyer > 0:
		return similarFromBuyer
	case alike && s.notice.sameArea(&s.tenders[t]):
		return similarNearby
	case alike:
		return similar
	case filed && l.buyer > 0:
		return categoryFromBuyer
	case l.buyer > 0:
		return fromBuyer
	case filed:
		return category
	case l.category >= closeCategory/2:
		return relatedCategory
	case s.notice.sameArea(&s.tenders[t]):
		return inArea
	case l.title >= similarTitle/2:
		return sharedWords
	}
	return unrelated
}

// Reasons say what in its past speaks for a company. There is always at least one.
func (s *Search) Reasons(company int32) []string {
	reasons := make([]string, 0, 3)
	won := s.count(s.wins.At(int(company)))
	for kind := range kinds {
		if won[kind].tenders > 0 && (len(reasons) == 0 || len(reasons) == 1 && (kind < relatedCategory || kind == inArea)) {
			var title string
			if len(reasons) == 0 {
				title = s.ledger.Titles.At(int(won[kind].closest))
			}
			reasons = append(reasons, won.phrase(kind, title))
		}
	}
	if s.tradeInName.Cosine[company] >= similarTitle/2 {
		reasons = append(reasons, "its name is like a word of the title")
	}
	if len(reasons) == 0 {
		reasons = append(reasons, "won this tender, and no other")
	} else if s.Local() && !s.InReach(company) {
		reasons = append(reasons, "but it is not known to have won nearby")
	}
	return reasons
}

// counts sums up a company's tenders of each kind.
type counts [kinds]struct {
	tenders  int
	last     tender.Date
	closest  int32
	likeness float32 // of the closest
}

func (s *Search) count(tenders []int32) (all counts) {
	var l likeness
	for _, t := range tenders {
		if s.tenders[t].key == s.notice.key {
			continue
		}
		c := &all[s.kindOf(t, &l)]
		c.tenders++
		c.last = tender.Date(s.tenders[t].date)
		if likeness := l.title + l.category/4; likeness >= c.likeness {
			c.closest, c.likeness = t, likeness
		}
	}
	return all
}

func (all *counts) phrase(kind int, title string) string {
	c, w := &all[kind], &wording[kind]
	other, noun, when, example := " ", "tenders", ", the last in ", ", such as “"
	if c.tenders == 1 {
		noun, when, example = "tender", ", in ", ": “"
	}
	for earlier := range kind {
		if all[earlier].tenders > 0 && w.apartFrom&(1<<earlier) != 0 {
			other = " other "
		}
	}
	phrase := append(make([]byte, 0, 192), "won "+strconv.Itoa(c.tenders)+other+w.before+noun+w.after...)
	if c.last.Known() {
		phrase = c.last.Time().AppendFormat(append(phrase, when...), "January 2006")
	}
	title = shorten(title)
	if title != "" {
		phrase = append(append(append(phrase, example...), title...), "”"...)
	}
	return string(phrase)
}

// quotedCharacters is as much of a title as a reason quotes.
const quotedCharacters = 70

func shorten(title string) string {
	characters := 0
	for at := range title {
		characters++
		if characters > quotedCharacters {
			title = strings.TrimSpace(title[:at]) + "…"
			break
		}
	}
	return strings.Join(strings.Fields(title), " ")
}
