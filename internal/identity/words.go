package identity

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// vocabulary numbers the words of a market's names, and weighs each by how rare it is there. So no list is needed of
// what "construction" is called in each language.
type vocabulary struct {
	numbers map[string]int32
	words   []word
}

type word struct {
	text    string
	has     uint64 // a hashed set of its letters
	letters int32
	uses    int32 // how many names have it
	weight  float64
	fixed   bool // a number or a syllable, which has no typos or abbreviations
}

// connectives are left out of a name unless they end it, as writers drop and exchange them freely.
var connectives = strings.Fields("and of the for y e i et und och og en de del la los las da do dos das di du des der van von para")

// maxWords bounds the work on one pair of names. Further words count as one.
const maxWords = 32

// split gives the numbers of a name's words, and counts each as used once more.
func (v *vocabulary) split(name string) []int32 {
	texts := wordsOf(name)
	if len(texts) > maxWords {
		texts = append(texts[:maxWords-1], strings.Join(texts[maxWords-1:], ""))
	}
	numbers := make([]int32, len(texts))
	for i, text := range texts {
		numbers[i] = v.number(text)
		if !slices.Contains(numbers[:i], numbers[i]) {
			v.words[numbers[i]].uses++
		}
	}
	return numbers
}

func (v *vocabulary) number(text string) int32 {
	number, known := v.numbers[text]
	if !known {
		number = int32(len(v.words))
		v.numbers[text] = number
		fixed := strings.ContainsFunc(text, unicode.IsDigit) || strings.ContainsFunc(text, isSyllable) || isRoman(text)
		v.words = append(v.words, word{text: text, has: letterSet(text), letters: int32(utf8.RuneCountInString(text)), fixed: fixed})
	}
	return number
}

func letterSet(text string) (set uint64) {
	for _, r := range text {
		set |= 1 << (r % 64)
	}
	return set
}

// lacks counts, or undercounts, the distinct letters of another word that this one does not have.
func (w *word) lacks(o *word) int { return bits.OnesCount64(o.has &^ w.has) }

// startsWith and isTypoOf look at the sets of letters first, which settle most pairs without fetching their texts.
func (w *word) startsWith(o *word) bool { return w.lacks(o) == 0 && strings.HasPrefix(w.text, o.text) }

func (w *word) isTypoOf(o *word) bool {
	typos := typosIn(max(w.letters, o.letters))
	return max(w.lacks(o), o.lacks(w), int(w.letters-o.letters), int(o.letters-w.letters)) <= typos && withinEdits(w.text, o.text, typos)
}

// imaginedNames are added to a market's own, since among a few names no word can look rare.
const imaginedNames = 1000

// weigh gives each word a weight from 0 to 1, which is that of a word that no more than two of the names have.
func (v *vocabulary) weigh(names int) {
	total := float64(names + imaginedNames)
	for i := range v.words {
		w := &v.words[i]
		rarity := math.Log(total/float64(max(w.uses, 2))) / math.Log(total/2)
		w.weight = rarity * rarity
	}
}

// wordsOf splits a name's stem. Initials make one word, and each Chinese character or Korean syllable is its own.
func wordsOf(name string) []string {
	all := joinInitials(tender.NameWords(name))
	words := make([]string, 0, len(all))
	for i, text := range all {
		leadingInitial := i == 0 && len(text) == 1
		switch {
		case strings.ContainsFunc(text, isSyllable):
			words = appendSyllables(words, text)
		case i == len(all)-1 || leadingInitial || !slices.Contains(connectives, text):
			words = append(words, text)
		}
	}
	return words
}

func joinInitials(words []string) []string {
	joined, afterInitial := words[:0], false
	for _, text := range words {
		first, size := utf8.DecodeRuneInString(text)
		initial := size == len(text) && unicode.IsLetter(first)
		if initial && afterInitial {
			joined[len(joined)-1] += text
		} else {
			joined = append(joined, text)
		}
		afterInitial = initial
	}
	return joined
}

func isRoman(text string) bool { return len(text) > 1 && strings.Trim(text, "ivx") == "" }

func isSyllable(r rune) bool { return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hangul) }

func appendSyllables(words []string, text string) []string {
	for text != "" {
		end := strings.IndexFunc(text, isSyllable)
		switch {
		case end < 0:
			end = len(text)
		case end == 0:
			_, end = utf8.DecodeRuneInString(text)
		}
		words = append(words, text[:end])
		text = text[end:]
	}
	return words
}

// withinEdits reports whether so many typos can turn one text into the other. A typo adds, drops or changes a letter,
// or swaps two.
func withinEdits(a, b string, edits int) bool {
	if a == b {
		return true
	}
	if edits == 0 {
		return false
	}
	for {
		x, sizeA := utf8.DecodeRuneInString(a)
		y, sizeB := utf8.DecodeRuneInString(b)
		if x == y && sizeA == sizeB {
			if sizeA == 0 {
				return true
			}
			a, b = a[sizeA:], b[sizeB:]
			continue
		}
		restA, restB := a[sizeA:], b[sizeB:]
		swapped := strings.HasPrefix(restA, b[:sizeB]) && strings.HasPrefix(restB, a[:sizeA])
		return withinEdits(restA, restB, edits-1) || withinEdits(restA, b, edits-1) || withinEdits(a, restB, edits-1) ||
			swapped && withinEdits(restA[sizeB:], restB[sizeA:], edits-1)
	}
}
