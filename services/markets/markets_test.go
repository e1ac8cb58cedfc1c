package markets

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// turns gives a revision of 60 flagged tenders that the firms a, b and c win by turns, or else of their cancellations.
func turns(revision int64, standing tender.Standing) (scores []tender.Score) {
	for i := range 60 {
		s := tender.Score{
			Market: "m", TenderID: fmt.Sprint(i), Standing: standing, Date: tender.NewDate(2024, 1, 1+i), AwardRule: tender.LowestPrice,
			Status: tender.NotAssessable, Version: tender.Version{Revision: revision, Content: uint64(revision)},
		}
		if standing == tender.Active {
			s.Assessment = tender.Assessment{Status: tender.Flagged, Score: 0.96 + float64(i%3)/100, Threshold: 0.95}
			for place := range 3 {
				s.Bids = append(s.Bids, tender.Bid{BidderID: string(rune('a' + (i+place)%3)), Amount: float64(100 + place), Status: tender.BidValid})
			}
		}
		scores = append(scores, s)
	}
	return scores
}

// snapshotsOf returns those of the worker that serves a market.
func snapshotsOf(t *testing.T, bus *kafka.Bus, market string) kafka.Snapshots {
	partitionOf, err := bus.Placing(t.Context(), wire.Scores.Spec)
	testenv.Must(t, err)
	return kafka.Snapshots{Bus: bus, Service: Name, Partition: partitionOf([]byte(market))}
}

// openState opens that of the worker that serves the market of turns.
func openState(t *testing.T, bus *kafka.Bus) *marketState {
	models := registry.New(bus)
	state, _, err := openMarketState(t.Context(), snapshotsOf(t, bus, "m"), models, models.CNNs())
	testenv.Must(t, err)
	return state
}

// standing counts the flags by kind and status, keeping the highest version of each.
func standing(t *testing.T, bus *kafka.Bus) map[string]int {
	flags := kafkatest.All(t, bus, wire.Flags)
	slices.SortFunc(flags, func(a, b tender.Flag) int { return a.Version.Compare(b.Version) })
	latest, counts := map[string]string{}, map[string]int{}
	for _, f := range flags {
		latest[f.ID()] = fmt.Sprint(f.Kind, " ", f.Status)
	}
	for _, state := range latest {
		counts[state]++
	}
	return counts
}

func expect(t *testing.T, bus *kafka.Bus, want map[string]int) {
	t.Helper()
	if got := standing(t, bus); !maps.Equal(got, want) {
		t.Fatalf("the flags are %v, want %v", got, want)
	}
}

func TestANewWorkerRepeatsNothingAndWithdrawsWhatItsPredecessorRaised(t *testing.T) {
	bus := kafkatest.Bus(t)
	published := func() int { return len(kafkatest.All(t, bus, wire.Flags)) + len(kafkatest.All(t, bus, wire.Profiles)) }

	serve(t, bus, turns(1, tender.Active)...)
	expect(t, bus, map[string]int{"tender flagged": 60, "firm flagged": 3, "group flagged": 1})
	before := published()
	serve(t, bus, turns(1, tender.Active)...)
	if published() != before {
		t.Errorf("duplicates and a restart gave %d more events", published()-before)
	}
	serve(t, bus, turns(2, tender.Cancelled)...)
	expect(t, bus, map[string]int{"tender withdrawn": 60, "firm withdrawn": 3, "group withdrawn": 1})
}

func TestScoresThatComeDuringAPassAreFlaggedAtOnceAndCoveredByTheNext(t *testing.T) {
	bus, ctx := kafkatest.Bus(t), t.Context()
	out := bus.NewOutbox(Name)
	w := &worker{state: openState(t, bus)}
	handle := func(scores []tender.Score) {
		for _, s := range scores {
			testenv.Must(t, w.handle(ctx, []event{{Value: s, Record: kafka.Record{Offset: w.next}}}, out))
		}
		testenv.Must(t, out.Flush(ctx))
	}

	handle(turns(1, tender.Active))
	w.start(ctx)
	handle(turns(2, tender.Cancelled))
	if n := standing(t, bus)["tender withdrawn"]; n != 60 || w.covered != 0 {
		t.Fatalf("during the pass %d flags are withdrawn, and %d scores covered", n, w.covered)
	}
	testenv.Must(t, w.join())
	if w.covered != 60 {
		t.Fatalf("the pass covers %d scores, want the 60 that came before it", w.covered)
	}
	expect(t, bus, map[string]int{"tender withdrawn": 60, "firm flagged": 3, "group flagged": 1})

	w.start(ctx)
	testenv.Must(t, w.join())
	if w.covered != 120 {
		t.Fatalf("the next pass covers %d scores", w.covered)
	}
	expect(t, bus, map[string]int{"tender withdrawn": 60, "firm withdrawn": 3, "group withdrawn": 1})
}

func TestALinkTakesEffectOnHistoryAndCanBeTakenBack(t *testing.T) {
	bus, ctx := kafkatest.Bus(t), t.Context()
	state := openState(t, bus)
	for _, s := range turns(1, tender.Active) {
		state.add(&s)
	}
	review := func(links ...tender.Link) {
		kafkatest.Send(t, bus, wire.Links, links...)
		_, err := state.review(ctx, 0, nil)
		testenv.Must(t, err)
	}
	review()
	link := tender.Link{BidderID: "a", OtherID: "b", Relation: tender.Same}
	review(link)
	last := map[string]tender.Flag{}
	for _, f := range kafkatest.All(t, bus, wire.Flags) {
		last[f.ID()] = f
	}
	testenv.Contains(t, fmt.Sprint(last["firm|m|b"].Reasons), `withdrawn: this is now taken to be one firm with "a"`)
	testenv.Contains(t, fmt.Sprint(last["tender|m|0|"].Notes), "a and b are taken to be one firm")

	link.Withdrawn = true
	review(link)
	if got := standing(t, bus); got["firm flagged"] != 3 || got["group flagged"] != 1 || got["firm withdrawn"] != 0 {
		t.Errorf("without the link the flags are %v", got)
	}
}
