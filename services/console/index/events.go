package index

import (
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// bytesOf returns the bytes to keep of an event: its record's, if it came from one.
func bytesOf[T any](b *Batch, topic *wire.Topic[T], event *T, r kafka.Record) []byte {
	if r.Value != nil {
		return r.Value
	}
	value, err := topic.Encode(b.ctx, &plain, nil, event)
	b.fail(err)
	return value
}

// plain writes Avro, which every codec reads.
var plain wire.Codec

// Score takes a tender's score, which the batch keeps. The record may be zero, here and in the other methods.
func (b *Batch) Score(s *tender.Score, r kafka.Record) {
	c := b.change(report.TenderRef(s.Key))
	if c.Score != nil {
		switch s.Version.Compare(c.Score.Version) {
		case 0:
			return
		case -1:
			c.superseded = append(c.superseded, report.RevisionOf(s, r.Time))
			return
		}
		c.superseded = append(c.superseded, report.RevisionOf(c.Score, c.At))
	}
	b.noteNames(&s.Opening)
	c.Score = s
	c.body = bytesOf(b, wire.Scores, s, r)
	c.At = r.Time
	c.noteFlag(r.Time)
}

func (c *change) noteFlag(at time.Time) {
	if !c.Flagged() {
		c.raised = 0
	} else if c.raised == 0 {
		c.raised = max(1, at.UnixMilli())
	}
}

// Recommendation takes the answer to a notice.
func (b *Batch) Recommendation(answer *tender.Recommendation, r kafka.Record) {
	c := b.change(report.Ref{Kind: report.KindNotice, Market: answer.Market, ID: answer.TenderID, Lot: answer.LotID})
	if c.Recommendation == nil || answer.Version.Compare(c.Recommendation.Version) > 0 {
		c.Recommendation = answer
		c.body = bytesOf(b, wire.Recommendations, answer, r)
		c.At = r.Time
	}
}

func (b *Batch) unlikelyWinner(u *tender.UnlikelyWinner, r kafka.Record) {
	c := b.change(report.Ref{Kind: award, Market: u.Market, ID: wire.UnlikelyWinners.Key(u)})
	if c.Unlikely == nil || u.Version.Compare(c.Unlikely.Version) > 0 {
		c.Unlikely = u
		c.body = r.Value
		c.At = r.Time
	}
}

func (b *Batch) retraining(event *wire.Retraining, r kafka.Record) {
	if c := b.change(report.Ref{Kind: retraining, ID: event.ID}); c.Retraining == nil || event.Done {
		c.Retraining = event
		c.body = r.Value
		c.position = r.Offset
	}
}
