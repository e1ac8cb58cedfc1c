package index

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// letterBytes is how much of a dead letter's event is kept.
const letterBytes = 400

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
	c := b.change(TenderRef(s.Key))
	if c.Score != nil {
		switch s.Version.Compare(c.Score.Version) {
		case 0:
			return
		case -1:
			c.superseded = append(c.superseded, revisionOf(s, r.Time))
			return
		}
		c.superseded = append(c.superseded, revisionOf(c.Score, c.At))
	}
	c.Score, c.body, c.At = s, bytesOf(b, wire.Scores, s, r), r.Time
	c.noteFlag(r.Time)
}

// Count adds a tender to its market's figures, and keeps nothing else of it. It must be the tender's only score.
func (b *Batch) Count(s *tender.Score) { b.tally(&Entry{Ref: TenderRef(s.Key), Score: s}, 1) }

// Profile takes the profile of a tender, a firm or a group.
func (b *Batch) Profile(p *tender.Profile, r kafka.Record) {
	c := b.change(ProfileRef(p))
	if c.Profile != nil && p.Version.Compare(c.Profile.Version) <= 0 {
		return
	}
	c.Profile, c.profile = p, bytesOf(b, wire.Profiles, p, r)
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
	c := b.change(Ref{Notice, answer.Market, answer.TenderID, answer.LotID})
	if c.Recommendation == nil || answer.Version.Compare(c.Recommendation.Version) > 0 {
		c.Recommendation, c.body, c.At = answer, bytesOf(b, wire.Recommendations, answer, r), r.Time
	}
}

func (b *Batch) unlikelyWinner(u *tender.UnlikelyWinner, r kafka.Record) {
	c := b.change(Ref{Kind: award, Market: u.Market, ID: wire.UnlikelyWinners.Key(u)})
	if c.Unlikely == nil || u.Version.Compare(c.Unlikely.Version) > 0 {
		c.Unlikely, c.body, c.At = u, r.Value, r.Time
	}
}

// Verdict adds a normalized verdict to the record. One that is there already, as when the console has added its own
// ahead of the topic, only takes its place among those of the same instant.
func (b *Batch) Verdict(v *tender.Verdict, r kafka.Record) {
	if v.DecidedAt.IsZero() {
		v.DecidedAt = r.Time
	}
	v.DecidedAt = v.DecidedAt.UTC()
	body := bytesOf(b, wire.Verdicts, v, kafka.Record{})
	c := b.change(Ref{Kind: verdict, Market: v.Market, ID: fmt.Sprintf("%.16x", sha256.Sum256(body))})
	c.Verdict, c.body, c.position = v, body, max(c.position, r.Position)
	b.change(SubjectOf(v)).judged = true
}

func (b *Batch) deadLetter(d *wire.DeadLetter, r kafka.Record) {
	c := b.change(Ref{Kind: letter, ID: wire.DeadLetters.Key(d)})
	d.Key, d.Truncated, d.Value = nil, d.Truncated || len(d.Value) > letterBytes, d.Value[:min(len(d.Value), letterBytes)]
	c.Letter, c.body, c.position = d, bytesOf(b, wire.DeadLetters, d, kafka.Record{}), r.Offset
}

func (b *Batch) retraining(report *wire.Retraining, r kafka.Record) {
	if c := b.change(Ref{Kind: retraining, ID: report.ID}); c.Retraining == nil || report.Done {
		c.Retraining, c.body, c.position = report, r.Value, r.Offset
	}
}
