// Package identity tells which ids and spellings in a market are one firm.
//
// Names without ids are merged where they differ only in case, accents, spacing, punctuation or a missing legal form.
// Different ids and different legal forms are merged only by a link. What may be a typo is only suggested.
package identity

import (
	"iter"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Bidder is an id and a name as they stand together in a normalized bid, award or register.
type Bidder struct{ ID, Name string }

// Firms is the identities of one market. It does not change, so it is safe for concurrent use. A nil Firms merges
// nothing.
type Firms struct {
	spellings []spelling // the best id for a firm first
	index     map[string]int32
	stems     map[string][]nameUse // each sorted by form, then by spelling
	firm      []int32              // for each spelling, the one that is its firm's id
	members   map[int32][]int32    // of the firms that have several spellings
	linked    []int32              // as firm, but by links alone; nil without links
	distinct  [][2]int32
	conflicts []Conflict
}

// Conflict is a set of links that cannot all be true: a chain of Same joins two that are said to be Distinct. The
// Distinct are obeyed, and none of the Same is, as nothing tells which of them is wrong.
type Conflict struct{ Distinct, Same []tender.Link }

// Resolve finds the firms among a market's bidders. Of the links, which must be the market's and in force, it reads
// same and distinct. The result depends on neither the order of bidders and links nor their duplicates.
func Resolve(bidders iter.Seq[Bidder], links []tender.Link) *Firms {
	links = identityLinks(links)
	f := gather(bidders, links)
	m := newMerger(f)
	m.applyLinks(links)
	m.mergeNames()
	m.finish()
	return f
}

// MayMerge reports whether Resolve could merge anything. It costs far less, and is false where every bidder has an id and
// no link says that two are the same.
func MayMerge(bidders iter.Seq[Bidder], links []tender.Link) bool {
	for b := range bidders {
		if tender.NameOnly(b.ID, b.Name) {
			return true
		}
	}
	return slices.ContainsFunc(links, func(link tender.Link) bool { return link.Relation == tender.Same })
}

// ID is the one id of the firm that has an id or a spelling. A spelling that the market never saw is matched by the
// same rules as the others. What belongs to no known firm is returned as it is.
func (f *Firms) ID(text string) string {
	if firm, found := f.lookUp(text); found {
		return f.spellings[firm].text
	}
	return text
}

// Spellings lists the ids and spellings under which a firm appears, its own id first.
func (f *Firms) Spellings(text string) []string {
	firm, found := f.lookUp(text)
	if !found {
		return []string{text}
	}
	all := []string{f.spellings[firm].text}
	for _, member := range f.members[firm] {
		all = append(all, f.spellings[member].text)
	}
	return all
}

// Renamed yields each id or spelling that is not its firm's id, with that id. It yields nothing in most markets that
// have ids.
func (f *Firms) Renamed() iter.Seq2[string, string] {
	return func(yield func(spelling, id string) bool) {
		if !f.Merges() {
			return
		}
		for i, firm := range f.firm {
			if int(firm) != i && !yield(f.spellings[i].text, f.spellings[firm].text) {
				return
			}
		}
	}
}

// Merges reports whether any firm has more than one id or spelling.
func (f *Firms) Merges() bool { return f != nil && len(f.members) > 0 }

// Conflicts lists the links that contradict each other.
func (f *Firms) Conflicts() []Conflict {
	if f == nil {
		return nil
	}
	return f.conflicts
}

func (f *Firms) lookUp(text string) (firm int32, found bool) {
	if f == nil {
		return 0, false
	}
	if i, known := f.index[text]; known {
		return f.firm[i], true
	}
	if text == "" || !tender.NameOnly(text, text) {
		return 0, false
	}
	name := f.reading(tender.ParseName(text))
	uses := f.stems[name.Stem]
	fitting := withForm(uses, name.Form)
	switch {
	case len(fitting) > 0:
	case name.Form == "":
		fitting = uses
	case len(withForm(uses, "")) == len(uses):
		fitting = uses
	}
	return soleFirm(fitting, func(i int32) int32 { return f.firm[i] })
}

// soleFirm is the firm of all the uses, if they have just one.
func soleFirm(uses []nameUse, firmOf func(int32) int32) (firm int32, sole bool) {
	if len(uses) == 0 {
		return 0, false
	}
	firm = firmOf(uses[0].spelling)
	return firm, !slices.ContainsFunc(uses[1:], func(use nameUse) bool { return firmOf(use.spelling) != firm })
}
