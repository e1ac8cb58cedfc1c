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
	for i := range len(text) {
		if text[i] > unicode.MaxASCII || text[i] == 0 {
			return norm.NFC.String(strings.ReplaceAll(strings.ReplaceAll(strings.TrimFunc(text, invisible), "\u00a0", " "), "\u202f", " "))
		}
	}
	return strings.TrimSpace(text)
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
