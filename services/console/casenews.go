package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/cases"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/services/console/index"
)

// shownNews bounds the new tenders, and the changes, that a case lists. It says how many there are.
const shownNews = 50

// caseNews compares the facts of a case with those that one person was last shown. Nothing is new of a firm or a tender
// that has only just joined the case, apart from that.
type caseNews struct {
	// First is true where the person has never opened the case.
	First bool
	// Steps are other people's.
	Steps   []tender.CaseChange
	Changes []caseChange
	// Tenders are those of the case's firms.
	Tenders report.Tenders

	seen   cases.Marks
	shown  []cases.Mark
	listed map[cases.Mark]bool
}

// caseChange ends a sentence that starts with its subject's name.
type caseChange struct {
	*report.Entry
	Text string
}

func newCaseNews(held *cases.Case, person string) *caseNews {
	n := &caseNews{seen: held.SeenBy(person), listed: map[cases.Mark]bool{}}
	n.First = len(n.seen) == 0
	opened := cases.MarkOf("case")
	n.shown = append(n.shown, opened)
	for _, step := range slices.Backward(held.Steps) {
		if step.By != person && n.isNew(opened, cases.MarkOf("step", step.ID)) {
			n.Steps = append(n.Steps, step)
		}
	}
	return n
}

// isNew notes that a fact is shown. It reports true, once, if the person knew the fact's subject and not the fact.
func (n *caseNews) isNew(subject, fact cases.Mark) bool {
	n.shown = append(n.shown, fact)
	return !n.seen.Has(fact) && n.tellsOnce(subject, fact)
}

func (n *caseNews) tellsOnce(subject, fact cases.Mark) bool {
	if !n.seen.Has(subject) || n.listed[fact] {
		return false
	}
	n.listed[fact] = true
	return true
}

// key names a subject as it was added, so that it stays the same through a merge.
func (s *caseSubject) key() string {
	if s.Kind == report.KindFirm {
		return report.FirmRef(s.Market, s.Added[0]).Text()
	}
	return s.Text()
}

func (s *caseSubject) mark() cases.Mark { return cases.MarkOf("subject", s.key()) }

// noteSubject takes a firm or a tender of the case, with its latest verdict if it has one.
func (n *caseNews) noteSubject(s *caseSubject, verdicts []*index.Entry) {
	n.shown = append(n.shown, s.mark())
	tell := func(aspect string, state any, text string) {
		if n.isNew(s.mark(), cases.MarkOf(aspect, s.key(), fmt.Sprint(state))) && text != "" {
			n.Changes = append(n.Changes, caseChange{s.Entry, text})
		}
	}
	if !s.Published {
		tell("published", false, "has been withdrawn")
		return
	}
	if n.seen.Has(cases.MarkOf("published", s.key(), "false")) {
		n.Changes = append(n.Changes, caseChange{s.Entry, "has been published again"})
	}
	if len(verdicts) > 0 {
		v := verdicts[0].Verdict
		tell("verdict", []any{v.Label, v.DecidedAt.UnixMilli()}, "has a new verdict: "+string(v.Label))
	} else if n.vanished(s.mark(), cases.MarkOf("reviewed", s.key())) {
		n.Changes = append(n.Changes, caseChange{s.Entry, "has no verdict any more"})
	}
	n.showIf(len(verdicts) > 0, cases.MarkOf("reviewed", s.key()))
	n.noteFlag(s.mark(), s.key(), s.Entry)
	if s.Kind == report.KindTender {
		tell("content", s.Score.Opening.Version(0).Content, "has been revised")
		return
	}
	ids := slices.Sorted(slices.Values(s.IDs()))
	tell("ids", ids, "now goes by: "+wording.Shorten(strings.Join(ids, "; "), titleRunes))
	if s.Profiled() && s.Profile.Firm != nil {
		tell("tenders", s.Profile.Firm.Tenders, "now has "+wording.Plural(s.Profile.Firm.Tenders, "tender"))
	}
	grouped := cases.MarkOf("grouped", s.key())
	if len(s.groups()) == 0 && n.vanished(s.mark(), grouped) {
		n.Changes = append(n.Changes, caseChange{s.Entry, "is in no group any more"})
	}
	n.showIf(len(s.groups()) > 0, grouped)
}

// vanished reports, once, whether the person knew a fact that no longer holds.
func (n *caseNews) vanished(subject, fact cases.Mark) bool {
	return n.seen.Has(fact) && n.tellsOnce(subject, fact)
}

func (n *caseNews) showIf(holds bool, fact cases.Mark) {
	if holds {
		n.shown = append(n.shown, fact)
	}
}

func (n *caseNews) noteFlag(subject cases.Mark, key string, e *report.Entry) {
	flag := cases.MarkOf("flag", key)
	if e.Flagged() && n.isNew(subject, flag) {
		n.Changes = append(n.Changes, caseChange{e, "is now flagged"})
	}
	if !e.Flagged() && n.vanished(subject, flag) {
		n.Changes = append(n.Changes, caseChange{e, "is no longer flagged"})
	}
}

// noteGroup goes by a group's members and not by its id.
func (n *caseNews) noteGroup(firm *caseSubject, g *caseGroup) {
	members := slices.Sorted(slices.Values(g.Profile.Members))
	if n.isNew(firm.mark(), cases.MarkOf(append([]string{"group"}, members...)...)) {
		text := fmt.Sprintf("is a new or changed group, with %d of its %d members in this case", len(members)-len(g.Others), len(members))
		n.Changes = append(n.Changes, caseChange{g.Entry, text})
	}
}

// noteBid takes a tender in which one of the case's firms took part.
func (n *caseNews) noteBid(firm *caseSubject, e *report.Entry) {
	bid := cases.MarkOf("bid", e.Text())
	if n.isNew(firm.mark(), bid) {
		n.Tenders.Entries = append(n.Tenders.Entries, e)
	}
	n.noteFlag(bid, e.Text(), e)
}

// Any reports whether anything is new.
func (n *caseNews) Any() bool {
	return cmp.Or(len(n.Steps), len(n.Changes), len(n.Tenders.Entries)) > 0
}

// LatestTenders are as many as are listed.
func (n *caseNews) LatestTenders() report.Tenders {
	return report.Tenders{Entries: n.Tenders.Entries[:min(len(n.Tenders.Entries), shownNews)]}
}

// FirstChanges are as many as are listed, those of the case's own firms and tenders first.
func (n *caseNews) FirstChanges() []caseChange { return n.Changes[:min(len(n.Changes), shownNews)] }

func (n *caseNews) marks() cases.Marks { return cases.SetOf(slices.Clone(n.shown)) }
