package tender

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// foldedName is a name's letters and digits, in lower case and without accents.
type foldedName struct {
	letters []byte
	breaks  []wordBreak // where a legal form may begin or end, rising; the first is at 0
}

type wordBreak struct {
	at   int32
	kind breakKind
}

// breakKind is what parts two words. A stronger kind has a higher value.
type breakKind uint8

const (
	noBreak     breakKind = iota
	scriptBreak           // nothing, in a script that is written without spaces
	signBreak             // a dot, a hyphen or the like
	spaceBreak            // a space or a comma
)

// foldSpace lets a name of usual length be folded on the stack.
type foldSpace struct {
	letters [128]byte
	breaks  [32]wordBreak
}

// numberGap stands between two numbers, so that "Lot 1-2" is not "Lot 12".
const numberGap = '.'

func (s *foldSpace) fold(name string) foldedName {
	letters, breaks := s.letters[:0], s.breaks[:0]
	var last rune
	pending := spaceBreak
	for _, r := range compatible(name) {
		if lower := r | 0x20; pending == noBreak && last < utf8.RuneSelf && lower >= 'a' && lower <= 'z' { // most letters
			letters, last = append(letters, byte(lower)), r
			continue
		}
		if ignorable(r, last) {
			continue
		}
		if gap := breakOf(r); gap != noBreak {
			pending = max(pending, gap)
			continue
		}
		if pending != noBreak && unicode.IsDigit(last) && unicode.IsDigit(r) {
			letters = append(letters, numberGap)
		}
		if unspaced(r) || unspaced(last) {
			pending = max(pending, scriptBreak)
		}
		if pending != noBreak {
			breaks = append(breaks, wordBreak{int32(len(letters)), pending})
		}
		letters = appendPlain(letters, r)
		last, pending = r, noBreak
	}
	return foldedName{letters, breaks}
}

// wordsBetween gives the words of the letters from one break to another.
func (f foldedName) wordsBetween(from, to int) (words []string) {
	text := string(f.letters[:to])
	for _, b := range f.breaks {
		if at := int(b.at); at > from && at < to && b.kind != scriptBreak {
			words = append(words, text[from:at])
			from = at
		}
	}
	if from < to {
		words = append(words, text[from:])
	}
	return words
}

// bracketedForms spells out the legal forms that are one character in brackets, which alone would be part of a name.
var bracketedForms = strings.NewReplacer(
	"(株)", "株式会社", "(有)", "有限会社", "(同)", "合同会社", "(資)", "合資会社", "(名)", "合名会社",
	"(一社)", "一般社団法人", "(一財)", "一般財団法人", "(公社)", "公益社団法人", "(公財)", "公益財団法人",
	"(福)", "社会福祉法人", "(医)", "医療法人", "(股)", "股份有限",
	"(주)", "주식회사", "(유)", "유한회사", "(합)", "합자회사", "(자)", "합자회사", "(사)", "사단법인", "(재)", "재단법인")

// compatible gives wide, narrow and enclosed characters their usual form.
func compatible(name string) string {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			name = norm.NFKC.String(strings.ReplaceAll(name, "™", " "))
			if strings.Contains(name, "(") {
				return bracketedForms.Replace(name)
			}
			return name
		}
	}
	return name
}

// ignorable reports whether a character is invisible, or is a mark that writers may leave out. In Japanese, Thai and
// the Indic scripts, marks tell words apart.
func ignorable(r, base rune) bool {
	const tatweel = 'ـ' // only stretches an Arabic word
	switch {
	case r < utf8.RuneSelf:
		return false
	case r == tatweel || unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return true
	case unicode.IsMark(r):
		return base < utf8.RuneSelf || unicode.In(base, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Arabic, unicode.Hebrew)
	}
	return false
}

func breakOf(r rune) breakKind {
	const modifierApostrophe = 'ʼ' // a letter to Unicode
	switch {
	case r == ',' || unicode.IsSpace(r):
		return spaceBreak
	case r == modifierApostrophe:
		return signBreak
	case unicode.IsLetter(r) || unicode.IsNumber(r) || r >= utf8.RuneSelf && unicode.IsMark(r):
		return noBreak
	}
	return signBreak
}

// unspaced reports whether a character is of a script in which no space need part a legal form from the name.
func unspaced(r rune) bool {
	const firstThai = 0x0E00
	return r >= firstThai && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// plainLetters are the letters that Unicode does not split into a letter and an accent, or that are of a script whose
// other marked letters stay.
var plainLetters = map[rune]string{
	'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'ħ': "h", 'ı': "i",
	'ς': "σ", 'ё': "е", 'أ': "ا", 'إ': "ا", 'آ': "ا",
}

func appendPlain(letters []byte, r rune) []byte {
	r = unicode.ToLower(r)
	if r < utf8.RuneSelf {
		return append(letters, byte(r))
	}
	if plain, found := plainLetters[r]; found {
		return append(letters, plain...)
	}
	if unicode.In(r, unicode.Latin, unicode.Greek) {
		if parts := norm.NFD.PropertiesString(string(r)).Decomposition(); parts != nil {
			r, _ = utf8.DecodeRune(parts)
		}
	}
	return utf8.AppendRune(letters, r)
}
