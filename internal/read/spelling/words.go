package spelling

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Fold reduces a text to its letters and digits, in lower case and without accents.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}

func invisible(r rune) bool { return unicode.IsSpace(r) || r == 0 || r == '\u200b' || r == '\ufeff' }

// Tidy makes texts that look the same equal. It trims what is invisible, composes accents, and makes no-break
// spaces plain.
func Tidy(text string) string {
	if IsTidyASCII(text) {
		return text
	}
	return norm.NFC.String(strings.ReplaceAll(strings.ReplaceAll(strings.TrimFunc(text, invisible), "\u00a0", " "), "\u202f", " "))
}

// IsTidyASCII is a quick test for most texts: they are ASCII, and begin and end with something visible.
func IsTidyASCII(text string) bool {
	const highBits = 0x8080808080808080
	if text == "" {
		return true
	}
	var all uint64
	if len(text) < 8 {
		for i := range len(text) {
			all |= uint64(text[i])
		}
	} else {
		all = EightBytes(text[len(text)-8:])
		for rest := text; len(rest) > 8; rest = rest[8:] {
			all |= EightBytes(rest)
		}
	}
	return all&highBits == 0 && text[0] > ' ' && text[len(text)-1] > ' '
}

// EightBytes is the start of a text as one number, with the first byte lowest. It compiles to one load.
func EightBytes(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// Vocabulary gives the meaning of each word in lists of folded words.
func Vocabulary[M comparable](lists map[M]string) map[string]M {
	meanings := map[string]M{}
	for meaning, words := range lists {
		for word := range strings.FieldsSeq(words) {
			meanings[word] = meaning
		}
	}
	return meanings
}

var truths = Vocabulary(map[bool]string{
	true:  "true t yes y x ja j oui si sim wahr vrai verdadero vero won winner awarded active",
	false: "false f no n nein non nao falsch faux falso lost loser notawarded inactive",
})

// Truth reads yes or no.
func Truth(text string) (truth, ok bool) {
	if x, isNumber := ParseNumber(text).In(""); isNumber && (x == 0 || x == 1) {
		return x == 1, true
	}
	truth, ok = truths[Fold(text)]
	return truth, ok
}

// NumberAsText is the text of a number that stands for an id or a name: programs that hold ids as floats write 7 as 7.0.
func NumberAsText(number string) string { return strings.TrimSuffix(number, ".0") }

// ErrorValue reports whether a text is what a spreadsheet shows for a broken formula. #N/A is not: it says that a value is missing.
func ErrorValue(text string) bool {
	switch text {
	case "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!",
		"#BEZUG!", "#WERT!", "#¡REF!", "#¡VALOR!", "#VALEUR!":
		return true
	}
	return false
}
