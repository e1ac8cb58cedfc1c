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
	if v, ok := w.findings.OnTender(r.Key); ok && v.Label != tender.Inconclusive && r.Assessable() {
		w.examples = append(w.examples, score.Example{Record: r, Collusive: v.Label == tender.Collusive, Audited: v.Selection == tender.SelectedByAudit})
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
