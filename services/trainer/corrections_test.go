package trainer_test

import (
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/trainer"
)

func (s stream) publishFile(kind read.Kind, text string) (id string) {
	s.t.Helper()
	batch, err := read.ReadBatch(kind, []read.Source{{Name: "file", Reader: strings.NewReader(text)}}, read.Options{Market: "m", Labels: true})
	testenv.Must(s.t, err)
	receipt, err := s.bus.Publish(s.t.Context(), batch, nil)
	testenv.Must(s.t, err)
	return receipt.Publication
}

func TestARestartedTrainerKeepsWhatAWithdrawalBroughtBack(t *testing.T) {
	testenv.Slow(t, "waits for lulls")
	s := newStream(t)
	const header = "tender_id,revision,amount\n"
	s.publishFile(read.KindBids, header+"a,1,100\na,1,110\nb,1,100\nb,1,110\n")
	id := s.publishFile(read.KindBids, header+"a,1,200\na,1,290\nb,2,200\nb,2,290\nc,,1\n")
	_, err := s.bus.WithdrawPublication(t.Context(), id, "")
	testenv.Must(t, err)
	s.publish()
	s.train(trainer.Config{Every: time.Hour})
	s.look()
	s.publish()
	for key, got := range s.results() {
		if gone := key.TenderID == "c"; got.Withdrawn != gone || !gone && got.Bids[0].Amount != 100 {
			t.Errorf("%s is %+v", key, got.Opening)
		}
	}
}

func TestACorrectionThatAnEarlierReleaseLostIsBroughtIn(t *testing.T) {
	testenv.Slow(t, "waits for lulls")
	t.Parallel()
	s := stream{t, kafkatest.Bus(t)}
	var openings [2]tender.Opening
	for i := range openings {
		openings[i] = tender.Opening{Market: "m", TenderID: "a", Revision: new(int64(1)), Bids: []tender.Bid{{Amount: 100}, {Amount: 110 + float64(i)}}}
		testenv.Must(t, openings[i].Normalize())
	}
	var stored tender.Features
	new(score.Extractor).Extract(&openings[0], 0, &stored)
	stored.Version.Arrival = 0
	kafkatest.Send(t, s.bus, wire.Openings, openings[:]...)
	kafkatest.Send(t, s.bus, wire.Features, stored)
	s.train(trainer.Config{Every: time.Hour})
	kafkatest.Eventually(t, "the later opening holds", func() bool {
		all := kafkatest.All(t, s.bus, wire.Features)
		last := all[len(all)-1]
		return last.Bids[1].Amount == 111 && last.Version.Compare(stored.Version) > 0
	})
}

func TestAModelThatWithdrawnLabelsTaughtIsRetiredUnlessItIsPinned(t *testing.T) {
	testenv.Slow(t, "waits for lulls")
	s := newStream(t)
	models := registry.New(s.bus)
	taught := map[string]registry.File{registry.Screen: registry.ScreenFile(score.Starter()), interaction.Kind: registry.CNNFile(interaction.Starter())}
	inUse := func(kind string) string {
		s.look()
		testenv.Must(t, models.Sync(t.Context()))
		return models.Current(kind, "m").Model
	}
	promote := func() {
		for _, file := range taught {
			_, err := models.Promote(t.Context(), "m", file, "")
			testenv.Must(t, err)
		}
	}
	stop := s.train(trainer.Config{})
	id := s.publishFile(read.KindBids, "tender_id,amount,label\na,100,collusive\na,110,collusive\n")
	promote()
	testenv.Must(t, models.Pin(t.Context(), interaction.Kind, "m", taught[interaction.Kind].Name, "a person"))
	if inUse(registry.Screen) == "" {
		t.Fatal("the model was retired before any withdrawal")
	}
	_, err := s.bus.WithdrawPublication(t.Context(), id, "")
	testenv.Must(t, err)
	if screen, cnn := inUse(registry.Screen), inUse(interaction.Kind); screen != "" || cnn == "" {
		t.Errorf("after the withdrawal the promoted model is %q, and the pinned one %q", screen, cnn)
	}

	stop()
	promote()
	s.train(trainer.Config{})
	if inUse(registry.Screen) == "" {
		t.Error("a restart retired a model that was promoted after the withdrawal")
	}
}

func TestWithdrawnAwardsLeaveTheRecommenderAtOnce(t *testing.T) {
	testenv.Slow(t, "trains recommenders")
	s := newStream(t)
	_, awards := simulated(t, simulate.Config{Market: "m", Seed: 5, Tenders: 300})
	kafkatest.Send(t, s.bus, wire.Awards, awards...)
	id := s.publishFile(read.KindAwards, "tender_id,winner_id\nmistake,A\n")
	s.train(trainer.Config{Every: time.Hour})
	s.awaitReport("trained a recommender")

	_, err := s.bus.WithdrawPublication(t.Context(), id, "")
	testenv.Must(t, err)
	kafkatest.Eventually(t, "another recommender is stored", func() bool { return len(s.recommenders()) == 2 })

	_, err = s.bus.WithdrawMarket(t.Context(), "m", "")
	testenv.Must(t, err)
	s.awaitReport("the market has no recommender")
}
