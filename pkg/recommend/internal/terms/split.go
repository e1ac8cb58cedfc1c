package terms

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	gram      = 4
	denseGram = 2
	// maxBytes is as much of a text as is read. A title says what is bought well before that.
	maxBytes = 2000
)

// Fold gives the one form that all spellings of a name share, whatever their case, accents, width and spacing.
func Fold(text string) string {
	folded := strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f { // accents; the marks of other scripts are vowels, and stay
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKD.String(text))
	return strings.Join(strings.Fields(norm.NFC.String(folded)), " ")
}

type class uint8

const (
	gap class = iota
	digit
	letter
	dense // a character that is a syllable or a word
)

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z':
		return letter
	case unicode.IsDigit(r):
		return digit
	case r < 0x80:
		return gap
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
		return dense
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return letter
	}
	return gap
}

// appendTerms appends the hash of each term of a text, repeats included.
func appendTerms(hashes []uint64, text string) []uint64 {
	var space [64]rune
	word, current := append(space[:0], ' '), gap
	for _, r := range Fold(text[:min(len(text), maxBytes)]) + " " {
		if next := classOf(r); next != current {
			hashes = appendWord(hashes, append(word, ' '), current)
			word, current = word[:1], next
		}
		word = append(word, r)
	}
	return hashes
}

// appendWord takes a word with a space at each end.
func appendWord(hashes []uint64, word []rune, c class) []uint64 {
	if c == gap {
		return hashes
	}
	hashes = append(hashes, hash(word))
	n := gram
	if c == dense {
		word, n = word[1:len(word)-1], denseGram
	}
	for i := 0; c != digit && i+n <= len(word); i++ {
		hashes = append(hashes, hash(word[i:i+n]))
	}
	return hashes
}

// hash is FNV-1a over whole characters.
func hash(runes []rune) uint64 {
	h := uint64(14695981039346656037)
	for _, r := range runes {
		h = (h ^ uint64(r)) * 1099511628211
	}
	return h
}

// Terms are the distinct terms of a text.
type Terms []uint64

// Split returns a text's terms, in the room of buf.
func Split(buf Terms, text string) Terms {
	buf = appendTerms(buf[:0], text)
	slices.Sort(buf)
	return slices.Compact(buf)
}
