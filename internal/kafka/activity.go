package kafka

import (
	"context"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Activity tells cheaply whether anything has arrived on some topics. It is not for concurrent use.
type Activity struct {
	Bus    *Bus
	Topics []wire.Spec

	records int64
	known   bool
}

// Quiet reports whether no event has surely arrived since the last call. A failure counts as an arrival, and is left to
// the reading that follows, which retries and words it.
func (a *Activity) Quiet(ctx context.Context) bool {
	records, known := a.countRecords(ctx)
	quiet := known && a.known && records == a.records
	a.records, a.known = records, known
	return quiet
}

// countRecords asks with franz-go, which sends one request to each broker. kafka-go sends one for each partition.
func (a *Activity) countRecords(ctx context.Context) (records int64, known bool) {
	partitions, err := a.Bus.ensure(ctx, a.Topics...)
	if err != nil {
		return 0, false
	}
	inspector, err := a.Bus.inspector()
	if err != nil {
		return 0, false
	}
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	response, err := requestForEnds(partitions).RequestWith(ctx, inspector)
	if err != nil {
		return 0, false
	}
	for _, topic := range response.Topics {
		for _, p := range topic.Partitions {
			if p.ErrorCode != 0 {
				return 0, false
			}
			records += p.Offset
		}
	}
	return records, true
}

func requestForEnds(partitions map[string]int) *kmsg.ListOffsetsRequest {
	request := kmsg.NewPtrListOffsetsRequest()
	request.IsolationLevel = int8(kafkago.ReadCommitted)
	for name, count := range partitions {
		topic := kmsg.ListOffsetsRequestTopic{Topic: name}
		for number := range count {
			p := kmsg.NewListOffsetsRequestTopicPartition()
			p.Partition = int32(number)
			p.Timestamp = kafkago.LastOffset
			topic.Partitions = append(topic.Partitions, p)
		}
		request.Topics = append(request.Topics, topic)
	}
	return request
}
