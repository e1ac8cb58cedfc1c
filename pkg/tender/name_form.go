package tender

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// stemPart says which letters of a folded name are its stem, and what form the others state.
type stemPart struct {
	from, to int
	form     string
	doubtful bool // the form leads, and is short enough to be the name's own first word
}

// The spellings of the legal forms, folded, and the length in bytes of the longest.
var (
	trailingForms = foldForms(formsAfter, formsEitherSide)
	leadingForms  = foldForms(formsBefore, formsEitherSide)
	longestForm   = max(longestKey(trailingForms), longestKey(leadingForms))
)

// foldForms reads lines of spellings that commas part. The first of a line names the form.
func foldForms(tables ...string) map[string]string {
	forms := map[string]string{}
	for line := range strings.Lines(strings.Join(tables, "\n")) {
		spellings := strings.Split(strings.TrimSpace(line), ", ")
		for _, spelling := range spellings {
			var space foldSpace
			forms[string(space.fold(spelling).letters)] = spellings[0]
		}
	}
	delete(forms, "")
	return forms
}

func longestKey(forms map[string]string) (longest int) {
	for spelling := range forms {
		longest = max(longest, len(spelling))
	}
	return longest
}

const (
	// initialsLetters is the length of a form that, with dots and before a name, is more likely a person's initials.
	initialsLetters = 2
	// acronymLetters is the greatest length of a form that may also be a firm's own acronym.
	acronymLetters = 4
)

// findForm leaves a stem of at least one letter. Of a form at each end, the first is part of the name, unless the two
// are written together.
func (f foldedName) findForm() stemPart {
	to, form := f.trailingForm()
	from, lead := f.leadingForm(to)
	switch {
	case form == "" && lead != "":
		word := f.letters[:from]
		first, _ := utf8.DecodeRune(word)
		return stemPart{from, to, lead, utf8.RuneCount(word) <= acronymLetters && !unspaced(first)}
	case lead == form || slices.Contains(enclosingForms, [2]string{lead, form}):
		return stemPart{from: from, to: to, form: form}
	}
	return stemPart{to: to, form: form}
}

// trailingForm finds the longest form that ends the name, and where it starts. "Company" before it is part of it.
func (f foldedName) trailingForm() (start int, form string) {
	start, form = f.formEndingAt(len(f.letters))
	if form == "" || form == companyForm {
		return start, form
	}
	switch earlier, before := f.formEndingAt(start); before {
	case companyForm:
		return earlier, companyForm + " " + form
	case form: // stated twice
		return earlier, form
	}
	return start, form
}

func (f foldedName) formEndingAt(end int) (start int, form string) {
	for i, b := range f.breaks {
		at := int(b.at)
		if at == 0 || at >= end || end-at > longestForm {
			continue
		}
		if form, found := trailingForms[string(f.letters[at:end])]; found && !f.insideAcronym(i) {
			return at, form
		}
	}
	return end, ""
}

// insideAcronym reports whether a break is a dot in a word of single letters that began before it, as in "C.A.S.A.".
func (f foldedName) insideAcronym(i int) bool {
	return len(f.letters) == len(f.breaks) && f.breaks[i].kind != spaceBreak
}

// leadingForm finds the longest form that starts the name and ends before the given place.
func (f foldedName) leadingForm(before int) (end int, form string) {
	for i, b := range slices.Backward(f.breaks) {
		at := int(b.at)
		if at >= before || at > longestForm {
			continue
		}
		form, found := leadingForms[string(f.letters[:at])]
		initials := i == initialsLetters && at == initialsLetters && before == len(f.letters)
		if found && !initials && !f.insideAcronym(i) {
			return at, form
		}
	}
	return 0, ""
}
