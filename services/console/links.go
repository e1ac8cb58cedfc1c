package console

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/console/index"
)

// The lists of the links page.
const showSuggested, showMerged, showRecorded = "suggested", "merged", "recorded"

// indexWait is how long a person waits for the index to show a link that Kafka has acknowledged.
const indexWait = 3 * time.Second

type linksPage struct {
	Market, Show string
	Markets      []string
	// Firm, if set, is the only one whose merged spellings are listed.
	Firm      string
	Aliases   []aliasRow
	Total     int // of the aliases
	Conflicts []identity.Conflict
	Recorded  []*index.Entry
	Paging    paging
	// Action is where the page's forms go.
	Action string
}

// aliasRow is a spelling that is merged or suggested, with the link that merged it, if one did.
type aliasRow struct {
	identity.Alias
	Link *tender.Link
}

func (c *Console) links(v *visit) (err error) {
	page := &linksPage{Market: v.query.Get("market"), Show: cmp.Or(v.query.Get("show"), showSuggested), Firm: v.query.Get("firm")}
	if !slices.Contains([]string{showSuggested, showMerged, showRecorded}, page.Show) {
		return errNoPage
	}
	if page.Markets, err = c.index.Markets(); err != nil {
		return err
	}
	if page.Market == "" && len(page.Markets) > 0 {
		page.Market = page.Markets[0]
	}
	page.Action = report.Address("/links", "market", page.Market, "show", page.Show, "firm", page.Firm, "after", v.query.Get("after"))
	if page.Show == showRecorded {
		err = c.listRecorded(v, page)
	} else {
		err = c.listAliases(v, page)
	}
	if err != nil {
		return err
	}
	return v.show("links", "/links", "Links", page)
}

func (c *Console) listRecorded(v *visit, page *linksPage) error {
	recorded, err := c.index.Links(page.Market, v.query.Get("after"), pageSize)
	page.Recorded = recorded.Entries
	page.Paging = v.paging(recorded.Next)
	return err
}

func (c *Console) listAliases(v *visit, page *linksPage) error {
	first, err := strconv.Atoi(cmp.Or(v.query.Get("after"), "0"))
	if err != nil || first < 0 {
		return &index.CursorError{Cursor: v.query.Get("after")}
	}
	known, err := c.suggestions.aliases(v.Context(), c.index, page.Market)
	if err != nil {
		return err
	}
	all := known.suggested
	if page.Show == showMerged {
		firm := known.firms.ID(page.Firm)
		all = slices.DeleteFunc(known.firms.Merged(), func(a identity.Alias) bool { return firm != "" && a.ID != firm })
	}
	page.Total = len(all)
	page.Conflicts = known.firms.Conflicts()
	rest, next := all[min(first, len(all)):], ""
	if len(rest) > pageSize {
		rest, next = rest[:pageSize], strconv.Itoa(first+pageSize)
	}
	for _, alias := range rest {
		page.Aliases = append(page.Aliases, aliasRow{alias, known.mergedBy(alias.Other)})
	}
	page.Paging = v.paging(next)
	return nil
}

// recordLink publishes the link in a visit's form, and goes back to the list that the form was on.
func (c *Console) recordLink(v *visit) error {
	link, err := linkIn(v)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(v.Context(), longestWait)
	defer cancel()
	if err := c.bus.Send(ctx, wire.Links, link); err != nil {
		return unacknowledged("the link", err)
	}
	ctx, stop := context.WithTimeout(ctx, indexWait)
	defer stop()
	if ends, err := c.bus.Ends(ctx, wire.Links.Spec); err == nil { // the link is recorded even if this fails
		if err := c.index.AwaitLinks(ctx, ends[0]); err != nil {
			return err
		}
	}
	get := v.query.Get
	return v.redirect(report.Address("/links", "market", get("market"), "show", get("show"), "firm", get("firm"), "after", get("after"), "done", "link"))
}

func linkIn(v *visit) (link tender.Link, err error) {
	if err := v.readForm(); err != nil {
		return link, err
	}
	get := func(name string) string { return strings.ToValidUTF8(v.PostForm.Get(name), "\uFFFD") }
	link = tender.Link{
		Market: get("link_market"), BidderID: get("bidder_id"), OtherID: get("other_id"), Relation: tender.Relation(get("relation")),
		Detail: get("detail"), Withdrawn: get("withdrawn") == "true", DecidedBy: v.frame.Caller.Name, Note: strings.TrimSpace(get("note")),
	}
	if n := utf8.RuneCountInString(link.Note); n > noteRunes {
		return link, mistake("the note has %d characters; the limit is %d", n, noteRunes)
	}
	if err := link.Normalize(); err != nil {
		return link, mistake("%.200v", err)
	}
	return link, nil
}
