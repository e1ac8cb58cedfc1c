package markets

import (
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestScoresThatAreReadAgainFlagNoCancelledTender(t *testing.T) {
	bus := kafkatest.Bus(t)
	flagsAfter := func(scores []tender.Score) int {
		serve(t, bus, scores...)
		return len(kafkatest.All(t, bus, wire.Flags))
	}
	flagsAfter(turns(1, tender.Active))
	before := flagsAfter(turns(2, tender.Cancelled))

	admin := kafkatest.NewAdmin(t, bus)
	admin.ExpireOffsets(Name)
	admin.Delete(kafka.ProgressTopic) // an earlier release kept no copy of them
	bus = kafkatest.Another(t, bus)
	restored := turns(3, tender.Active)[:1]
	if after := flagsAfter(restored); after != before+1 {
		t.Errorf("one restored tender and a replay gave %d flags", after-before)
	}
}
