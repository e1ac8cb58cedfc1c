package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/internal/cases"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	titleRunes = 200
	// caseIDLength gives 60 random bits, and an id that can be read out.
	caseIDLength = 12
)

// typed is a field of the form that a person has written.
func (v *visit) typed(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(v.PostForm.Get(name), "\uFFFD"), "\r\n", "\n"))
}

// caseFields are those of which a case has one each.
type caseFields struct{ Title, Owner, Status string }

// caseDraft is what a case's forms hold.
type caseDraft struct {
	caseFields
	Note string
}

func draftOf(held *cases.Case) caseDraft {
	return caseDraft{caseFields: caseFields{held.Title, held.Owner, string(held.Status)}}
}

func (v *visit) typedFields(prefix string) caseFields {
	return caseFields{v.typed(prefix + "title"), v.typed(prefix + "owner"), v.typed(prefix + "status")}
}

// recordStep checks a step of the visitor's and writes it.
func (c *Console) recordStep(v *visit, step tender.CaseChange) *problem {
	for _, field := range []struct {
		name, text string
		most       int
	}{{"title", step.Title, titleRunes}, {"owner", step.Owner, titleRunes}, {"note", step.Note, noteRunes}} {
		if n := utf8.RuneCountInString(field.text); n > field.most {
			return mistake("the %s has %d characters; the limit is %d", field.name, n, field.most)
		}
	}
	ctx, cancel := context.WithTimeout(v.Context(), longestWait)
	defer cancel()
	step.By = v.frame.Caller.Name
	err := c.book.Record(ctx, step)
	if errors.As(err, new(*tender.FieldError)) {
		return mistake("%.200v", err)
	} else if err != nil {
		return unacknowledged("the change to the case", err)
	}
	return nil
}

// candidateCase is one that some subjects could be added to.
type candidateCase struct {
	*cases.Case
	Holds int // how many of them it has already
}

func (c *Console) chooseCase(v *visit) error {
	s, err := c.subjectsAt(report.RefOf("", v.query))
	if err != nil {
		return err
	}
	draft := caseDraft{Owner: v.frame.Caller.Name}
	if all := s.All(); len(all) > 0 {
		draft.Title = all[0].Name()
		if len(all) > 1 {
			draft.Title += " and others"
		}
	}
	return c.showChoice(v, s, draft)
}

func (c *Console) showChoice(v *visit, s subjects, draft caseDraft) (err error) {
	page := struct {
		subjects
		Draft           caseDraft
		Markets, Owners []string
		Cases           []candidateCase
	}{subjects: s, Draft: draft, Owners: c.owners(v)}
	page.Markets, err = c.index.Markets()
	if err != nil {
		return err
	}
	for _, held := range c.book.All() {
		holding := len(slices.DeleteFunc(s.All(), func(e *report.Entry) bool { return !holds(held, e) }))
		if held.Market == s.Market && (holding > 0 || held.Status != tender.CaseClosed) {
			page.Cases = append(page.Cases, candidateCase{held, holding})
		}
	}
	slices.SortStableFunc(page.Cases, func(a, b candidateCase) int { return b.Holds - a.Holds })
	return v.show("case-choice", "/cases", "Open a case, or add to one", page)
}

func (c *Console) openCase(v *visit) error {
	if err := v.readForm(); err != nil {
		return err
	}
	market, err := c.source.Entry(report.MarketRef(v.PostForm.Get("market")))
	if err != nil {
		return err
	}
	if market.Count == 0 {
		return missing("market")
	}
	s, err := c.postedSubjects(v, market.Market)
	if err != nil {
		return err
	}
	draft := caseDraft{v.typedFields(""), v.typed("note")}
	step, p := s.addedTo(&cases.Case{ID: strings.ToLower(rand.Text()[:caseIDLength]), Market: s.Market}, tender.CaseOpened)
	if draft.Title == "" {
		p = mistake("a case needs a title")
	}
	if p == nil {
		step.Title = draft.Title
		step.Owner = cmp.Or(draft.Owner, v.frame.Caller.Name)
		step.Status = tender.CaseOpen
		step.Note = draft.Note
		p = c.recordStep(v, step)
	}
	if p != nil {
		v.fail(p)
		return c.showChoice(v, s, draft)
	}
	return v.redirect(caseAddress(step.CaseID, "done", "case"))
}

// postedCase reads the form, and returns the case that it is about.
func (c *Console) postedCase(v *visit) (*cases.Case, error) {
	if err := v.readForm(); err != nil {
		return nil, err
	}
	return c.caseOf(v)
}

// afterChange goes on to the case. Where there is a problem, it shows the draft again as it was typed.
func (c *Console) afterChange(v *visit, held *cases.Case, draft caseDraft, p *problem) error {
	if p != nil {
		v.fail(p)
		return c.showCaseWith(v, held, draft)
	}
	return v.redirect(caseAddress(held.ID, "done", "case"))
}

func (c *Console) addNote(v *visit) error {
	held, err := c.postedCase(v)
	if err != nil {
		return err
	}
	draft := draftOf(held)
	draft.Note = v.typed("note")
	if draft.Note == "" {
		return c.afterChange(v, held, draft, mistake("the note is empty"))
	}
	return c.afterChange(v, held, draft, c.recordStep(v, tender.CaseChange{CaseID: held.ID, Market: held.Market, Step: tender.CaseChanged, Note: draft.Note}))
}

// editCase writes only the fields that the visitor has changed, so that it undoes nobody else's change. Where both have
// changed one field, it asks again.
func (c *Console) editCase(v *visit) error {
	held, err := c.postedCase(v)
	if err != nil {
		return err
	}
	now, shown, typed := draftOf(held), v.typedFields("shown_"), v.typedFields("")
	var conflict *problem
	changed := func(name, now, shown, typed string) string {
		if typed == shown || typed == now || typed == "" {
			return ""
		}
		if shown != "" && shown != now {
			conflict = &problem{status: http.StatusConflict, Text: fmt.Sprintf("the %s was changed to %q while you were editing, so nothing was saved. Save again to replace it", name, now)}
		}
		return typed
	}
	change := caseFields{
		changed("title", now.Title, shown.Title, typed.Title),
		changed("owner", now.Owner, shown.Owner, typed.Owner),
		changed("status", now.Status, shown.Status, typed.Status),
	}
	draft := caseDraft{Title: cmp.Or(change.Title, now.Title), Owner: cmp.Or(change.Owner, now.Owner), Status: cmp.Or(change.Status, now.Status)}
	switch {
	case v.PostForm.Has("title") && typed.Title == "" || v.PostForm.Has("owner") && typed.Owner == "":
		return c.afterChange(v, held, draft, mistake("a case needs a title and an owner"))
	case conflict != nil || change == caseFields{}:
		return c.afterChange(v, held, draft, conflict)
	}
	return c.afterChange(v, held, draft, c.recordStep(v, tender.CaseChange{
		CaseID: held.ID, Market: held.Market, Step: tender.CaseChanged, Title: change.Title, Owner: change.Owner, Status: tender.CaseStatus(change.Status),
	}))
}

func (c *Console) addToCase(v *visit) error {
	held, err := c.postedCase(v)
	if err != nil {
		return err
	}
	s, err := c.postedSubjects(v, held.Market)
	if err != nil {
		return err
	}
	step, p := s.addedTo(held, tender.CaseChanged)
	if p == nil && len(step.Firms)+len(step.Tenders) > 0 {
		p = c.recordStep(v, step)
	}
	return c.afterChange(v, held, draftOf(held), p)
}

func (c *Console) removeFromCase(v *visit) error {
	held, err := c.postedCase(v)
	if err != nil {
		return err
	}
	tenders, err := v.postedTenders()
	if err != nil {
		return err
	}
	step := tender.CaseChange{
		CaseID: held.ID, Market: held.Market, Step: tender.CaseNarrowed,
		Firms:   slices.DeleteFunc(v.PostForm["firm"], func(id string) bool { return !slices.Contains(held.Firms, id) }),
		Tenders: slices.DeleteFunc(tenders, func(t tender.CaseTender) bool { return !slices.Contains(held.Tenders, t) }),
	}
	var p *problem
	if len(step.Firms)+len(step.Tenders) > 0 {
		p = c.recordStep(v, step)
	}
	return c.afterChange(v, held, draftOf(held), p)
}
