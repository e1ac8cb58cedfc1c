package identity

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Status says whether an alias is in force.
type Status string

// A suggestion has no effect until a link confirms it.
const (
	Merged    Status = "merged"
	Suggested Status = "suggested"
)

// Alias says that Other is, or may be, another spelling of the firm with the given ID.
type Alias struct {
	ID, Other string
	Status    Status
	// Score is 1 for what is merged. Below that it orders suggestions by likeness, and is no probability.
	Score   float64
	Reasons []string
}

// Merged lists each spelling that was merged into a firm, by firm.
func (f *Firms) Merged() (aliases []Alias) {
	if !f.Merges() {
		return nil
	}
	for i, firm := range f.firm {
		if int(firm) == i {
			continue
		}
		aliases = append(aliases, Alias{
			ID: f.spellings[firm].text, Other: f.spellings[i].text, Status: Merged, Score: 1, Reasons: []string{f.whyMerged(firm, int32(i))},
		})
	}
	slices.SortFunc(aliases, func(a, b Alias) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Other, b.Other)) })
	return aliases
}

func (f *Firms) whyMerged(firm, member int32) string {
	head, other := &f.spellings[firm], &f.spellings[member]
	switch {
	case f.linked != nil && f.linked[member] == firm:
		return "links say that they are one firm"
	case other.isID:
	case head.isID:
		if name, found := head.nameLike(other.name); found {
			return fmt.Sprintf("the id has the name %s", quote(name))
		}
	case head.name.Stem == other.name.Stem && head.name.Form == other.name.Form:
		return sameName(head.text, other.text)
	case head.name.Fits(other.name) && (head.name.Form == "" || other.name.Form == ""):
		return "one name lacks the legal form, and no other form fits"
	}
	return "they are joined through another of the firm's spellings"
}

// nameLike finds the name borne by an id that is closest to a name.
func (s *spelling) nameLike(name tender.Name) (closest string, found bool) {
	for _, text := range s.names {
		switch borne := tender.ParseName(text); {
		case borne == name:
			return text, true
		case borne.Fits(name) && !found:
			closest, found = text, true
		}
	}
	return closest, found
}

func sameName(a, b string) string {
	if a == b {
		return "the names are equal"
	}
	if tender.Letters(a) == tender.Letters(b) {
		return "the names differ only in case, accents, spacing or punctuation"
	}
	return "the names are equal, with the legal form written in two ways"
}

// quote leaves a text as it is, since whoever shows it makes it safe for that place.
func quote(text string) string { return "“" + text + "”" }

// String says what the contradiction is, and what was made of it.
func (c Conflict) String() string {
	first := c.Distinct[0]
	return fmt.Sprintf("%s and %s are said to be distinct, yet a chain of links says that they are the same. They stay apart, and the chain (%s) is not used.",
		quote(first.BidderID), quote(first.OtherID), wording.Plural(len(c.Same), "link"))
}
