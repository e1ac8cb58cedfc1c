package console

import (
	"context"
	"math"
	"time"
	"unicode/utf8"

	"go.uber.org/zap"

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
	draft := v.typedVerdict()
	verdict, p := verdictOf(draft, on.Ref)
	if p == nil {
		verdict.Selection = selection
		p = c.recordVerdicts(v, *verdict)
	}
	if p != nil {
		v.fail(p)
		return v.show("verdict-again", "/verdicts", "Verdict", struct {
			*report.Entry
			Draft  report.Draft
			Action string
		}{on, draft, v.URL.RequestURI()})
	}
	return v.redirect(next)
}

func (v *visit) typedVerdict() report.Draft {
	return report.Draft{Label: v.typed("label"), From: v.typed("from"), To: v.typed("to"), Note: v.typed("note")}
}

func verdictOf(d report.Draft, on report.Ref) (verdict *tender.Verdict, p *problem) {
	verdict = &tender.Verdict{Key: on.Key(), Label: tender.Label(d.Label), Note: d.Note}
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

// recordVerdicts signs some verdicts with the visitor's name and the time, and publishes them.
func (c *Console) recordVerdicts(v *visit, verdicts ...tender.Verdict) *problem {
	now := time.Now().UTC()
	for i := range verdicts {
		verdicts[i].DecidedBy = v.frame.Caller.Name
		verdicts[i].DecidedAt = now
	}
	ctx, cancel := context.WithTimeout(v.Context(), longestWait)
	defer cancel()
	if err := c.bus.Send(ctx, wire.Verdicts, verdicts...); err != nil {
		return unacknowledged("the verdict", err)
	}
	// The next page must show them, though the topic may not have been read back yet. They are recorded even if this fails.
	if err := c.index.Write(v.Context(), func(b *index.Batch) {
		for i := range verdicts {
			b.Verdict(&verdicts[i], kafka.Record{})
		}
	}); err != nil {
		c.bus.Log.Error("could not index a verdict ahead of its topic", zap.Error(err))
	}
	return nil
}
