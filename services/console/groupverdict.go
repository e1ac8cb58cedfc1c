package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// groupDraft is a verdict on a group as it was typed.
type groupDraft struct {
	report.Draft
	Group report.Ref
	// Members are those that the form showed. Chosen holds the ids of those that the verdict is on.
	Members []*report.Entry
	Chosen  []string
}

// Chose reports whether the verdict is on a member.
func (d *groupDraft) Chose(member *report.Entry) bool { return slices.Contains(d.Chosen, member.ID) }

// giveGroupVerdict records one verdict on each of the chosen members. A group's members change, and it is firms that a
// finding must stay with.
func (c *Console) giveGroupVerdict(v *visit, group *report.Entry) error {
	draft, err := c.groupDraftIn(v, group)
	if err != nil {
		return err
	}
	verdicts, p := draft.verdicts()
	if p == nil {
		p = c.recordVerdicts(v, verdicts...)
	}
	if p != nil {
		v.fail(p)
		return v.show("group-verdict-again", "/verdicts", "Verdict", draft)
	}
	if !group.Profiled() { // it has changed since the form was shown
		return v.redirect(report.Address("/verdicts", "market", group.Market, "done", "group"))
	}
	return v.redirect(report.PageOf(group.Ref, "done", "group"))
}

// groupDraftIn goes by the members that the form showed, so that nobody gets a verdict who has joined the group since.
// A request that lists none means them all.
func (c *Console) groupDraftIn(v *visit, group *report.Entry) (*groupDraft, error) {
	if err := v.readForm(); err != nil {
		return nil, err
	}
	draft := &groupDraft{Draft: v.typedVerdict(), Group: group.Ref, Chosen: v.PostForm["firm"]}
	shown := v.PostForm["member"]
	if shown == nil {
		if !group.Profiled() {
			return nil, missing("group")
		}
		shown = group.Profile.Members
		if draft.Chosen == nil {
			draft.Chosen = shown
		}
	}
	var err error
	draft.Members, err = c.knownFirms(group.Market, shown)
	draft.Chosen = slices.Clone(draft.Chosen)
	for i, member := range draft.Members { // one may have been merged meanwhile
		if at := slices.Index(draft.Chosen, shown[i]); at >= 0 {
			draft.Chosen[at] = member.ID
		}
	}
	return draft, err
}

func (d *groupDraft) verdicts() (verdicts []tender.Verdict, p *problem) {
	for _, member := range d.Members {
		given := slices.ContainsFunc(verdicts, func(v tender.Verdict) bool { return v.BidderID == member.ID })
		if given || !d.Chose(member) {
			continue
		}
		verdict, p := verdictOf(d.Draft, member.Ref)
		if p != nil {
			return nil, p
		}
		verdict.Note = strings.TrimSpace(fmt.Sprintf("%s (given on a group of %d firms)", verdict.Note, len(d.Members)))
		verdicts = append(verdicts, *verdict)
	}
	if verdicts == nil {
		return nil, mistake("choose at least one of the firms")
	}
	return verdicts, nil
}
