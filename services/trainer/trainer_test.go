package trainer

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func simulatedFeatures(t *testing.T, c simulate.Config) (records []tender.Features) {
	source, err := simulate.New(c)
	testenv.Must(t, err)
	var extractor score.Extractor
	for made := range source.Tenders() {
		testenv.Must(t, made.Opening.Normalize())
		records = append(records, tender.Features{})
		extractor.Extract(&made.Opening, 0, &records[len(records)-1])
	}
	return records
}

func TestDriftThatChangesAFirmIsMendedAndOtherDriftIsLeft(t *testing.T) {
	ctx := t.Context()
	tr := newTrainer(kafka.New(kafka.Config{}), Config{})
	h := newHistory(tr.market("m"))
	for _, r := range simulatedFeatures(t, simulate.Config{Market: "m", Seed: 1, Tenders: 600, Cartels: 1}) {
		testenv.Must(t, h.addFeatures(ctx, &tr.packer, &kafka.Event[tender.Features]{Value: r}))
	}
	scorer, err := tr.rightScorer(ctx, h)
	testenv.Must(t, err)
	// outcomes reviews the market with the right scores for some tenders, and the standing ones for the rest.
	outcomes := func(right []*heldTender) map[string]market.Outcome {
		var book market.Book
		testenv.Must(t, eachScore(ctx, h.tenders, scorer, func(held *heldTender, s *tender.Score) error {
			if !slices.Contains(right, held) {
				s.Score = held.standing.score
			}
			book.Add(s)
			return nil
		}))
		all, err := book.Review("m").Outcomes(ctx)
		testenv.Must(t, err)
		return all
	}
	// Near 0, a small step of the score is a large one on the normal scale.
	testenv.Must(t, eachScore(ctx, h.tenders, scorer, func(_ *heldTender, s *tender.Score) error {
		s.Score += 1e-9
		if s.Score < 0.01 {
			s.Score += 0.008
		}
		h.addScore(s)
		return nil
	}))
	want := outcomes(h.tenders)
	if len(unmatched(want, outcomes(nil))) == 0 {
		t.Fatal("the drift changes no firm")
	}
	outdated, err := tr.findOutdated(ctx, h, scorer, false)
	testenv.Must(t, err)
	if left := unmatched(want, outcomes(outdated)); len(left) > 0 || len(outdated) > len(h.tenders)/2 {
		t.Errorf("%d scores are to be replaced, and then the firms %v still differ", len(outdated), left)
	}
}

func TestTheCNNLearnsOfOneFirmUnderAllItsSpellings(t *testing.T) {
	tr := newTrainer(kafka.New(kafka.Config{}), Config{})
	h := newHistory(tr.market("m"))
	tr.topics.verdicts.extent("m").records = 1
	h.findings.Add(tender.Verdict{Market: "m", BidderID: "ACME PAVING", Label: tender.Collusive}, time.Now())
	for i, name := range []string{"Acme Paving", "Acme paving", "Other Roads"} {
		o := tender.Opening{Market: "m", TenderID: fmt.Sprint(i), Bids: []tender.Bid{
			{BidderName: name, Amount: 100}, {BidderName: "Birch", Amount: 110}, {BidderName: "Cedar", Amount: 125},
		}}
		testenv.Must(t, o.Normalize())
		var e kafka.Event[tender.Features]
		tr.packer.extractor.Extract(&o, 0, &e.Value)
		testenv.Must(t, h.addFeatures(t.Context(), &tr.packer, &e))
	}
	gathered, err := tr.gatherFirms(t.Context(), h)
	testenv.Must(t, err)
	if markets := gathered.Markets(); len(markets) != 1 || len(markets[0].Tenders) != 2 {
		t.Errorf("the verdict labels %v", markets)
	}
}

func TestLargeMarketsAreHeldOneAtATime(t *testing.T) {
	const tenders = 2 * batchEvents
	tr := newTrainer(kafka.New(kafka.Config{}), Config{})
	tr.largest = tenders
	for i := range 3 {
		m := tr.market(fmt.Sprint(i))
		tr.topics.features.extent(m.name).records = tenders
		tr.hold([]*marketProgress{m})[0].tenders = make([]*heldTender, tenders)
		if len(tr.histories) != 1 {
			t.Fatalf("%d large markets are held", len(tr.histories))
		}
	}
	tr.hold([]*marketProgress{tr.market("small")})
	if len(tr.histories) != 2 {
		t.Error("a small market drove the large one out")
	}
}

func TestAnIndexGivesEachMarketItsOwnEventsOnce(t *testing.T) {
	bus, ctx := kafkatest.Bus(t), t.Context()
	send := func(key, market string, count int) {
		event := fmt.Sprintf(`{"market": %q, "tender_id": "1"}`, market)
		kafkatest.SendBytes(t, bus, wire.Notices.Spec, key, slices.Repeat([]string{event}, count)...)
	}
	x := newIndex(bus, wire.Notices, func(n *tender.Notice) string { return n.Market })
	count := func(market string, from kafka.Offsets) (n int) {
		testenv.Must(t, x.catchUp(ctx, func(string) {}))
		testenv.Must(t, x.read(ctx, map[string]kafka.Offsets{market: from}, func(string, *kafka.Event[tender.Notice]) error {
			n++
			return nil
		}))
		return n
	}
	send("busy|1|", "quiet", 1) // a producer may use any key
	send("busy|1|", "busy", 2*mostGap)
	send("busy|1|", "quiet", 2)
	if quiet, busy := count("quiet", nil), count("busy", nil); quiet != 3 || busy != 2*mostGap {
		t.Errorf("read %d and %d events", quiet, busy)
	}
	if spans := slices.Concat(x.markets["quiet"].spans...); len(spans) != 2 {
		t.Errorf("the quiet market lies at %v", spans)
	}
	end := x.end()
	send("quiet|1|", "quiet", 1)
	if later := count("quiet", end); later != 1 {
		t.Errorf("read %d later events", later)
	}
}
