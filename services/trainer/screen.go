package trainer

import (
	"context"

	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// gatherTender keeps a tender that a verdict has decided. One that nobody reviewed teaches nothing.
func (w *work) gatherTender(r *tender.Features) {
	if !r.Assessable() {
		return
	}
	v, reviewed := w.findings.OnTender(r.Key)
	if reviewed && v.Label != tender.Inconclusive {
		w.examples = append(w.examples, score.Example{Record: r, Collusive: v.Label == tender.Collusive})
	}
	w.auditBegun = w.auditBegun || reviewed && v.Selection == tender.SelectedByAudit
	// A file's label is no review, so that the same labels give the same model here and in train.
	if rank := score.AuditRank(r.Key); (!reviewed || v.Origin != "") && (w.auditEnd == nil || rank < *w.auditEnd) {
		w.auditEnd = &rank
	}
}

// markAudited goes by the order of the draw, and not by what a verdict says of its own selection. Where no verdict
// names an audit there is none: a set of decided cases may have a verdict on every tender, and is still no random sample.
func (w *work) markAudited() {
	for i := range w.examples {
		e := &w.examples[i]
		e.Audited = w.auditBegun && (w.auditEnd == nil || score.AuditRank(e.Record.Key) < *w.auditEnd)
	}
}

// challengeScreen trains a forest on the market's own verdicts, and promotes it if it passes the gate.
func (t *trainer) challengeScreen(ctx context.Context, w *work) ([]wire.Outcome, error) {
	if len(w.tenders) == 0 {
		return nil, nil
	}
	now, err := t.rightScorer(ctx, w.history)
	if err != nil {
		return nil, err
	}
	w.markAudited()
	decision, err := score.Challenge(ctx, now.Model, w.examples, now.BaselineOf, now.Budget, t.Options)
	if err != nil {
		return nil, err
	}
	if decision.Promote {
		return t.promote(ctx, w.name, registry.ScreenFile(decision.Candidate), decision.Why)
	}
	outcome := wire.Outcome{Market: w.name, Step: registry.Screen, Summary: decision.Why}
	if decision.Candidate != nil {
		outcome.Model = decision.Candidate.ID()
	}
	return []wire.Outcome{outcome}, nil
}
