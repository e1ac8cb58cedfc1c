package identity

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// match is two entries whose names are alike.
type match struct {
	a, b  int32
	score float64
}

// Suggested lists the pairs of firms that may be one, the likeliest first: typos, truncations, and names that differ in
// the legal form. All of them can be confirmed together, as no chain of them joins firms that are said to be distinct,
// or whose names are unlike. The time grows about as the number of names.
func (f *Firms) Suggested(ctx context.Context) ([]Alias, error) {
	if f == nil {
		return nil, nil
	}
	s := &suggester{Firms: f, comparison: comparison{catalogue: f.catalogue()}}
	matches, err := s.matches(ctx)
	if err != nil {
		return nil, err
	}
	return s.choose(matches), nil
}

type suggester struct {
	*Firms
	comparison
}

// matches lists the pairs that are alike enough, the best first.
func (s *suggester) matches(ctx context.Context) ([]match, error) {
	var found []match
	err := s.eachNeighbour(ctx, func(a, b int32) {
		if score := s.score(a, b); score >= leastScore {
			found = append(found, match{a, b, score})
		}
	})
	slices.SortFunc(found, func(x, y match) int {
		return cmp.Or(cmp.Compare(y.score, x.score), cmp.Compare(x.a, y.a), cmp.Compare(x.b, y.b))
	})
	return slices.Compact(found), err
}

// score is 0 for two firms that have ids, unless the names are equal and one id looks like a slip for the other.
func (s *suggester) score(a, b int32) float64 {
	x, y := &s.entries[a], &s.entries[b]
	if s.hasTrueID(x.firm) && s.hasTrueID(y.firm) && (!x.Fits(y.Name) || !idsAlike(s.spellings[x.firm].text, s.spellings[y.firm].text)) {
		return 0
	}
	return s.compare(x, y)
}

// hasTrueID reports whether a firm's id has a name beside it. One without may be a name itself.
func (f *Firms) hasTrueID(firm int32) bool { return len(f.spellings[firm].names) > 0 }

func idsAlike(a, b string) bool {
	const serialDigits = 6 // ids this short may be numbered in turn, so that each is one slip from the next
	a, b = tender.Letters(a), tender.Letters(b)
	return a == b || utf8.RuneCountInString(a) > serialDigits && withinEdits(a, b, 1)
}

// choose takes the best matches that fit those already taken. Where one is passed over, the one taken tells of it.
func (s *suggester) choose(matches []match) (aliases []Alias) {
	groups := newGroups(s)
	first := map[int32]int{} // each firm's best suggestion, until it has told of a rival
	for _, m := range matches {
		a, b := s.entries[m.a].firm, s.entries[m.b].firm
		switch {
		case groups.together(a, b) || groups.saidDistinct(a, b):
		case groups.join(m):
			for _, firm := range [...]int32{a, b} {
				if _, has := first[firm]; !has {
					first[firm] = len(aliases)
				}
			}
			aliases = append(aliases, s.alias(m))
		default:
			for _, pair := range [...][2]int32{{a, b}, {b, a}} {
				if i, has := first[pair[0]]; has && i >= 0 {
					aliases[i].Reasons = append(aliases[i].Reasons, s.rival(pair[0], pair[1]))
					first[pair[0]] = -1
				}
			}
		}
	}
	return aliases
}

func (s *suggester) rival(firm, other int32) string {
	return fmt.Sprintf("%s could also be %s", quote(s.spellings[firm].text), quote(s.spellings[other].text))
}

func (s *suggester) alias(m match) Alias {
	a, b := &s.entries[m.a], &s.entries[m.b]
	if a.firm > b.firm {
		a, b = b, a
	}
	alias := Alias{ID: s.spellings[a.firm].text, Other: s.spellings[b.firm].text, Status: Suggested, Score: m.score}
	for _, e := range [...]*entry{a, b} {
		if id := &s.spellings[e.firm]; id.text != e.text && id.name != e.Name {
			alias.Reasons = append(alias.Reasons, fmt.Sprintf("%s has the name %s", quote(id.text), quote(e.text)))
		}
	}
	s.compare(&s.entries[m.a], &s.entries[m.b])
	alias.Reasons = append(alias.Reasons, s.reasons()...)
	if s.hasTrueID(a.firm) && s.hasTrueID(b.firm) {
		alias.Reasons = append(alias.Reasons, "the ids differ by no more than case, punctuation and one typo")
	}
	return alias
}

// groups are the firms as they would be if every suggestion so far were confirmed.
type groups struct {
	*suggester
	partition
	matched map[int32][]int32 // for each group, the entries by which its firms were matched
}

func newGroups(s *suggester) *groups {
	g := &groups{s, newPartition(len(s.spellings)), map[int32][]int32{}}
	for _, pair := range s.distinct {
		g.keepApart(s.firm[pair[0]], s.firm[pair[1]])
	}
	return g
}

// maxGroup bounds the names that suggestions chain together. More than this are a family of firms, not one.
const maxGroup = 24

// join joins the groups of a match, unless a name of one is unlike a name of the other. So "Alder" does not tie "Alder
// Paving" to "Alder Foods".
func (g *groups) join(m match) bool {
	a, b := g.find(g.entries[m.a].firm), g.find(g.entries[m.b].firm)
	inA, inB := g.matchedWith(a, m.a), g.matchedWith(b, m.b)
	if len(inA)+len(inB) > maxGroup {
		return false
	}
	for _, x := range inA {
		for _, y := range inB {
			if g.score(min(x, y), max(x, y)) == 0 {
				return false
			}
		}
	}
	kept, dropped := g.union(a, b)
	delete(g.matched, dropped)
	g.matched[kept] = slices.Concat(inA, inB)
	return true
}

func (g *groups) matchedWith(group, entry int32) []int32 {
	if slices.Contains(g.matched[group], entry) {
		return g.matched[group]
	}
	return append(slices.Clip(g.matched[group]), entry)
}
