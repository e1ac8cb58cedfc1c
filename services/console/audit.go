package console

import (
	"slices"
	"strconv"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/services/console/index"
)

// sampleSizes are those to choose from, the default first. A larger sample includes a smaller one.
var sampleSizes = []int{100, 200, 500, 1000}

type auditRow struct {
	*index.Entry
	Place   int
	Audited bool
}

func (v *visit) sampleSize() int {
	size, _ := strconv.Atoi(v.query.Get("size"))
	return sampleSizes[max(0, slices.Index(sampleSizes, size))]
}

func (c *Console) audit(v *visit) (err error) {
	page := struct {
		Market                 string
		Markets                []string
		Sizes                  []int
		Size, Needed, Reviewed int
		Rows                   []auditRow
	}{Market: v.query.Get("market"), Sizes: sampleSizes, Size: v.sampleSize(), Needed: score.MinAudited}
	if page.Markets, err = c.index.Markets(); err != nil {
		return err
	}
	if page.Market == "" && len(page.Markets) > 0 {
		page.Market = page.Markets[0]
	}
	sample, err := c.index.List(index.AuditSample(page.Market), "", page.Size)
	if err != nil {
		return err
	}
	for i, e := range sample.Entries {
		row := auditRow{Entry: e, Place: i + 1}
		if e.Label != "" {
			findings, err := c.source.Findings(&e.Entry)
			if err != nil {
				return err
			}
			row.Audited = slices.ContainsFunc(findings.Verdicts, func(v report.Verdict) bool { return v.Selection == tender.SelectedByAudit })
		}
		page.Rows = append(page.Rows, row)
		if row.Audited {
			page.Reviewed++
		}
	}
	return v.show("audit", "/audit", "Audit sample", page)
}

// sampled returns the tender that a visit names, if it is in the sample: one that was picked must not pass for drawn.
func (c *Console) sampled(v *visit) (*report.Tender, error) {
	t, err := c.scored(v)
	if err != nil {
		return nil, err
	}
	sample, err := c.index.List(index.AuditSample(t.Market), "", v.sampleSize())
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(sample.Entries, func(e *index.Entry) bool { return e.Ref == t.Ref }) {
		return nil, mistake("this tender is not in the audit sample, so give its verdict on its own page")
	}
	return t, nil
}

func (v *visit) sampleAddress(more ...string) string {
	return report.Address("/audit", append([]string{"market", v.query.Get("market"), "size", strconv.Itoa(v.sampleSize())}, more...)...)
}

func (c *Console) auditTender(v *visit) error {
	t, err := c.sampled(v)
	if err != nil {
		return err
	}
	return v.show("audit-tender", "/audit", "Audit of "+t.Name(), struct {
		*report.Tender
		Action, Sample string
	}{t, v.URL.RequestURI(), v.sampleAddress()})
}

func (c *Console) giveAuditVerdict(v *visit) error {
	t, err := c.sampled(v)
	if err != nil {
		return err
	}
	return c.decide(v, t.Entry, tender.SelectedByAudit, v.sampleAddress("done", "verdict"))
}
