package trainer_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/trainer"
)

func (s stream) recommenders() []registry.Stored {
	models := registry.New(s.bus)
	testenv.Must(s.t, models.Sync(s.t.Context()))
	return models.Models()
}

func (s stream) awaitReport(part string) {
	s.t.Helper()
	kafkatest.Eventually(s.t, "the trainer reports "+part, func() bool {
		return slices.ContainsFunc(kafkatest.All(s.t, s.bus, wire.Retrainings), func(r wire.Retraining) bool {
			return slices.ContainsFunc(r.Outcomes, func(o wire.Outcome) bool { return strings.Contains(o.Summary, part) })
		})
	})
}

func TestOneAwardStoresNoNewRecommenderUntilItIsDue(t *testing.T) {
	testenv.Slow(t, "trains recommenders")
	s := newStream(t)
	_, awards := simulated(t, simulate.Config{Market: "m", Seed: 5, Tenders: 300})
	kafkatest.Send(t, s.bus, wire.Awards, awards[1:]...)
	stop := s.train(trainer.Config{Every: time.Hour})
	s.awaitReport("trained a recommender")
	stop()

	kafkatest.Send(t, s.bus, wire.Awards, awards[0])
	stop = s.train(trainer.Config{Every: time.Hour})
	s.awaitReport("little is new")
	if stored := s.recommenders(); len(stored) != 1 {
		t.Fatalf("%d recommenders are stored", len(stored))
	}
	stop()

	s.train(trainer.Config{Every: time.Second})
	kafkatest.Eventually(t, "the award is in a recommender", func() bool { return len(s.recommenders()) == 2 })
}

func TestARecommenderThatNamedLosersIsReplacedWithAllItsAnswers(t *testing.T) {
	testenv.Slow(t, "waits for lulls")
	s := newStream(t)
	_, awards := simulated(t, simulate.Config{Market: "m", Seed: 6, Tenders: 40})
	kafkatest.Send(t, s.bus, wire.Awards, awards...)
	kafkatest.Send(t, s.bus, wire.Notices, awards[0].Notice) // it is awarded, so a later model would leave it alone
	_, err := registry.New(s.bus).Promote(t.Context(), "m", registry.File{
		Kind: recommend.Kind, Name: "old", Card: `market "m": 40 wins and 120 other bids in 40 tenders`, Bytes: make([]byte, 200_000),
	}, "")
	testenv.Must(t, err)
	s.train(trainer.Config{Every: time.Hour})
	s.awaitReport("sent 1 notice to be answered again")
}
