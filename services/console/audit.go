package console

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/services/console/index"
)

// sampleSizes are those to choose from, the default first. A larger sample includes a smaller one.
var sampleSizes = []int{100, 200, 500, score.MostSampled}

// sampleSize is the one that a visit names, or else the least that holds so many tenders.
func (v *visit) sampleSize(least int) int {
	if size, _ := strconv.Atoi(v.query.Get("size")); slices.Contains(sampleSizes, size) {
		return size
	}
	at, _ := slices.BinarySearch(sampleSizes, least)
	return sampleSizes[at]
}

// auditOf measures the model in use on a market's sample. It reads little more than has been reviewed.
func (c *Console) auditOf(ctx context.Context, market string) (*score.Audit, error) {
	scorer, err := c.registry.Scorer(ctx, market)
	if err != nil {
		return nil, err
	}
	var sample score.Sample
	for after, more := "", true; more; {
		page, err := c.index.List(index.AuditSample(market), after, pageSize)
		if err != nil {
			return nil, err
		}
		for _, e := range page.Entries {
			more = more && sample.Add(score.ReviewOf(e.Score, e.Label))
		}
		after = page.Next
		more = more && after != ""
	}
	return scorer.Audit(market, &sample), nil
}

// audits lists those of the markets in which one has begun.
func (c *Console) audits(ctx context.Context) (audits []*score.Audit, err error) {
	markets, err := c.index.Markets()
	if err != nil {
		return nil, err
	}
	for _, market := range markets {
		audit, err := c.auditOf(ctx, market)
		if err != nil {
			return nil, err
		}
		if audit.Size > 0 {
			audits = append(audits, audit)
		}
	}
	return audits, nil
}

// drawn is the start of a market's draw.
type drawn struct {
	Market  string
	Size    int // that was asked for
	Entries []*index.Entry
}

func (c *Console) draw(market string, size int) (*drawn, error) {
	page, err := c.index.List(index.AuditSample(market), "", size)
	return &drawn{market, size, page.Entries}, err
}

// Reviewed counts those that have a verdict, however it came.
func (d *drawn) Reviewed() (count int) {
	for _, e := range d.Entries {
		if e.Label != "" {
			count++
		}
	}
	return count
}

// Page is the address of the sample.
func (d *drawn) Page(more ...string) string {
	return report.Address("/audit", append([]string{"market", d.Market, "size", strconv.Itoa(d.Size)}, more...)...)
}

// Review is the address at which one of them is reviewed.
func (d *drawn) Review(e *index.Entry, more ...string) string {
	return report.About("/audit/tender", e.Ref, append([]string{"size", strconv.Itoa(d.Size)}, more...)...)
}

// Next is the first that has no verdict, or nil.
func (d *drawn) Next() *index.Entry { return firstUnreviewed(d.Entries) }

func firstUnreviewed(entries []*index.Entry) *index.Entry {
	if at := slices.IndexFunc(entries, func(e *index.Entry) bool { return e.Label == "" }); at >= 0 {
		return entries[at]
	}
	return nil
}

// Place counts from 1.
func (*drawn) Place(at int) int { return at + 1 }

type auditPage struct {
	*drawn
	Markets []string
	Sizes   []int
	Audit   *score.Audit
	// Proposal is nil where Obstacle says why the audit cannot set the threshold.
	Proposal  *score.Proposal
	Obstacle  error
	MayChange bool
}

func (c *Console) audit(v *visit) (err error) {
	page := auditPage{Sizes: sampleSizes, MayChange: v.frame.Caller.Is(serve.Administrator)}
	page.Markets, err = c.index.Markets()
	if err != nil {
		return err
	}
	market := v.query.Get("market")
	if market == "" && len(page.Markets) > 0 {
		market = page.Markets[0]
	}
	page.Audit, err = c.auditOf(v.Context(), market)
	if err != nil {
		return err
	}
	page.Proposal, page.Obstacle = page.Audit.Propose()
	page.drawn, err = c.draw(market, v.sampleSize(page.Audit.Size))
	if err != nil {
		return err
	}
	return v.show("audit", "/audit", "Audit sample", page)
}

// review is a tender of the sample.
type review struct {
	*report.Tender
	Sample *drawn
	At     int // among the sample's entries
	Action string
}

// reviewOf returns the tender that a visit names, if it is in the sample.
func (c *Console) reviewOf(v *visit) (*review, error) {
	t, err := c.scored(v)
	if err != nil {
		return nil, err
	}
	sample, err := c.draw(t.Market, v.sampleSize(0))
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(sample.Entries, func(e *index.Entry) bool { return e.Ref == t.Ref })
	if at < 0 {
		return nil, mistake("this tender is not in the audit sample, so give its verdict on its own page")
	}
	return &review{t, sample, at, sample.Review(sample.Entries[at])}, nil
}

func (c *Console) auditTender(v *visit) error {
	r, err := c.reviewOf(v)
	if err != nil {
		return err
	}
	r.Blind = true
	v.frame.Bare = true
	return v.show("audit-tender", "/audit", "Audit of "+r.Name(), r)
}

// giveAuditVerdict goes on to the next tender that has no verdict, and after the last of them to the rate.
func (c *Console) giveAuditVerdict(v *visit) error {
	r, err := c.reviewOf(v)
	if err != nil {
		return err
	}
	v.frame.Bare = true
	next := r.Sample.Page("done", "verdict")
	if e := firstUnreviewed(slices.Concat(r.Sample.Entries[r.At+1:], r.Sample.Entries[:r.At])); e != nil {
		next = r.Sample.Review(e, "done", "audit")
	}
	return c.decide(v, r.Entry, tender.SelectedByAudit, next)
}

func (c *Console) setThreshold(ctx context.Context, v *visit) error {
	audit, err := c.auditOf(ctx, v.query.Get("market"))
	if err != nil {
		return err
	}
	if audit.Model != v.query.Get("model") {
		return &problem{http.StatusConflict, "The model has changed", "another model is in use than the one that your page showed; the Audit page says what holds now"}
	}
	_, err = c.registry.SetThreshold(ctx, audit, v.frame.Caller.Name)
	if errors.As(err, new(*score.CalibrationError)) {
		return mistake("%v", err)
	} else if err != nil {
		return unacknowledged("the change", err)
	}
	return v.redirect(report.Address("/audit", "market", audit.Market, "done", "threshold"))
}
