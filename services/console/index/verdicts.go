package index

import (
	"crypto/sha256"
	"fmt"
	"math"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Verdict adds a normalized verdict to the record, or withdraws some. One that is there already, as when the console has
// added its own ahead of the topic, only takes its place among those of the same instant.
func (b *Batch) Verdict(v *tender.Verdict, r kafka.Record) {
	wire.InferOrigin(v, r.Value)
	subject := b.change(report.SubjectOf(v))
	subject.newVerdict = true
	if v.Withdrawn {
		b.withdrawVerdicts(subject, v)
		return
	}
	if v.DecidedAt.IsZero() {
		v.DecidedAt = r.Time
	}
	v.DecidedAt = v.DecidedAt.UTC()
	body := bytesOf(b, wire.Verdicts, v, kafka.Record{})
	c := b.change(report.Ref{Kind: verdict, Market: v.Market, ID: fmt.Sprintf("%.16x", sha256.Sum256(body))})
	c.Verdict = v
	c.body = body
	c.At = r.Time
	c.position = max(c.position, r.Position)
	subject.verdicts = append(subject.verdicts, c)
}

func (b *Batch) withdrawVerdicts(subject *change, withdrawal *tender.Verdict) {
	stored, err := b.x.list(b.x.writer, []List{VerdictsOn(subject.Ref)}, "", math.MaxInt32)
	b.fail(err)
	given := subject.verdicts
	for _, e := range stored.Entries {
		given = append(given, b.change(e.Ref))
	}
	for _, c := range given {
		if c.Verdict == nil {
			continue
		}
		asSent := *c.Verdict
		if withdrawal.DecidedAt.IsZero() && asSent.DecidedAt.Equal(c.At) { // it was given the time of its publication
			asSent.DecidedAt = withdrawal.DecidedAt
		}
		if withdrawal.TakesBack(asSent) {
			c.Verdict = nil
			c.body = nil
		}
	}
}
