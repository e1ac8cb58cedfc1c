package tender

import (
	"strings"
	"unicode"
)

// Name is a firm's name without what varies between its spellings.
type Name struct {
	// Stem is the name without its legal form, case, accents, spacing and punctuation.
	Stem string
	// Form is the usual abbreviation of the legal form, such as "ltd". It is empty where the name states none.
	Form string
	// Lead is set where the form is a short word before the stem, which may also be the name's own first word, as in
	// "SAS Institute". It is that word.
	Lead string
}

// ParseName splits a firm's name into its stem and its legal form.
func ParseName(name string) Name {
	var space foldSpace
	folded := space.fold(name)
	if len(folded.letters) == 0 { // only signs, which then are the name
		return Name{Stem: name}
	}
	part := folded.findForm()
	parsed := Name{Stem: string(folded.letters[part.from:part.to]), Form: part.form}
	if part.doubtful {
		parsed.Lead = string(folded.letters[:part.from])
	}
	return parsed
}

// NameKey is what all spellings of a name share. "Álder Paving, Inc." and "ALDER PAVING INCORPORATED" both give
// "alderpaving" and "inc".
func NameKey(name string) (stem, legalForm string) {
	parsed := ParseName(name)
	return parsed.Stem, parsed.Form
}

// Letters is a text without its case, accents, spacing and punctuation.
func Letters(text string) string {
	var space foldSpace
	return string(space.fold(text).letters)
}

// NameWords gives the words of a name's stem.
func NameWords(name string) []string {
	var space foldSpace
	folded := space.fold(name)
	part := folded.findForm()
	return folded.wordsBetween(part.from, part.to)
}

// SameFirm reports whether two names without ids are spellings of one firm, as far as the two can tell: they differ
// only in case, accents, spacing, punctuation or a missing legal form. Codes are one firm only if they are equal.
// It is not transitive, since "Alder" fits both "Alder Inc" and "Alder LLC".
func SameFirm(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	if a == b {
		return true
	}
	return ParseName(a).Fits(ParseName(b)) && !isCode(a) && !isCode(b)
}

// Fits reports whether two names are equal but for a legal form that one of them lacks.
func (n Name) Fits(o Name) bool {
	if n.Stem == o.Stem {
		return n.Form == o.Form || n.Form == "" || o.Form == ""
	}
	return n.leads(o) || o.leads(n)
}

// leads reports whether what looks like a legal form before n is the start of o's stem.
func (n Name) leads(o Name) bool {
	rest, found := strings.CutPrefix(o.Stem, n.Lead)
	return found && n.Lead != "" && rest == n.Stem
}

// NameOnly reports whether a firm is known only by a name, which then stands as its id and may be spelled in other
// ways. That is so where the id equals the name, unless it is a code such as "A-1". An id with no name beside it is
// taken for a name only where it can be nothing else, as "Alder Paving" or "Birch Inc".
func NameOnly(id, name string) bool {
	if name == "" {
		return isPlainlyName(id)
	}
	return id == name && !isCode(id)
}

// wordLetters is how many letters in a row make a word, and not the prefix of a code such as "SUP-001".
const wordLetters = 4

// isCode reports whether a text has digits, but no word and no legal form.
func isCode(text string) bool {
	return strings.ContainsFunc(text, unicode.IsDigit) && !hasWord(text) && !hasSpacedForm(text)
}

func isPlainlyName(text string) bool {
	if strings.ContainsFunc(text, unspaced) {
		return hasWord(text)
	}
	return strings.ContainsFunc(text, unicode.IsSpace) && (hasWord(text) || hasSpacedForm(text))
}

func hasSpacedForm(text string) bool {
	if !strings.ContainsFunc(text, unicode.IsSpace) {
		return false
	}
	parsed := ParseName(text)
	return parsed.Form != "" && parsed.Lead == "" && strings.ContainsFunc(parsed.Stem, unicode.IsLetter)
}

// hasWord counts a character of a script without spaces as two letters.
func hasWord(text string) bool {
	run := 0
	for _, r := range text {
		switch {
		case unspaced(r):
			run += 2
		case unicode.IsLetter(r) || unicode.IsMark(r):
			run++
		default:
			run = 0
		}
		if run >= wordLetters {
			return true
		}
	}
	return false
}
