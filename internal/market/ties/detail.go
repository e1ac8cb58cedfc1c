package ties

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// A telephone number is compared by its last digits, which leaves out the country's code and the trunk prefix. One with
// fewer than the least is an extension or a placeholder.
const comparedDigits, leastDigits = 9, 6

// detailKey is the same for the spellings of one owner, director, address or contact. It is empty for a text that
// identifies nothing.
func detailKey(relation tender.Relation, detail string) string {
	detail = norm.NFKC.String(detail)
	switch {
	case relation != tender.SharedContact:
	case strings.Contains(detail, "@"):
		return strings.TrimPrefix(strings.ToLower(detail), "mailto:")
	case !strings.ContainsFunc(detail, unicode.IsLetter):
		return telephoneKey(spelling.Fold(detail))
	}
	return wordsKey(detail)
}

func telephoneKey(digits string) string {
	all := []rune(digits)
	compared := string(all[max(0, len(all)-comparedDigits):])
	if len(all) < leastDigits || strings.Trim(compared, string(all[len(all)-1])) == "" {
		return ""
	}
	return compared
}

// wordsKey drops case, accents, spacing and punctuation, but keeps numbers apart: "1-23" is not "12-3".
func wordsKey(text string) string {
	var key strings.Builder
	afterNumber := false
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }) {
		first, _ := utf8.DecodeRuneInString(word)
		if afterNumber && unicode.IsDigit(first) {
			key.WriteByte(' ')
		}
		key.WriteString(spelling.Fold(word))
		last, _ := utf8.DecodeLastRuneInString(word)
		afterNumber = unicode.IsDigit(last)
	}
	return key.String()
}
