package markets

import (
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// BenchmarkPass times the pass that follows one new tender in a simulated market.
func BenchmarkPass(b *testing.B) {
	const tenders, later = 100_000, 1000
	source, err := simulate.New(simulate.Config{Market: "m", Seed: 1, Tenders: tenders + later, Firms: tenders / 10, Cartels: tenders / 5000})
	testenv.Must(b, err)
	scorer := score.Scorer{Model: score.Starter(), Budget: score.DefaultBudget}
	var extractor score.Extractor
	var book market.Book
	var waiting []tender.Score
	for made := range source.Tenders() {
		var features tender.Features
		extractor.Extract(&made.Opening, 0, &features)
		waiting = scorer.Append(waiting, &features)
		if book.Tenders() < tenders {
			book.Add(&waiting[0])
			waiting = nil
		}
	}
	bus := kafkatest.Bus(b)
	out, publisher := bus.NewOutbox(Name), newPublisher(bus, func([]byte) bool { return true })
	pass := func() {
		testenv.Must(b, publisher.publish(b.Context(), out, book.Review("m"), interaction.Starter(), changed))
		testenv.Must(b, out.Flush(b.Context()))
	}
	pass()
	for i := 0; b.Loop(); i++ {
		book.Add(&waiting[i%later])
		pass()
	}
}
