package identity

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// merger joins spellings into firms. What it holds on a firm is under the firm's name in the partition.
type merger struct {
	*Firms
	partition
	hasID []bool
	forms [][]string // the legal forms of the firm's names
}

func newMerger(f *Firms) *merger {
	size := len(f.spellings)
	m := &merger{Firms: f, partition: newPartition(size), hasID: make([]bool, size), forms: make([][]string, size)}
	for i := range f.spellings {
		m.hasID[i] = f.spellings[i].isID
	}
	for _, uses := range f.stems {
		for _, use := range uses {
			m.addForm(use.spelling, use.form)
		}
	}
	return m
}

func (m *merger) addForm(firm int32, form string) {
	if form != "" && !slices.Contains(m.forms[firm], form) {
		m.forms[firm] = append(m.forms[firm], form)
	}
}

// identityLinks gives the links of same and distinct, sorted, each once and with the lesser id first.
func identityLinks(all []tender.Link) (links []tender.Link) {
	for _, link := range all {
		if link.BidderID == link.OtherID || !link.Relation.OfIdentity() {
			continue
		}
		link.BidderID, link.OtherID = min(link.BidderID, link.OtherID), max(link.BidderID, link.OtherID)
		links = append(links, link)
	}
	compare := func(a, b tender.Link) int {
		return cmp.Or(strings.Compare(a.BidderID, b.BidderID), strings.Compare(a.OtherID, b.OtherID), cmp.Compare(a.Relation, b.Relation))
	}
	slices.SortFunc(links, compare)
	return slices.CompactFunc(links, func(a, b tender.Link) bool { return compare(a, b) == 0 })
}

func (m *merger) applyLinks(links []tender.Link) {
	if len(links) == 0 {
		return
	}
	chains := newSets(len(m.spellings))
	for _, link := range links {
		if link.Relation == tender.Same {
			chains.union(m.index[link.BidderID], m.index[link.OtherID])
		}
	}
	conflicts := map[int32]*Conflict{}
	for _, link := range links {
		if link.Relation != tender.Distinct {
			continue
		}
		a, b := m.index[link.BidderID], m.index[link.OtherID]
		m.distinct = append(m.distinct, [2]int32{a, b})
		m.keepApart(a, b)
		if chain := chains.find(a); chain == chains.find(b) {
			conflicts[chain] = cmp.Or(conflicts[chain], &Conflict{})
			conflicts[chain].Distinct = append(conflicts[chain].Distinct, link)
		}
	}
	for _, link := range links {
		if link.Relation != tender.Same {
			continue
		}
		a, b := m.index[link.BidderID], m.index[link.OtherID]
		if conflict := conflicts[chains.find(a)]; conflict != nil {
			conflict.Same = append(conflict.Same, link)
		} else {
			m.join(a, b)
		}
	}
	m.linked = make([]int32, len(m.spellings))
	for i := range m.linked {
		m.linked[i] = m.find(int32(i))
	}
	for _, chain := range slices.Sorted(maps.Keys(conflicts)) {
		m.conflicts = append(m.conflicts, *conflicts[chain])
	}
}

func (m *merger) join(a, b int32) {
	kept, dropped := m.union(a, b)
	if kept == dropped {
		return
	}
	m.hasID[kept] = m.hasID[kept] || m.hasID[dropped]
	for _, form := range m.forms[dropped] {
		m.addForm(kept, form)
	}
}

// joinIfFree joins two firms unless each has an id, their legal forms differ, or they are said to be distinct.
func (m *merger) joinIfFree(a, b int32) {
	a, b = m.find(a), m.find(b)
	if a == b || m.hasID[a] && m.hasID[b] || m.formsDiffer(a, b) || m.saidDistinct(a, b) {
		return
	}
	m.join(a, b)
}

func (m *merger) formsDiffer(a, b int32) bool {
	shared := slices.ContainsFunc(m.forms[a], func(form string) bool { return slices.Contains(m.forms[b], form) })
	return !shared && len(m.forms[a]) > 0 && len(m.forms[b]) > 0
}

// mergeNames joins equal names first, and then those that lack a form. Stems go in order, since a link or an id can
// tie one stem's merges to another's.
func (m *merger) mergeNames() {
	var shared []string
	for stem, uses := range m.stems {
		if len(uses) > 1 {
			shared = append(shared, stem)
		}
	}
	slices.Sort(shared)
	for _, stem := range shared {
		for uses := m.stems[stem]; len(uses) > 0; {
			equal := withForm(uses, uses[0].form)
			m.mergeEqual(equal)
			uses = uses[len(equal):]
		}
	}
	for _, stem := range shared {
		m.mergeFormless(m.stems[stem])
	}
}

// mergeEqual joins the spellings of one stem and form, to the id that bears the name if there is just one.
func (m *merger) mergeEqual(uses []nameUse) {
	var owned, free []nameUse
	for _, use := range uses {
		if m.hasID[m.find(use.spelling)] {
			owned = append(owned, use)
		} else {
			free = append(free, use)
		}
	}
	if owner, sole := soleFirm(owned, m.find); sole {
		for _, use := range free {
			m.joinIfFree(owner, use.spelling)
		}
		free = slices.DeleteFunc(free, func(use nameUse) bool { return m.find(use.spelling) == m.find(owner) })
	}
	for _, use := range free {
		m.joinIfFree(free[0].spelling, use.spelling)
	}
}

// mergeFormless joins the firm of a stem's names that have no legal form to the firm of those that have one, if there
// is just one of each.
func (m *merger) mergeFormless(uses []nameUse) {
	formless := withForm(uses, "")
	a, soleFormless := soleFirm(formless, m.find)
	b, soleFormed := soleFirm(uses[len(formless):], m.find)
	if soleFormless && soleFormed {
		m.joinIfFree(a, b)
	}
}

func (m *merger) finish() {
	m.firm = m.sets
	m.members = map[int32][]int32{}
	for i := range int32(len(m.firm)) {
		m.firm[i] = m.find(i)
		if firm := m.firm[i]; firm != i {
			m.members[firm] = append(m.members[firm], i)
		}
	}
}
