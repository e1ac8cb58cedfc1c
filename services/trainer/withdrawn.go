package trainer

import (
	"context"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/pkg/interaction"
)

const withdrawalReason = "verdicts that it may have learned from were withdrawn"

// retireMistaught takes a market's promoted models out of use once some of its verdicts are withdrawn. They could not be
// left to the gate, which keeps them wherever too few verdicts remain to train a rival. A person's pin holds.
func (t *trainer) retireMistaught(ctx context.Context, m *marketProgress) error {
	withdrawn := t.topics.verdicts.withdrawn(m.name)
	if withdrawn == m.withdrawalSeen {
		return nil
	}
	m.withdrawalSeen = withdrawn
	for _, kind := range []string{registry.Screen, interaction.Kind} {
		current := t.models.Current(kind, m.name)
		// A running trainer has just met the withdrawal, so even a later promotion was trained without knowing of it.
		alreadyKnown := !t.started && current.At.UnixMilli() > withdrawn
		if current.Model == "" || current.Pinned() || alreadyKnown {
			continue
		}
		if err := t.models.Retire(ctx, kind, m.name, withdrawalReason); err != nil {
			return err
		}
		t.log.Info("retired a model, since "+withdrawalReason, zap.String("market", m.name), zap.String("model", current.Model))
		m.retired = true
	}
	return nil
}
