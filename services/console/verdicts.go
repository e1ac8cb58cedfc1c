package console

import (
	"context"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/console/index"
)

const noteRunes = 10000

// verdicts lists those of a market, or on the tender or the firm that a visit names.
func (c *Console) verdicts(v *visit) (err error) {
	page := struct {
		Verdicts []report.Verdict
		Market   string
		Markets  []string
		Paging   paging
	}{Market: v.query.Get("market")}
	on := &report.Entry{Ref: report.MarketRef(page.Market)}
	if v.query.Has("kind") {
		if on, err = c.source.Entry(report.RefOf("", v.query)); err != nil {
			return err
		}
	}
	list, err := c.index.ListOf(on, index.VerdictsOn, v.query.Get("after"), pageSize)
	if err != nil {
		return err
	}
	page.Paging = v.paging(list.Next)
	if page.Verdicts, err = c.withReplacedMarked(list.Entries); err != nil {
		return err
	}
	if page.Markets, err = c.index.Markets(); err != nil {
		return err
	}
	return v.show("verdicts", "/verdicts", "Verdicts", page)
}

// withReplacedMarked weighs each of some verdicts against the whole record of its subject.
func (c *Console) withReplacedMarked(entries []*index.Entry) (verdicts []report.Verdict, err error) {
	weighed := map[report.Ref]report.Verdict{}
	for _, e := range entries {
		if _, done := weighed[e.Ref]; done {
			continue
		}
		weighed[e.Ref] = report.Verdict{Verdict: e.Verdict} // in case it has just been withdrawn
		subject, err := c.source.Entry(report.SubjectOf(e.Verdict))
		if err != nil {
			return nil, err
		}
		record, err := c.index.ListOf(subject, index.VerdictsOn, "", math.MaxInt32)
		if err != nil {
			return nil, err
		}
		for i, marked := range markReplaced(record.Entries) {
			weighed[record.Entries[i].Ref] = marked
		}
	}
	for _, e := range entries {
		verdicts = append(verdicts, weighed[e.Ref])
	}
	return verdicts, nil
}

func (c *Console) giveVerdict(v *visit) error {
	e, err := c.source.Entry(report.RefOf("", v.query))
	if err != nil {
		return err
	}
	if e.Kind == report.KindGroup {
		return c.giveGroupVerdict(v, e)
	}
	bids, err := c.index.List(index.TendersOf(e.Ref), "", 1)
	if err != nil {
		return err
	}
	if e.Score == nil && (e.Kind != report.KindFirm || !e.Profiled() && len(bids.Entries) == 0) {
		return missing("tender or firm")
	}
	return c.decide(v, e, tender.SelectedByReviewer, report.PageOf(e.Ref, "done", "verdict"))
}

// decide records the verdict in a visit's form, and goes on to the next page. Where it cannot, it shows the form
// again as it was typed.
func (c *Console) decide(v *visit, on *report.Entry, selection tender.Selection, next string) error {
	if err := v.readForm(); err != nil {
		return err
	}
	get := v.PostForm.Get
	draft := report.Draft{Label: get("label"), From: get("from"), To: get("to"), Note: strings.ToValidUTF8(get("note"), "\uFFFD")}
	verdict, p := verdictOf(draft, on.Ref)
	if p == nil {
		verdict.Selection = selection
		verdict.DecidedBy = v.frame.Caller.Name
		verdict.DecidedAt = time.Now().UTC()
		p = c.publishVerdict(v.Context(), verdict)
	}
	if p != nil {
		v.fail(p)
		return v.show("verdict-again", "/verdicts", "Verdict", struct {
			*report.Entry
			Draft  report.Draft
			Action string
		}{on, draft, v.URL.RequestURI()})
	}
	// The next page must show it, though the topic may not have been read back yet.
	if err := c.index.Write(v.Context(), func(b *index.Batch) { b.Verdict(verdict, kafka.Record{}) }); err != nil {
		return err
	}
	return v.redirect(next)
}

func verdictOf(d report.Draft, on report.Ref) (verdict *tender.Verdict, p *problem) {
	verdict = &tender.Verdict{Key: on.Key(), Label: tender.Label(d.Label), Note: strings.TrimSpace(strings.ReplaceAll(d.Note, "\r\n", "\n"))}
	if on.Kind == report.KindFirm {
		verdict.Key = tender.Key{Market: on.Market}
		verdict.BidderID = on.ID
		if verdict.From, verdict.To, p = readPeriod(d.From, d.To); p != nil {
			return nil, p
		}
	}
	if n := utf8.RuneCountInString(verdict.Note); n > noteRunes {
		return nil, mistake("the note has %d characters; the limit is %d", n, noteRunes)
	}
	if err := verdict.Normalize(); err != nil {
		return nil, mistake("%.200v", err)
	}
	return verdict, nil
}

func (c *Console) publishVerdict(ctx context.Context, verdict *tender.Verdict) *problem {
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	if err := c.bus.Send(ctx, wire.Verdicts, *verdict); err != nil {
		return unacknowledged("the verdict", err)
	}
	return nil
}
