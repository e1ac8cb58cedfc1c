package trainer

import (
	"context"
	"maps"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/market"
	ledger "github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// gatherFirms returns the market's bids that have a label and a bidder id, with each firm under one id.
func (t *trainer) gatherFirms(ctx context.Context, h *history) (*interaction.History, error) {
	gathered := new(interaction.History)
	if t.topics.verdicts.records(h.name) == 0 {
		return gathered, nil
	}
	firms, err := t.identify(ctx, h)
	if err != nil {
		return nil, err
	}
	for v := range h.findings.OnFirms(firms.ID).All() {
		gathered.AddVerdict(v)
	}
	return gathered, eachFeatures(ctx, h.tenders, func(_ *heldTender, r *tender.Features) error {
		market.RenameBidders(r.Bids, firms.ID)
		v, _ := h.findings.OnTender(r.Key)
		gathered.Add(&r.Opening, v.Label)
		return nil
	})
}

func (t *trainer) identify(ctx context.Context, h *history) (*identity.Firms, error) {
	bidders := map[identity.Bidder]bool{}
	err := eachFeatures(ctx, h.tenders, func(_ *heldTender, r *tender.Features) error {
		for bidder := range ledger.BiddersOf(r.Bids) {
			bidders[bidder] = true
		}
		return nil
	})
	return identity.Resolve(maps.Keys(bidders), t.links.In(h.name)), err
}

// challengeCNN trains a candidate on the market's verdicts, and promotes it if it passes the gate.
func (t *trainer) challengeCNN(ctx context.Context, w *work) ([]wire.Outcome, error) {
	gathered, err := t.gatherFirms(ctx, w.history)
	if err != nil || gathered.Empty() {
		return nil, err
	}
	incumbent, _, err := t.models.CNNs().For(ctx, w.name)
	if err != nil {
		return nil, err
	}
	decision, err := gathered.Challenge(ctx, incumbent, t.models.Budget(), t.Options.Seed)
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
