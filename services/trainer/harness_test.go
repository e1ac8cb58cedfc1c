package trainer_test

import (
	"context"
	"math"
	"reflect"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/featurizer"
	"github.com/bidscreen/bidscreen/services/scorer"
	"github.com/bidscreen/bidscreen/services/trainer"
)

// stream has the services before the trainer running.
type stream struct {
	t   *testing.T
	bus *kafka.Bus
}

func newStream(t *testing.T) stream {
	t.Parallel()
	s := stream{t, kafkatest.Bus(t)}
	testenv.Must(t, s.bus.Prepare(t.Context(), layouts()...))
	kafkatest.Serve(t, s.bus, featurizer.Run)
	kafkatest.Serve(t, s.bus, scorer.Run)
	return s
}

func layouts() (specs []wire.Spec) {
	for _, topic := range wire.Topics() {
		specs = append(specs, topic.Layout())
	}
	return specs
}

func (s stream) train(c trainer.Config) (stop func()) {
	return kafkatest.Serve(s.t, s.bus, func(ctx context.Context, bus *kafka.Bus) error { return trainer.Run(ctx, bus, c) })
}

// publish returns once the scorer has dealt with the openings.
func (s stream) publish(openings ...tender.Opening) {
	s.t.Helper()
	kafkatest.Send(s.t, s.bus, wire.Openings, openings...)
	testenv.Must(s.t, s.bus.Await(s.t.Context(), featurizer.Name, wire.Openings.Spec, nil))
	testenv.Must(s.t, s.bus.Await(s.t.Context(), scorer.Name, wire.Features.Spec, nil))
}

func (s stream) look() {
	s.t.Helper()
	testenv.Must(s.t, trainer.Look(s.t.Context(), s.bus))
}

// stored is the bytes of all records on some topics, before compression.
func (s stream) stored(topics ...wire.Spec) (bytes int) {
	s.t.Helper()
	for _, topic := range topics {
		testenv.Must(s.t, (&kafka.Cursor{Bus: s.bus, Topic: topic}).CatchUp(s.t.Context(), func(r kafka.Record) error {
			bytes += len(r.Key) + len(r.Value)
			return nil
		}))
	}
	return bytes
}

// results holds the latest score of each tender.
type results map[tender.Key]tender.Score

func (s stream) results() results {
	all := results{}
	for _, score := range kafkatest.All(s.t, s.bus, wire.Scores) {
		if score.Version.Compare(all[score.Key].Version) > 0 {
			all[score.Key] = score
		}
	}
	return all
}

func ofFile(t *testing.T, openings []tender.Opening, budget float64) results {
	all := results{}
	run := score.Run{Tenders: score.Openings(openings)}
	testenv.Must(t, run.Scores(t.Context(), score.Starter(), budget, func(i int, s *tender.Score) error {
		all[s.Key] = tender.Score{Opening: openings[i], Assessment: s.Assessment}
		return nil
	}))
	return all
}

// like reports whether the statuses are equal, and the scores within 0.01.
func (r results) like(want results) bool {
	for key, w := range want {
		if r[key].Status != w.Status || math.Abs(r[key].Score-w.Score) > 0.01 {
			return false
		}
	}
	return len(r) == len(want)
}

// statuses are those of the firms and the groups.
func (r results) statuses(t *testing.T) map[string]tender.Status {
	var book market.Book
	for _, s := range r {
		book.Add(&s)
	}
	statuses := map[string]tender.Status{}
	for _, name := range book.Markets() {
		outcomes, err := book.Review(name).Outcomes(t.Context())
		testenv.Must(t, err)
		for id, o := range outcomes {
			statuses[id] = o.Status
		}
	}
	return statuses
}

// awaitFile asks the trainer for nothing.
func (s stream) awaitFile(openings []tender.Opening, budget float64) {
	s.t.Helper()
	want := ofFile(s.t, openings, budget)
	statuses := want.statuses(s.t)
	kafkatest.Eventually(s.t, "the stream is like the file", func() bool {
		got := s.results()
		return got.like(want) && reflect.DeepEqual(got.statuses(s.t), statuses)
	})
}

func simulated(t *testing.T, c simulate.Config) (openings []tender.Opening, awards []tender.Award) {
	source, err := simulate.New(c)
	testenv.Must(t, err)
	for made := range source.Tenders() {
		testenv.Must(t, made.Opening.Normalize())
		openings = append(openings, made.Opening)
		awards = append(awards, made.Award)
	}
	return openings, awards
}

func public(t *testing.T, name string) []tender.Opening {
	bids, err := read.ReadBids(read.Files(testenv.Shared(t, "data/bids/"+name+".csv")), read.Options{Market: name})
	testenv.Must(t, err)
	openings := make([]tender.Opening, bids.Len())
	for i := range openings {
		bids.Opening(i, &openings[i])
	}
	return openings
}
