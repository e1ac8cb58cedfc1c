package trainer_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/trainer"
)

func byDate(openings []tender.Opening) []tender.Opening {
	slices.SortStableFunc(openings, func(a, b tender.Opening) int { return cmp.Compare(a.Date, b.Date) })
	return openings
}

func TestAMarketThatGrowsByLessThanDoubleComesToEqualItsFile(t *testing.T) {
	testenv.Slow(t, "waits for lulls")
	s := newStream(t)
	openings := byDate(public(t, "okinawa"))
	early := len(openings) * 55 / 100
	s.train(trainer.Config{})
	s.publish(openings[:early]...)
	s.awaitFile(openings[:early], score.DefaultBudget)
	s.publish(openings[early:]...)
	s.awaitFile(openings, score.DefaultBudget)
}

func TestHistoryFollowsCorrectionsCancellationsAndTheBudget(t *testing.T) {
	testenv.Slow(t, "waits for lulls")
	s := newStream(t)
	openings, _ := simulated(t, simulate.Config{Market: `odd|na\me`, Seed: 1, Tenders: 300, Cartels: 2})
	other, _ := simulated(t, simulate.Config{Market: "odd", Seed: 2, Tenders: 100})
	openings = append(openings, other...)
	s.train(trainer.Config{})
	s.publish(openings...)
	s.awaitFile(openings, score.DefaultBudget)

	for i := range 100 {
		openings[i].Estimate *= 1.2
	}
	for i := 310; i < len(openings); i++ { // this leaves too few for a baseline
		openings[i].Standing = tender.Cancelled
	}
	s.publish(slices.Concat(openings[:100], openings[310:])...)
	s.awaitFile(openings, score.DefaultBudget)

	testenv.Must(t, registry.New(s.bus).SetBudget(t.Context(), 0.2))
	s.awaitFile(openings, 0.2)
}

func TestAStopAfterTheBaselineLosesNothingAndARestartWritesNothing(t *testing.T) {
	testenv.Slow(t, "waits for lulls")
	s := newStream(t)
	openings, _ := simulated(t, simulate.Config{Market: "m", Seed: 3, Tenders: 300, Cartels: 2, MeanBids: 8})
	s.publish(openings...)
	survey := score.Run{Tenders: score.Openings(openings)}
	testenv.Must(t, survey.Survey(t.Context(), nil))
	testenv.Must(t, registry.New(s.bus).SetBaseline(t.Context(), "m", survey.BaselineOf("m"), true))
	if s.results().like(ofFile(t, openings, score.DefaultBudget)) {
		t.Fatal("the baseline changes nothing")
	}
	stop := s.train(trainer.Config{})
	s.awaitFile(openings, score.DefaultBudget)
	stop()

	derived := []wire.Spec{wire.Features.Spec, wire.Scores.Spec, wire.Models.Spec}
	before := s.stored(derived...)
	s.train(trainer.Config{})
	_, err := trainer.Retrain(t.Context(), s.bus, nil, true, nil)
	testenv.Must(t, err)
	if added := s.stored(derived...) - before; added != 0 {
		t.Errorf("with nothing changed, %d bytes were written", added)
	}
}

func TestFeaturesAndScoresOfAnotherReleaseAreReplaced(t *testing.T) {
	testenv.Slow(t, "waits for lulls")
	s := newStream(t)
	openings, _ := simulated(t, simulate.Config{Market: "m", Seed: 4, Tenders: 60})
	s.publish(openings...)
	// That release read one tender without its last bid, and its hash of that outranks any other.
	misread := kafkatest.All(t, s.bus, wire.Features)[0]
	version, opening := misread.Version, misread.Opening
	opening.Bids = opening.Bids[:len(opening.Bids)-1]
	new(score.Extractor).Screen(&opening, &misread)
	misread.Version = version
	misread.Version.Content = math.MaxUint64
	kafkatest.Send(t, s.bus, wire.Features, misread)
	s.publish()

	s.train(trainer.Config{})
	s.awaitFile(openings, score.DefaultBudget)
	features := kafkatest.All(t, s.bus, wire.Features)
	if bids := len(s.results()[misread.Key].Bids); bids != len(opening.Bids)+1 || len(features) != len(openings)+2 {
		t.Errorf("the tender was scored with %d bids of %d, and there are %d features", bids, len(opening.Bids)+1, len(features))
	}
}

func TestSingleTendersCostLittleAndLeaveEveryStatusRight(t *testing.T) {
	testenv.Slow(t, "looks at a real market many times")
	const singles, mostBytes = 10, 7000 // of 12 KB; the rest is for flags and profiles
	s := newStream(t)
	openings := byDate(public(t, "michigan"))
	s.train(trainer.Config{})
	s.publish(openings[:len(openings)-singles]...)
	s.look()
	topics := []wire.Spec{wire.Openings.Spec, wire.Features.Spec, wire.Scores.Spec, wire.Models.Spec, wire.ModelChunks.Spec}
	before := s.stored(topics...)
	for _, o := range openings[len(openings)-singles:] {
		s.publish(o)
		s.look()
	}
	each := (s.stored(topics...) - before) / singles
	t.Logf("a tender took %d bytes", each)
	if each > mostBytes {
		t.Errorf("a tender took %d bytes", each)
	}
	s.awaitFile(openings, score.DefaultBudget)

	_, err := trainer.Retrain(t.Context(), s.bus, nil, true, nil)
	testenv.Must(t, err)
	got := s.results()
	for key, want := range ofFile(t, openings, score.DefaultBudget) {
		if fmt.Sprint(got[key].Score) != fmt.Sprint(want.Score) || got[key].Status != want.Status || !slices.Equal(got[key].Reasons, want.Reasons) {
			t.Fatalf("after a rescoring on request, %v is %v, want %v", key, got[key].Assessment, want.Assessment)
		}
	}
}
