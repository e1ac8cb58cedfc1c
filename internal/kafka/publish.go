package kafka

import (
	"context"
	"fmt"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Receipt says what Kafka has acknowledged.
type Receipt struct {
	// Sent counts the events by topic.
	Sent map[string]int `json:"sent"`
	// Refused names each event that was too large to send, and says why.
	Refused []string `json:"refused"`
}

// Publish writes what files held, and returns once Kafka has acknowledged it. Progress may be nil.
func (b *Bus) Publish(ctx context.Context, batch *read.Batch, progress func(done, total int)) (Receipt, error) {
	s := &batchSender{out: b.NewOutbox("publish"), receipt: Receipt{Sent: map[string]int{}, Refused: []string{}}, progress: progress, total: batch.Len()}
	var opening tender.Opening
	s.send(ctx, wire.Openings, batch.Bids.Len(), func(i int) *tender.Opening {
		batch.Bids.Opening(i, &opening)
		return &opening
	})
	s.send(ctx, wire.Notices, len(batch.Notices), elementOf(batch.Notices))
	s.send(ctx, wire.Awards, len(batch.Awards), elementOf(batch.Awards))
	s.send(ctx, wire.Companies, len(batch.Companies), elementOf(batch.Companies))
	s.send(ctx, wire.Verdicts, len(batch.Verdicts), elementOf(batch.Verdicts))
	s.send(ctx, wire.Links, len(batch.Links), elementOf(batch.Links))
	if s.err == nil {
		s.err = s.out.Flush(ctx)
	}
	return s.receipt, s.err
}

type batchSender struct {
	out         *Outbox
	receipt     Receipt
	progress    func(done, total int)
	done, total int
	err         error
}

func elementOf[T any](events []T) func(int) *T { return func(i int) *T { return &events[i] } }

func (s *batchSender) send[T any](ctx context.Context, topic *wire.Topic[T], n int, event func(int) *T) {
	for i := 0; i < n && s.err == nil; i++ {
		e := event(i)
		switch err := s.out.Put(ctx, topic, e); {
		case wire.IsMalformed(err):
			s.receipt.Refused = append(s.receipt.Refused, fmt.Sprintf("%s: %v", topic.Key(e), err))
		case err != nil:
			s.err = err
		default:
			s.receipt.Sent[topic.Name]++
		}
		s.done++
		if s.progress != nil && s.done%1024 == 0 {
			s.progress(s.done, s.total)
		}
	}
}
