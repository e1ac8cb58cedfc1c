package console

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/cases"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/services/console/index"
	"github.com/bidscreen/bidscreen/services/console/pages"
)

// bookWait is how long a page of cases waits for Kafka. It is then shown as this console last knew it.
const bookWait = 3 * time.Second

func (c *Console) routeCases(mux *http.ServeMux) {
	for pattern, h := range map[string]handler{
		"GET /cases":          c.listCases,
		"GET /cases/add":      c.chooseCase,
		"POST /cases":         c.openCase,
		"GET /case":           c.showCase,
		"POST /case/edit":     c.editCase,
		"POST /case/note":     c.addNote,
		"POST /case/add":      c.addToCase,
		"POST /case/remove":   c.removeFromCase,
		"GET /case/file.html": func(v *visit) error { return c.exportCase(v, "html", (*report.Case).WriteHTML) },
		"GET /case/file.csv":  func(v *visit) error { return c.exportCase(v, "csv", (*report.Case).WriteCSV) },
	} {
		mux.Handle(pattern, c.serve(c.withBook(h)))
	}
}

// withBook first reads what other consoles have written.
func (c *Console) withBook(h handler) handler {
	return func(v *visit) error {
		ctx, cancel := context.WithTimeout(v.Context(), bookWait)
		defer cancel()
		if err := c.book.Sync(ctx); err != nil {
			v.frame.Behind = true
		}
		return h(v)
	}
}

// namingCases lets a firm's or a tender's page name the cases that hold it.
func (c *Console) namingCases(kind report.Kind, h handler) handler {
	return func(v *visit) error {
		e, err := c.source.Entry(report.RefOf(kind, v.query))
		if err != nil {
			return err
		}
		for _, held := range c.book.All() {
			if holds(held, e) {
				v.frame.Cases = append(v.frame.Cases, pages.CaseLink{Address: caseAddress(held.ID), Title: held.Title, Status: string(held.Status)})
			}
		}
		return h(v)
	}
}

// holds reports whether a tender, or a firm under any of its ids, is in a case.
func holds(held *cases.Case, e *report.Entry) bool {
	if held.Market != e.Market {
		return false
	}
	if e.Kind == report.KindTender {
		return slices.Contains(held.Tenders, tender.CaseTender{TenderID: e.ID, LotID: e.Lot})
	}
	return slices.ContainsFunc(e.IDs(), func(id string) bool { return slices.Contains(held.Firms, id) })
}

func caseAddress(id string, more ...string) string {
	return report.Address("/case", append([]string{"id", id}, more...)...)
}

func (c *Console) caseOf(v *visit) (*cases.Case, error) {
	if held := c.book.Case(v.query.Get("id")); held != nil {
		return held, nil
	}
	return nil, &problem{http.StatusNotFound, "No such case", "it was never opened, or its market has been withdrawn"}
}

// caseFilter picks cases. Each empty field lets all pass.
type caseFilter struct{ Market, Status, Owner, Words string }

func (f caseFilter) passes(held *cases.Case) bool {
	if f.Market != "" && held.Market != f.Market || f.Status != "" && string(held.Status) != f.Status || f.Owner != "" && held.Owner != f.Owner {
		return false
	}
	if f.Words == "" {
		return true
	}
	texts := append([]string{held.Title}, held.Firms...)
	for _, t := range held.Tenders {
		texts = append(texts, t.TenderID)
	}
	for _, step := range held.Steps {
		texts = append(texts, step.Note)
	}
	letters := tender.Letters(strings.Join(texts, " "))
	return !slices.ContainsFunc(strings.Fields(f.Words), func(word string) bool { return !strings.Contains(letters, tender.Letters(word)) })
}

type casesPage struct {
	caseFilter
	Markets, Owners []string
	Statuses        []tender.CaseStatus
	Total, Passing  int
	Cases           []*caseView
	Paging          paging
}

func (c *Console) listCases(v *visit) (err error) {
	get := v.query.Get
	page := casesPage{caseFilter: caseFilter{get("market"), get("status"), get("owner"), get("words")}, Statuses: tender.CaseStatuses()}
	first, err := strconv.Atoi(get("after"))
	if get("after") != "" && (err != nil || first < 0) {
		return &index.CursorError{Cursor: get("after")}
	}
	all := c.book.All()
	page.Total = len(all)
	page.Markets = choicesOf(all, page.Market, func(held *cases.Case) string { return held.Market })
	page.Owners = choicesOf(all, page.Owner, func(held *cases.Case) string { return held.Owner })
	passing := slices.DeleteFunc(all, func(held *cases.Case) bool { return !page.passes(held) })
	page.Passing = len(passing)
	rest, next := passing[min(first, len(passing)):], ""
	if len(rest) > pageSize {
		rest, next = rest[:pageSize], strconv.Itoa(first+pageSize)
	}
	for _, held := range rest {
		view, err := c.viewCase(held, v.frame.Caller.Name)
		if err != nil {
			return err
		}
		page.Cases = append(page.Cases, view)
	}
	page.Paging = v.paging(next)
	return v.show("cases", "/cases", "Cases", page)
}

// choicesOf lists the values that a field has in some cases, and the one that is chosen.
func choicesOf(all []*cases.Case, chosen string, field func(*cases.Case) string) []string {
	choices := []string{chosen}
	for _, held := range all {
		choices = append(choices, field(held))
	}
	slices.Sort(choices)
	return slices.DeleteFunc(slices.Compact(choices), func(choice string) bool { return choice == "" })
}

func (c *Console) showCase(v *visit) error {
	held, err := c.caseOf(v)
	if err != nil {
		return err
	}
	return c.showCaseWith(v, held, draftOf(held))
}

// showCaseWith shows a case whose forms hold a draft.
func (c *Console) showCaseWith(v *visit, held *cases.Case, draft caseDraft) error {
	view, err := c.viewCase(held, v.frame.Caller.Name)
	if err != nil {
		return err
	}
	if err := c.readTendersOfFirms(view); err != nil {
		return err
	}
	// What an incomplete page lacks would count as new next time.
	if v.Method == http.MethodGet && !v.frame.Behind {
		c.noteSeen(v, held, view.News.marks())
	}
	return v.show("case-page", "/cases", held.Title+" · case", struct {
		*caseView
		Draft    caseDraft
		Statuses []tender.CaseStatus
		Owners   []string
	}{view, draft, tender.CaseStatuses(), c.owners(v)})
}

// owners are those to suggest.
func (c *Console) owners(v *visit) []string {
	return choicesOf(c.book.All(), v.frame.Caller.Name, func(held *cases.Case) string { return held.Owner })
}

// noteSeen writes nothing where nothing has changed. If it fails, the same news is shown once more.
func (c *Console) noteSeen(v *visit, held *cases.Case, shown cases.Marks) {
	person := v.frame.Caller.Name
	if slices.Equal(shown, held.SeenBy(person)) {
		return
	}
	ctx, cancel := context.WithTimeout(v.Context(), bookWait)
	defer cancel()
	if err := c.book.Record(ctx, tender.CaseChange{CaseID: held.ID, Market: held.Market, Step: tender.CaseSeen, By: person, Seen: shown.Bytes()}); err != nil {
		c.bus.Log.Warn("could not record that a case was opened", zap.Error(err))
	}
}

func (c *Console) exportCase(v *visit, format string, write func(*report.Case, io.Writer) error) error {
	held, err := c.caseOf(v)
	if err != nil {
		return err
	}
	view, err := c.viewCase(held, v.frame.Caller.Name)
	if err != nil {
		return err
	}
	subjects, absent := view.subjects()
	if len(subjects) == 0 {
		return mistake("the case has no firm or tender that is published, so there is nothing to make its file of")
	}
	file, err := report.Gather(c.source, c.origin(v), subjects...)
	if err != nil {
		return err
	}
	file.Title = held.Title
	file.Cover = &report.Cover{Owner: held.Owner, Status: held.Status, Notes: held.Notes(), Absent: absent}
	return c.download(v, file, "file", format, write)
}
