package identity

import (
	"cmp"
	"context"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// entry is one of a firm's names, as it is compared with those of other firms.
type entry struct {
	tender.Name
	text  string
	firm  int32
	joint bool // it names a consortium
	words []int32
	pairs letterPairs
}

// catalogue holds each firm's names, one for each stem.
type catalogue struct {
	vocabulary
	entries []entry
}

func (f *Firms) catalogue() *catalogue {
	c := &catalogue{numbers: map[string]int32{}, entries: make([]entry, 0, len(f.spellings))}
	for i := range f.spellings {
		if s := &f.spellings[i]; s.seen {
			for text, name := range s.comparedNames {
				c.entries = append(c.entries, entry{Name: name, text: text, firm: f.firm[i]})
			}
		}
	}
	slices.SortFunc(c.entries, func(a, b entry) int {
		if order := strings.Compare(a.Stem, b.Stem); order != 0 {
			return order
		}
		// The name that states a form, and then the one that is most spaced out, stands for the others.
		return cmp.Or(cmp.Compare(a.firm, b.firm), strings.Compare(b.Form, a.Form),
			cmp.Compare(strings.Count(b.text, " "), strings.Count(a.text, " ")), strings.Compare(a.text, b.text))
	})
	c.entries = slices.CompactFunc(c.entries, func(a, b entry) bool { return a.firm == b.firm && a.Stem == b.Stem })
	for i := range c.entries {
		e := &c.entries[i]
		e.words, e.pairs = c.split(e.text), letterPairsOf(e.Stem)
		e.joint = c.namesConsortium(e)
	}
	c.weigh(len(c.entries))
	return c
}

// consortiumWords mark firms that bid together, and have no other use in a name.
var consortiumWords = strings.Fields("jv venture consortium consorcio konsorcjum ute arge bietergemeinschaft groupement rti")

// partners matches the slash between two firms, and not that in "A/S".
var partners = regexp.MustCompile(`\pL\pL[.\s]*/|/\s*\pL\pL`)

func (c *catalogue) namesConsortium(e *entry) bool {
	if strings.Contains(e.text, "/") && partners.MatchString(e.text) {
		return true
	}
	return strings.Contains(e.text, "共同企業体") ||
		slices.ContainsFunc(e.words, func(w int32) bool { return slices.Contains(consortiumWords, c.words[w].text) })
}

// comparedNames adds to a spelling's names the id of one word that has no name beside it, as it may be a name.
func (s *spelling) comparedNames(yield func(string, tender.Name) bool) {
	if s.isID && len(s.names) == 0 && tender.NameOnly(s.text, s.text) {
		yield(s.text, tender.ParseName(s.text))
		return
	}
	s.parsedNames(yield)
}

// letterPairs is a hashed set of the pairs of adjacent letters in a stem. It rules out most pairs of names at the cost
// of a few instructions.
type letterPairs [4]uint64

func letterPairsOf(stem string) (set letterPairs) {
	const spread = 0x9E3779B1 // 2^32 over the golden ratio, whose multiples differ in their top bits
	var last rune
	for _, r := range stem {
		bit := (uint32(last)<<8 ^ uint32(r)) * spread >> 24
		set[bit/64] |= 1 << (bit % 64)
		last = r
	}
	return set
}

// mostlyShared reports whether over half of the smaller set is in the other.
func (p *letterPairs) mostlyShared(o *letterPairs) bool {
	var own, other, shared int
	for i := range p {
		own += bits.OnesCount64(p[i])
		other += bits.OnesCount64(o[i])
		shared += bits.OnesCount64(p[i] & o[i])
	}
	return 2*shared > min(own, other)
}

// neighbours is how many following names each is compared with, in each order. It keeps the work linear, however many
// names share a word.
const neighbours = 8

// eachNeighbour visits the pairs of entries that lie close in any of three orders: by the start of the stem, by its
// end, and by their rarest words. One typo leaves the start or the end whole, and added words leave the rare ones.
func (c *catalogue) eachNeighbour(ctx context.Context, visit func(a, b int32)) error {
	for _, order := range []func() []int32{c.byStart, c.byEnd, c.byRareWords} {
		sorted := order()
		for i, a := range sorted {
			if err := ctx.Err(); err != nil {
				return err
			}
			for _, b := range sorted[i+1 : min(i+1+neighbours, len(sorted))] {
				if x, y := &c.entries[a], &c.entries[b]; x.firm != y.firm && x.pairs.mostlyShared(&y.pairs) {
					visit(min(a, b), max(a, b))
				}
			}
		}
	}
	return nil
}

func (c *catalogue) byStart() []int32 { return newSets(len(c.entries)) }

func (c *catalogue) byEnd() []int32 {
	reversed := make([]string, len(c.entries))
	for i := range c.entries {
		letters := []byte(c.entries[i].Stem)
		slices.Reverse(letters)
		reversed[i] = string(letters)
	}
	order := c.byStart()
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(strings.Compare(reversed[a], reversed[b]), cmp.Compare(a, b)) })
	return order
}

// byRareWords lists an entry under each of the two rarest words that it shares with any other, and there by the other
// of the two.
func (c *catalogue) byRareWords() []int32 {
	var listed [][3]int32
	var shared []int32
	for i := range c.entries {
		shared = append(shared[:0], c.entries[i].words...)
		shared = slices.DeleteFunc(shared, func(w int32) bool { return c.words[w].uses == 1 })
		slices.SortFunc(shared, func(a, b int32) int { return cmp.Or(cmp.Compare(c.words[a].uses, c.words[b].uses), cmp.Compare(a, b)) })
		switch {
		case len(shared) == 1:
			listed = append(listed, [3]int32{shared[0], -1, int32(i)})
		case len(shared) > 1:
			listed = append(listed, [3]int32{shared[0], shared[1], int32(i)}, [3]int32{shared[1], shared[0], int32(i)})
		}
	}
	slices.SortFunc(listed, func(a, b [3]int32) int { return slices.Compare(a[:], b[:]) })
	order := make([]int32, len(listed))
	for i := range listed {
		order[i] = listed[i][2]
	}
	return order
}
