package featurizer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/featurizer"
)

func opening(id string, bids int) string {
	o := tender.Opening{TenderID: id}
	for i := range bids {
		o.Bids = append(o.Bids, tender.Bid{Amount: float64(10_000 + i*i)})
	}
	return string(wire.Openings.AppendJSON(nil, &o))
}

func TestASmallTenderPassesLargeOnesAndAStopLosesNone(t *testing.T) {
	const large = 6
	bus := kafkatest.Bus(t)
	var events []string
	for i := range large {
		events = append(events, opening(fmt.Sprint(i), 130))
	}
	kafkatest.SendBytes(t, bus, wire.Openings.Spec, "one partition", append(events, opening("small", 4))...)
	stop := kafkatest.Serve(t, bus, featurizer.Run)
	kafkatest.Eventually(t, "there are features", func() bool { return len(kafkatest.All(t, bus, wire.Features)) > 0 })
	stop()
	kafkatest.Serve(t, bus, featurizer.Run)
	testenv.Must(t, bus.Await(t.Context(), featurizer.Name, wire.Openings.Spec, nil))

	var ids []string
	testenv.Must(t, bus.Replay(t.Context(), wire.Features, func(e *kafka.Event[tender.Features]) error {
		if e.Value.TenderID == "small" && !slices.Contains(ids, "small") && e.Record.Offset > 0 {
			t.Errorf("the small tender waited for %d large ones of its partition", e.Record.Offset)
		}
		ids = append(ids, e.Value.TenderID)
		return nil
	}))
	if distinct := slices.Compact(slices.Sorted(slices.Values(ids))); len(distinct) != large+1 {
		t.Errorf("there are features of %v", distinct)
	}
}
