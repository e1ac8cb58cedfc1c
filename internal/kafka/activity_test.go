package kafka_test

import (
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestTopicsAreQuietUntilAnEventArrivesOnAnyOfThem(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	activity := kafka.Activity{Bus: bus, Topics: []wire.Spec{wire.Awards.Spec, wire.Links.Spec}}
	if activity.Quiet(t.Context()) {
		t.Error("the topics are quiet before they were ever read")
	}
	for _, topic := range activity.Topics {
		kafkatest.Eventually(t, "the topics are quiet", func() bool { return activity.Quiet(t.Context()) })
		kafkatest.SendBytes(t, bus, topic, "key", "value")
		if activity.Quiet(t.Context()) {
			t.Errorf("an event on %s went unnoticed", topic.Name)
		}
	}
}
