package services

import (
	"strings"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/broker"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/featurizer"
	"github.com/bidscreen/bidscreen/services/markets"
	"github.com/bidscreen/bidscreen/services/scorer"
)

// derivations holds the topics that a service writes anew when it reads its input again. Those with no service need none.
var derivations = map[string]broker.Derivation{
	wire.Features.Name:            {Group: featurizer.Name, Input: wire.Openings.Name},
	wire.Scores.Name:              {Group: scorer.Name, Input: wire.Features.Name},
	wire.Flags.Name:               {Group: markets.Name, Input: wire.Scores.Name},
	wire.Profiles.Name:            {Group: markets.Name, Input: wire.Scores.Name},
	kafka.LayoutTopic.Name:        {},
	kafka.ProgressTopic.Name:      {},
	kafka.SnapshotTopic.Name:      {},
	featurizer.SnapshotTopic.Name: {},
}

// derivation finds how a topic of this process's prefix is made.
func (p *process) derivation(topic string) (broker.Derivation, bool) {
	prefix := ""
	if p.Kafka.Codec != nil {
		prefix = p.Kafka.Codec.Prefix
	}
	name, ours := strings.CutPrefix(topic, prefix)
	d, derived := derivations[name]
	if d.Group != "" {
		d = broker.Derivation{Group: prefix + d.Group, Input: prefix + d.Input}
	}
	return d, ours && derived
}
