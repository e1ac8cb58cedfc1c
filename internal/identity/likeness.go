package identity

import (
	"slices"
	"strings"
)

// What differences cost, where a shared word that no other firm has counts 1. They were chosen on half of Spain's ids; see
// TestSpanishSpellings.
const (
	baseCost    = 0.02
	formCost    = 0.15
	reorderCost = 0.15
	// A changed word costs little where either spelling is common, since the other is then likely a slip for it. Where
	// both are rare it is the word that tells firms apart, and rareChangeCost is added in full.
	changeCost     = 0.05
	rareChangeCost = 0.3
	secondTypoCost = 0.15
	// An added word costs a share of its weight, and less where the other name may have been cut off before it.
	addedShare  = 0.5
	cutOffShare = 0.125
	// Two whole names, each with its legal form, of which one has more words, are often sister companies. This share of
	// the shared weight keeps them below typos, however long they are.
	sisterShare = 0.25
	// leastScore is the likeness at which a pair is suggested.
	leastScore = 0.7
	// topScore keeps a suggestion below a merge, when rounded too.
	topScore = 0.99
)

// changeKind is a way in which a word of one name stands in the other.
type changeKind uint8

const (
	typo changeKind = iota
	shortened
	respaced
)

type change struct {
	kind changeKind
	a, b string
}

// comparison is how the words of two names correspond. Its lists are reused from one pair to the next.
type comparison struct {
	*catalogue
	a, b         *entry
	restA, restB []int32 // the words that have no counterpart
	changes      []change
	shared, cost float64
	reordered    bool
}

// compare scores the likeness of two names from 0 to 1: the weight of the words that they share, over that and the
// cost of their differences. It is 0 where each has a word that the other lacks.
func (c *comparison) compare(a, b *entry) float64 {
	*c = comparison{catalogue: c.catalogue, a: a, b: b, restA: c.restA[:0], restB: append(c.restB[:0], b.words...), changes: c.changes[:0]}
	if a.Stem == b.Stem {
		c.restB = c.restB[:0]
		c.shared = max(1, c.weightOf(a.words))
	} else if !c.align() {
		return 0
	}
	c.cost += baseCost
	if a.Form != b.Form && a.Form != "" && b.Form != "" {
		c.cost += formCost
	}
	return min(topScore, c.shared/(c.shared+c.cost))
}

// align reports whether the words of one name all have a counterpart in the other.
func (c *comparison) align() bool {
	c.matchEqual()
	c.matchJoined()
	c.matchRests()
	c.matchChanged()
	if len(c.restA) > 0 && len(c.restB) > 0 {
		return false
	}
	if c.reordered {
		if strings.ContainsFunc(c.a.Stem, isSyllable) {
			return false
		}
		c.cost += reorderCost
	}
	if len(c.restA)+len(c.restB) > 0 && c.a.joint != c.b.joint {
		return false // a consortium is not its member
	}
	c.cost += c.addedCost()
	return true
}

func (c *comparison) addedCost() float64 {
	shorter, longer, added := c.a, c.b, c.restB
	if len(c.restA) > 0 {
		shorter, longer, added = c.b, c.a, c.restA
	}
	switch weight := c.weightOf(added); {
	case len(added) == 0:
		return 0
	case shorter.Form != "" && longer.Form != "":
		return addedShare*weight + sisterShare*c.shared
	case strings.HasPrefix(longer.Stem, shorter.Stem):
		return cutOffShare * weight
	default:
		return addedShare * weight
	}
}

func (c *comparison) weightOf(words []int32) (sum float64) {
	for _, w := range words {
		sum += c.words[w].weight
	}
	return sum
}

func (c *comparison) matchEqual() {
	last := 0
	for _, w := range c.a.words {
		at := slices.Index(c.restB, w)
		if at < 0 {
			c.restA = append(c.restA, w)
			continue
		}
		c.reordered = c.reordered || at < last
		last = at
		c.restB = slices.Delete(c.restB, at, at+1)
		c.shared += c.words[w].weight
	}
}

// matchJoined pairs a word with two that spell it with a space.
func (c *comparison) matchJoined() {
	c.restA, c.restB = c.dropJoined(c.restA, c.restB)
	c.restB, c.restA = c.dropJoined(c.restB, c.restA)
}

func (c *comparison) dropJoined(whole, parts []int32) (wholeLeft, partsLeft []int32) {
	whole = slices.DeleteFunc(whole, func(w int32) bool {
		for i := 0; i+1 < len(parts); i++ {
			joined, first, second := &c.words[w], &c.words[parts[i]], &c.words[parts[i+1]]
			if joined.startsWith(first) && joined.text[len(first.text):] == second.text {
				parts = slices.Delete(parts, i, i+2)
				c.shared += joined.weight
				return true
			}
		}
		return false
	})
	return whole, parts
}

// matchChanged pairs words with their typos and abbreviations.
func (c *comparison) matchChanged() {
	c.restA = slices.DeleteFunc(c.restA, func(w int32) bool {
		for i, other := range c.restB {
			if c.matchWords(w, other) {
				c.restB = slices.Delete(c.restB, i, i+1)
				return true
			}
		}
		return false
	})
}

func (c *comparison) matchWords(wa, wb int32) bool {
	a, b := &c.words[wa], &c.words[wb]
	if a.fixed || b.fixed {
		return false
	}
	letters := float64(min(a.letters, b.letters))
	weight := min(a.weight, b.weight)
	switch {
	case a.isTypoOf(b):
		c.changes = append(c.changes, change{typo, a.text, b.text})
		c.shared += weight * (letters - 1) / letters
		c.cost += changeCost + rareChangeCost*weight*oneTypoFrom/letters
		if !withinEdits(a.text, b.text, 1) {
			c.cost += secondTypoCost
		}
	case a.startsWith(b) || b.startsWith(a):
		c.changes = append(c.changes, change{shortened, a.text, b.text})
		c.cost += changeCost + rareChangeCost*weight
	default:
		return false
	}
	return true
}

// The letters that a word needs to be known in spite of one typo, and of two.
const oneTypoFrom, twoTyposFrom = 5, 9

func typosIn(letters int32) int {
	switch {
	case letters >= twoTyposFrom:
		return 2
	case letters >= oneTypoFrom:
		return 1
	}
	return 0
}

// matchRests compares what is left of each name as one word, since a typo may add or drop a space.
func (c *comparison) matchRests() {
	if len(c.restA) == 0 || len(c.restB) == 0 || len(c.restA)+len(c.restB) == 2 {
		return
	}
	lettersA, fixedA := c.measure(c.restA)
	lettersB, fixedB := c.measure(c.restB)
	if fixedA || fixedB || max(lettersA, lettersB)-min(lettersA, lettersB) > 1 {
		return
	}
	var spaceA, spaceB [64]byte
	a, b := c.appendWords(spaceA[:0], c.restA, ""), c.appendWords(spaceB[:0], c.restB, "")
	if !withinEdits(string(a), string(b), min(1, typosIn(lettersA))) {
		return
	}
	c.changes = append(c.changes, change{respaced, c.spell(c.restA), c.spell(c.restB)})
	c.shared += min(c.weightOf(c.restA), c.weightOf(c.restB))
	c.cost += changeCost
	c.restA, c.restB = c.restA[:0], c.restB[:0]
}

func (v *vocabulary) measure(words []int32) (letters int32, fixed bool) {
	for _, w := range words {
		letters += v.words[w].letters
		fixed = fixed || v.words[w].fixed
	}
	return letters, fixed
}

func (v *vocabulary) appendWords(text []byte, words []int32, between string) []byte {
	for i, w := range words {
		if i > 0 && !strings.ContainsFunc(v.words[w].text, isSyllable) {
			text = append(text, between...)
		}
		text = append(text, v.words[w].text...)
	}
	return text
}

func (v *vocabulary) spell(words []int32) string { return string(v.appendWords(nil, words, " ")) }
