package transfer

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// textKind says how freely a text may be changed. The freer it is, the less sure a mention in it need be.
type textKind int

const (
	// identifier is a text that others are matched with, such as a tender's id or a buyer's name.
	identifier textKind = iota
	// prose describes a tender.
	prose
	// remark is about bidders, so even an id such as "7" in it may be a firm's.
	remark
)

// kindOfField holds the fields of events and of OCDS that are no identifiers.
var kindOfField = map[string]textKind{
	"title": prose, "description": prose, "rationale": prose, "url": prose, "uri": prose, "email": prose, "files": prose,
	"note": remark, "notes": remark, "fault": remark, "reason": remark,
}

const (
	// With fewer characters, or fewer digits where it has no letter, an id or a name may well stand for something else.
	leastLetters, leastDigits = 4, 7
	// A name of gluedLetters is recognised in prose even inside a longer word, as in a web address.
	gluedLetters = 10
)

// distinctive reports whether an id or a name is unlikely to turn up by chance.
func distinctive(text string) bool {
	letters := tender.Letters(text)
	return len(letters) >= leastDigits || len(letters) >= leastLetters && strings.ContainsFunc(letters, unicode.IsLetter)
}

// mention is an id or a name to look for, without its case, accents, spacing and punctuation.
type mention struct {
	letters string
	from    textKind // the least free kind of text in which it counts
}

// scrubber takes some ids and names out of texts. The zero value is ready.
type scrubber struct {
	mentions []mention      // the longest first
	numbers  map[string]int // of what was replaced in identifiers, which must stay apart
	folded   map[rune]string
}

// add takes an id or a name. In prose, a name is also found without its legal form.
func (s *scrubber) add(text string) {
	if !distinctive(text) {
		s.addMention(text, remark)
		return
	}
	s.addMention(text, identifier)
	if stem := strings.Join(tender.NameWords(text), " "); distinctive(stem) {
		s.addMention(stem, prose)
	} else {
		s.addMention(stem, remark)
	}
}

func (s *scrubber) addMention(text string, from textKind) {
	letters, _ := s.fold(text)
	if m := (mention{letters, from}); letters != "" && !slices.Contains(s.mentions, m) {
		s.mentions = append(s.mentions, m)
		slices.SortStableFunc(s.mentions, func(a, b mention) int { return len(b.letters) - len(a.letters) })
	}
}

// fold gives a text's letters and digits, and for each of their bytes where its character starts in the text.
func (s *scrubber) fold(text string) (string, []int) {
	if s.folded == nil {
		s.folded = map[rune]string{}
	}
	var letters strings.Builder
	var starts []int
	for at, r := range text {
		folded, known := s.folded[r]
		if !known && (unicode.IsLetter(r) || unicode.IsNumber(r)) {
			folded = tender.Letters(string(r))
			s.folded[r] = folded
		}
		letters.WriteString(folded)
		for range len(folded) {
			starts = append(starts, at)
		}
	}
	return letters.String(), starts
}

// scrub replaces each mention in a text.
func (s *scrubber) scrub(text string, kind textKind) string {
	letters, starts := s.fold(text)
	var clean strings.Builder
	copied := 0
	for at := range len(letters) {
		for _, m := range s.mentions {
			if m.from > kind || starts[at] < copied || !strings.HasPrefix(letters[at:], m.letters) {
				continue
			}
			from, to := starts[at], endOfCharacter(text, starts[at+len(m.letters)-1])
			if wordBreakAt(text, from) && wordBreakAt(text, to) || kind != identifier && m.mayBeGlued() {
				clean.WriteString(text[copied:from])
				clean.WriteString(s.marker(text[from:to], kind))
				copied = to
			}
		}
	}
	if copied == 0 {
		return text
	}
	return clean.String() + text[copied:]
}

func (m mention) mayBeGlued() bool {
	return len(m.letters) >= gluedLetters && !strings.ContainsFunc(m.letters, unicode.IsDigit)
}

// marker is what stands in the place of a mention.
func (s *scrubber) marker(mention string, kind textKind) string {
	if kind != identifier {
		return "[erased]"
	}
	if s.numbers == nil {
		s.numbers = map[string]int{}
	}
	if s.numbers[mention] == 0 {
		s.numbers[mention] = len(s.numbers) + 1
	}
	return fmt.Sprintf("[erased %d]", s.numbers[mention])
}

// endOfCharacter takes in the accents that follow it.
func endOfCharacter(text string, start int) int {
	_, size := utf8.DecodeRuneInString(text[start:])
	return len(text) - len(strings.TrimLeftFunc(text[start+size:], unicode.IsMark))
}

// wordBreakAt finds one also between a letter and a digit, and anywhere in a script that is written without spaces.
func wordBreakAt(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	spaced := func(r rune) bool {
		return unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	}
	inWord := spaced(before) && spaced(after)
	inNumber := unicode.IsDigit(before) && unicode.IsDigit(after)
	return !inWord && !inNumber
}

// scrubFields scrubs every text of an event, so that a field added later is not forgotten. The words of a named type,
// such as a status, are the program's own.
func (s *scrubber) scrubFields(v reflect.Value, kind textKind) {
	switch {
	case v.Type() == reflect.TypeFor[string]():
		v.SetString(s.scrub(v.String(), kind))
	case v.Kind() == reflect.Pointer && !v.IsNil():
		s.scrubFields(v.Elem(), kind)
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		for i := range v.Len() {
			s.scrubFields(v.Index(i), kind)
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() {
				s.scrubFields(v.Field(i), kindOfField[field.Tag.Get("json")])
			}
		}
	}
}
