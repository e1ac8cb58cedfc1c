package registry

import (
	"context"
	"fmt"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// SetThreshold puts to use, in an audit's market, the audited model with the threshold that the audit sets. The market
// stays pinned or unpinned as it was, and a rollback undoes the change.
func (r *Registry) SetThreshold(ctx context.Context, audit *score.Audit, by string) (*score.Proposal, error) {
	proposal, err := audit.Propose()
	if err != nil {
		return nil, err
	}
	model, err := proposal.Model()
	if err != nil {
		return nil, err
	}
	if err := r.Publish(ctx, audit.Market, ScreenFile(model)); err != nil {
		return nil, err
	}
	now, err := r.Scorer(ctx, audit.Market)
	if err != nil {
		return nil, err
	}
	if now.Model.ID() != audit.Model {
		return nil, &score.CalibrationError{Cause: "another model has been put to use meanwhile"}
	}
	cause := wire.Promotion
	if r.Current(Screen, audit.Market).Pinned() {
		cause = wire.Pin
	}
	reason := fmt.Sprintf("it is %s with the threshold that the audit sample sets", audit.Model)
	return proposal, r.activate(ctx, audit.Market, wire.Activation{Kind: Screen, Model: model.ID(), Cause: cause, Reason: reason, By: by})
}
