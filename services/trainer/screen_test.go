package trainer

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestTheDrawAndNotAVerdictsClaimSaysWhatIsAudited(t *testing.T) {
	verdicts := []tender.Verdict{ // in the order of the draw
		{Label: tender.Competitive},
		{Label: tender.Inconclusive},
		{Label: tender.Collusive, Selection: tender.SelectedByAudit},
		{Label: tender.Competitive, Origin: tender.FileLabel},
		{Label: tender.Competitive, Selection: tender.SelectedByAudit},
	}
	records := make([]*tender.Features, len(verdicts))
	for i := range records {
		o := tender.Opening{TenderID: fmt.Sprint(i), Bids: []tender.Bid{{Amount: 100}, {Amount: 110}, {Amount: 130}}}
		testenv.Must(t, o.Normalize())
		records[i] = new(tender.Features)
		new(score.Extractor).Extract(&o, 0, records[i])
	}
	slices.SortFunc(records, func(a, b *tender.Features) int { return cmp.Compare(score.AuditRank(a.Key), score.AuditRank(b.Key)) })
	w := &work{history: newHistory(nil)}
	for i, r := range records {
		verdicts[i].Key = r.Key
		w.findings.Add(verdicts[i], time.Time{})
		w.gatherTender(r)
	}
	w.markAudited()
	var audited []bool
	for _, e := range w.examples {
		audited = append(audited, e.Audited)
	}
	if !slices.Equal(audited, []bool{true, true, false, false}) {
		t.Errorf("got %v", audited)
	}
}
