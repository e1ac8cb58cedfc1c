package identity

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// spelling is a text that stands as a bidder's id: a true id, or a name for want of one.
type spelling struct {
	text  string
	names []string // that a true id bears, sorted
	name  tender.Name
	isID  bool
	seen  bool // among the bidders, and not only in a link
	rank  uint8
}

// nameUse is a name of some stem that a spelling is, or that an id bears.
type nameUse struct {
	form     string
	spelling int32
}

// gather lists the distinct spellings, and indexes them by text and by stem.
func gather(bidders iter.Seq[Bidder], links []tender.Link) *Firms {
	f := &Firms{index: map[string]int32{}}
	named := map[Bidder]bool{}
	for b := range bidders {
		if b.ID == "" {
			continue
		}
		s := f.add(b.ID)
		s.seen = true
		if b.Name == b.ID {
			named[b] = true
		} else if b.Name != "" && !named[b] {
			named[b] = true
			s.names = append(s.names, b.Name)
		}
	}
	for _, link := range links {
		f.add(link.BidderID)
		f.add(link.OtherID)
	}
	for i := range f.spellings {
		s := &f.spellings[i]
		s.classify(named[Bidder{s.text, s.text}])
	}
	slices.SortFunc(f.spellings, func(a, b spelling) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), strings.Compare(a.text, b.text))
	})
	for i := range f.spellings {
		f.index[f.spellings[i].text] = int32(i)
	}
	f.indexStems()
	return f
}

func (f *Firms) add(text string) *spelling {
	i, known := f.index[text]
	if !known {
		i = int32(len(f.spellings))
		f.index[text] = i
		f.spellings = append(f.spellings, spelling{text: text})
	}
	return &f.spellings[i]
}

// classify tells an id from a name, and ranks it as a firm's id. The first in rank is the spelling that most sources
// use, so that a firm seldom changes its id when a rare spelling arrives.
func (s *spelling) classify(givenAsName bool) {
	name := ""
	if givenAsName || !s.seen {
		name = s.text
	}
	s.isID = len(s.names) > 0 || !tender.NameOnly(s.text, name)
	slices.Sort(s.names)
	if !s.isID {
		s.name = tender.ParseName(s.text)
	}
	oneCase := !strings.ContainsFunc(s.text, unicode.IsLower) || !strings.ContainsFunc(s.text, unicode.IsUpper)
	untidy := strings.Contains(s.text, "  ") || strings.Contains(s.text, " ,")
	formless := s.name.Form == "" || s.name.Lead != ""
	for _, flaw := range [...]bool{!s.seen, !s.isID, !s.isID && formless, untidy, !s.isID && oneCase} {
		s.rank <<= 1
		if flaw {
			s.rank++
		}
	}
}

// parsedNames yields the name that a spelling is, or those that it bears.
func (s *spelling) parsedNames(yield func(string, tender.Name) bool) {
	if !s.isID {
		yield(s.text, s.name)
		return
	}
	for _, name := range s.names {
		if tender.NameOnly(name, name) && !yield(name, tender.ParseName(name)) {
			return
		}
	}
}

func (f *Firms) indexStems() {
	type doubtfulUse struct {
		name     tender.Name
		spelling int32
	}
	var doubtful []doubtfulUse
	f.stems = make(map[string][]nameUse, len(f.spellings))
	for i := range f.spellings {
		for _, name := range f.spellings[i].parsedNames {
			if name.Lead != "" {
				doubtful = append(doubtful, doubtfulUse{name, int32(i)})
				continue
			}
			f.stems[name.Stem] = append(f.stems[name.Stem], nameUse{name.Form, int32(i)})
		}
	}
	for i := range doubtful {
		doubtful[i].name = f.reading(doubtful[i].name)
	}
	for _, use := range doubtful {
		f.stems[use.name.Stem] = append(f.stems[use.name.Stem], nameUse{use.name.Form, use.spelling})
		if s := &f.spellings[use.spelling]; !s.isID {
			s.name = use.name
		}
	}
	for _, uses := range f.stems {
		slices.SortFunc(uses, func(a, b nameUse) int {
			return cmp.Or(strings.Compare(a.form, b.form), cmp.Compare(a.spelling, b.spelling))
		})
	}
}

// reading takes what looks like a leading legal form for part of the name where another name shows that it is: "SAS
// Institute" beside "SAS Institute Inc".
func (f *Firms) reading(name tender.Name) tender.Name {
	if name.Lead != "" && len(f.stems[name.Lead+name.Stem]) > 0 {
		return tender.Name{Stem: name.Lead + name.Stem}
	}
	return name
}

// withForm gives those of a stem's uses that have a form.
func withForm(uses []nameUse, form string) []nameUse {
	from, _ := slices.BinarySearchFunc(uses, form, func(use nameUse, form string) int { return strings.Compare(use.form, form) })
	to := from
	for to < len(uses) && uses[to].form == form {
		to++
	}
	return uses[from:to]
}
