package registry

import (
	"context"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Retire leaves a market with no model of its own, until the trainer promotes another.
func (r *Registry) Retire(ctx context.Context, kind, market, reason string) error {
	return r.activate(ctx, market, wire.Activation{Kind: kind, Cause: wire.Promotion, Reason: reason, By: "trainer"})
}
