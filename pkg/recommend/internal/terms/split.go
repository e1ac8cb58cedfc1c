package terms

import (
	"iter"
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
func Fold(text string) string { return strings.Join(strings.Fields(foldLetters(text)), " ") }

func foldLetters(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(text)
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f { // accents; the marks of other scripts are vowels, and stay
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKD.String(text)))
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

// wordsOf yields a text's words, folded. A word is a run of characters of one class.
func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		// Folding goes by pieces, since most of them are ASCII even where the text is not.
		for piece := range strings.SplitSeq(text[:min(len(text), maxBytes)], " ") {
			piece = foldLetters(piece)
			start, current := 0, gap
			for at, r := range piece {
				next := classOf(r)
				if next == current {
					continue
				}
				if current != gap && !yield(piece[start:at]) {
					return
				}
				start, current = at, next
			}
			if current != gap && !yield(piece[start:]) {
				return
			}
		}
	}
}

// appendTerms appends the hash of each term of a word, repeats included.
func appendTerms(hashes []uint64, word string) []uint64 {
	var space [64]rune
	runes := append(space[:0], ' ')
	for _, r := range word {
		runes = append(runes, r)
	}
	runes = append(runes, ' ')
	hashes = append(hashes, hash(runes))
	n, c := gram, classOf(runes[1])
	if c == dense {
		runes, n = runes[1:len(runes)-1], denseGram
	}
	for i := 0; c != digit && i+n <= len(runes); i++ {
		hashes = append(hashes, hash(runes[i:i+n]))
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
	buf = buf[:0]
	for word := range wordsOf(text) {
		buf = appendTerms(buf, word)
	}
	slices.Sort(buf)
	return slices.Compact(buf)
}
