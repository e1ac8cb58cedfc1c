package main

import (
	"context"

	"github.com/bidscreen/bidscreen/bench/internal/measure"
	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// publish writes a simulated market's scores and profiles, and for one tender in 50 a verdict, a recommendation and a
// dead letter. It returns the number of events, and of flagged tenders.
func publish(ctx context.Context, bus *kafka.Bus, tenders int) map[string]float64 {
	simulated, err := simulate.New(simulate.Config{Seed: 1, Tenders: tenders, Cartels: tenders / 1000})
	measure.Check(err)
	scorer := score.Scorer{Model: score.Starter(), Budget: score.DefaultBudget}
	var (
		book      market.Book
		extractor score.Extractor
		record    tender.Features
		scores    []tender.Score
		n         int64
	)
	out, figures := bus.NewOutbox("bench"), map[string]float64{}
	sent := func(err error) {
		measure.Check(err)
		figures["events"]++
	}
	for t := range simulated.Tenders() {
		extractor.Extract(&t.Opening, 0, &record)
		scores = scorer.Append(scores[:0], &record)
		score := scores[0]
		sent(out.Put(ctx, wire.Scores, &score))
		flag, _ := book.Add(&score)
		if flag != nil {
			figures["flagged"]++
		}
		n++
		if n%50 == 0 {
			answer := tender.Recommendation{Notice: t.Notice, Status: tender.Recommended}
			for i := range 30 {
				answer.Companies = append(answer.Companies, tender.Candidate{Rank: i + 1, CompanyID: score.TenderID, Reasons: []string{"it won similar tenders"}})
			}
			sent(out.Put(ctx, wire.Recommendations, &answer))
			sent(out.Put(ctx, wire.Verdicts, &tender.Verdict{Key: score.Key, Label: tender.Inconclusive}))
			sent(out.Put(ctx, wire.DeadLetters, &wire.DeadLetter{Topic: wire.Openings.Name, Offset: n, Reason: "it has no bids"}))
		}
	}
	measure.Check(book.All(ctx, interaction.Starter(), func(p *tender.Profile, _ *tender.Flag) error {
		sent(out.Put(ctx, wire.Profiles, p))
		return nil
	}))
	measure.Check(out.Flush(ctx))
	return figures
}
