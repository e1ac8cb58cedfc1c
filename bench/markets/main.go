// Command markets times a simulated market's history: taking in its scores, and one pass that gives every profile.
package main

import (
	"context"
	"os"
	"runtime"
	"strconv"
	"time"

	"github.com/bidscreen/bidscreen/bench/internal/measure"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func main() {
	tenders, err := strconv.Atoi(os.Args[1])
	measure.Check(err)
	simulated, err := simulate.New(simulate.Config{Seed: 1, Tenders: tenders, Firms: tenders / 10, Cartels: tenders / 5000})
	measure.Check(err)

	scorer := score.Scorer{Model: score.Starter(), Budget: score.DefaultBudget}
	var (
		book      market.Book
		extractor score.Extractor
		record    tender.Features
		scores    []tender.Score
		adding    time.Duration
	)
	for t := range simulated.Tenders() {
		extractor.Extract(&t.Opening, 0, &record)
		scores = scorer.Append(scores[:0], &record)
		start := time.Now()
		book.Add(&scores[0])
		adding += time.Since(start)
	}

	figures, cnn, start := map[string]float64{"adding": adding.Seconds()}, interaction.Starter(), time.Now()
	measure.Check(book.All(context.Background(), cnn, func(p *tender.Profile, _ *tender.Flag) error {
		figures[string(p.Kind)]++
		return nil
	}))
	figures["pass"] = time.Since(start).Seconds()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	figures["bytes"] = float64(memory.Sys)
	measure.Report(figures)
}
