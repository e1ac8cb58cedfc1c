package publish

import (
	"context"
	"fmt"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Kind says what files hold.
type Kind string

// The kinds of file.
const (
	Bids      Kind = "bids"
	Notices   Kind = "notices"
	Awards    Kind = "awards"
	Companies Kind = "companies"
	Verdicts  Kind = "verdicts"
)

// Batch is what some files held.
type Batch struct {
	Bids      *read.Bids // nil for the other kinds
	Notices   []tender.Notice
	Awards    []tender.Award
	Companies []tender.Company
	Verdicts  []tender.Verdict
}

// Read reads files of one kind. With options.Labels, the labels of a bids file become verdicts, as an
// opening cannot carry one.
func Read(kind Kind, sources []read.Source, options read.Options) (b *Batch, err error) {
	b = &Batch{}
	switch kind {
	case Bids:
		if b.Bids, err = read.ReadBids(sources, options); err == nil && options.Labels {
			b.Verdicts = labelsOf(b.Bids)
		}
	case Notices:
		b.Notices, err = read.ReadNotices(sources, options)
	case Awards:
		b.Awards, err = read.ReadAwards(sources, options)
	case Companies:
		b.Companies, err = read.ReadCompanies(sources, options)
	case Verdicts:
		b.Verdicts, err = read.ReadVerdicts(sources, options)
	default:
		err = fmt.Errorf("%q is not a kind of file", kind)
	}
	return b, err
}

func labelsOf(bids *read.Bids) (verdicts []tender.Verdict) {
	var opening tender.Opening
	for i := range bids.Len() {
		if label := bids.Label(i); label != "" {
			bids.Opening(i, &opening)
			verdicts = append(verdicts, tender.Verdict{Key: opening.Key, Label: label, Selection: tender.SelectedByReviewer})
		}
	}
	return verdicts
}

func (b *Batch) openings() int {
	if b.Bids == nil {
		return 0
	}
	return b.Bids.Len()
}

// Len counts the events in the batch.
func (b *Batch) Len() int {
	return b.openings() + len(b.Notices) + len(b.Awards) + len(b.Companies) + len(b.Verdicts)
}

// Receipt says what Kafka has acknowledged.
type Receipt struct {
	// Sent counts the events by topic.
	Sent map[string]int `json:"sent"`
	// Refused names each event that was too large to send, and says why.
	Refused []string `json:"refused"`
}

// Send writes the batch, and returns once Kafka has acknowledged it. Progress may be nil.
func (b *Batch) Send(ctx context.Context, bus *kafka.Bus, progress func(done, total int)) (Receipt, error) {
	s := &sender{out: bus.NewOutbox("publish"), receipt: Receipt{Sent: map[string]int{}, Refused: []string{}}, progress: progress, total: b.Len()}
	var opening tender.Opening
	send(ctx, s, wire.Openings, b.openings(), func(i int) *tender.Opening {
		b.Bids.Opening(i, &opening)
		return &opening
	})
	send(ctx, s, wire.Notices, len(b.Notices), at(b.Notices))
	send(ctx, s, wire.Awards, len(b.Awards), at(b.Awards))
	send(ctx, s, wire.Companies, len(b.Companies), at(b.Companies))
	send(ctx, s, wire.Verdicts, len(b.Verdicts), at(b.Verdicts))
	if s.err == nil {
		s.err = s.out.Flush(ctx)
	}
	return s.receipt, s.err
}

type sender struct {
	out         *kafka.Outbox
	receipt     Receipt
	progress    func(done, total int)
	done, total int
	err         error
}

func at[T any](events []T) func(int) *T { return func(i int) *T { return &events[i] } }

func send[T any](ctx context.Context, s *sender, topic *wire.Topic[T], n int, event func(int) *T) {
	for i := 0; i < n && s.err == nil; i++ {
		e := event(i)
		if err := s.out.Put(ctx, topic, e); wire.IsMalformed(err) {
			s.receipt.Refused = append(s.receipt.Refused, fmt.Sprintf("%s: %v", topic.Key(e), err))
		} else if s.err = err; err == nil {
			s.receipt.Sent[topic.Name]++
		}
		if s.done++; s.progress != nil && s.done%1024 == 0 {
			s.progress(s.done, s.total)
		}
	}
}
