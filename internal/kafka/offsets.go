package kafka

import (
	"context"
	"errors"
	"fmt"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Offsets holds a position in each partition of a topic.
type Offsets []int64

// Ends returns, for each partition, the offset after the last event that is safely written.
func (b *Bus) Ends(ctx context.Context, topic wire.Spec) (Offsets, error) {
	return b.listOffsets(ctx, topic, kafkago.LastOffset)
}

func (b *Bus) listOffsets(ctx context.Context, topic wire.Spec, edge int64) (Offsets, error) {
	n, err := b.partitions(ctx, topic)
	if err != nil {
		return nil, err
	}
	name := b.named(topic.Name)
	offsets := make(Offsets, n)
	wanted := make([]kafkago.OffsetRequest, n)
	for p := range wanted {
		wanted[p] = kafkago.OffsetRequest{Partition: p, Timestamp: edge}
	}
	return offsets, b.retry(ctx, "finding the offsets of "+name, func() error {
		response, err := b.client.ListOffsets(ctx, &kafkago.ListOffsetsRequest{
			Topics: map[string][]kafkago.OffsetRequest{name: wanted}, IsolationLevel: kafkago.ReadCommitted,
		})
		if err != nil {
			return err
		}
		for _, p := range response.Topics[name] {
			if p.Error != nil {
				return p.Error
			}
			offsets[p.Partition] = max(p.FirstOffset, p.LastOffset) // the edge not asked for is -1
		}
		return nil
	})
}

// backlog counts the offsets below ends that a service has not committed.
func (b *Bus) backlog(ctx context.Context, service string, topic wire.Spec, ends Offsets) (behind int64, err error) {
	name, partitions := b.named(topic.Name), partitionNumbers(len(ends))
	err = b.retry(ctx, "asking how far "+service+" has read", func() error {
		response, err := b.client.OffsetFetch(ctx, &kafkago.OffsetFetchRequest{GroupID: b.named(service), Topics: map[string][]int{name: partitions}})
		if err != nil {
			return err
		}
		if response.Error != nil && !isUnknownGroup(response.Error) {
			return response.Error
		}
		committed := make(Offsets, len(ends))
		for _, p := range response.Topics[name] {
			if p.Error != nil && !isUnknownGroup(p.Error) {
				return p.Error
			}
			committed[p.Partition] = max(0, p.CommittedOffset)
		}
		behind = 0
		for p, end := range ends {
			behind += max(0, end-committed[p])
		}
		return nil
	})
	return behind, err
}

// Await returns once a service has dealt with all that is now on its input topic. It tells progress how
// many events remain. With Patience set, it fails if no worker of the service runs for that long.
func (b *Bus) Await(ctx context.Context, service string, input wire.Spec, progress func(behind int64)) error {
	ends, err := b.Ends(ctx, input)
	if err != nil {
		return err
	}
	for seen, pause := time.Now(), 5*time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		behind, err := b.backlog(ctx, service, input, ends)
		if err != nil || behind == 0 {
			return err
		}
		if progress != nil {
			progress(behind)
		}
		if b.Patience > 0 && time.Since(seen) > b.Patience/4 && b.running(ctx, service) {
			seen = time.Now()
		} else if b.Patience > 0 && time.Since(seen) > b.Patience {
			return fmt.Errorf("no %s is running, and %d events wait for it on %s", service, behind, b.named(input.Name))
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// running is false only where the broker says that the service's group has no member.
func (b *Bus) running(ctx context.Context, service string) bool {
	response, err := b.client.DescribeGroups(ctx, &kafkago.DescribeGroupsRequest{GroupIDs: []string{b.named(service)}})
	if err != nil || len(response.Groups) == 0 {
		return true
	}
	group := response.Groups[0]
	return len(group.Members) > 0 || group.Error != nil && !isUnknownGroup(group.Error)
}

func isUnknownGroup(err error) bool { return errors.Is(err, kafkago.GroupIdNotFound) }
