package trainer

import (
	"context"
	"slices"

	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// cnnInput gathers what a market's CNN is trained on. It keeps only bids that have a label and a bidder id.
type cnnInput struct {
	history     interaction.History
	hasVerdicts bool
}

// gatherFirms is given the latest revision of each of the market's tenders.
func (w *work) gatherFirms(r *tender.Features) {
	in := &w.firms
	if !slices.ContainsFunc(r.Bids, func(b tender.Bid) bool { return b.BidderID != "" || len(b.Members) > 0 }) {
		return
	}
	if !in.hasVerdicts {
		in.hasVerdicts = true
		for v := range w.findings.All() {
			in.history.AddVerdict(v)
		}
	}
	v, _ := w.findings.OnTender(r.Key)
	in.history.Add(&r.Opening, v.Label)
}

// challengeCNN trains a candidate on the market's verdicts, and promotes it if it passes the gate.
func (t *trainer) challengeCNN(ctx context.Context, w *work) ([]wire.Outcome, error) {
	if w.firms.history.Empty() {
		return nil, nil
	}
	incumbent, _, err := t.models.CNNs().For(ctx, w.name)
	if err != nil {
		return nil, err
	}
	decision, err := w.firms.history.Challenge(ctx, incumbent, t.models.Budget(), t.Options.Seed)
	if err != nil {
		return nil, err
	}
	if decision.Promote {
		return t.promote(ctx, w.name, registry.CNNFile(decision.Candidate), decision.Why)
	}
	outcome := wire.Outcome{Market: w.name, Step: interaction.Kind, Summary: decision.Why}
	if decision.Candidate != nil {
		outcome.Model = decision.Candidate.ID()
	}
	return []wire.Outcome{outcome}, nil
}
