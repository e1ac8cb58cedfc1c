package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestFaultsChangeNoOutput(t *testing.T) {
	testenv.Slow(t, "runs the services for long")
	calm := newSite(t)
	calm.hostBroker()
	reference := calm.begin()
	want := reference.publishWith(func(func()) {})
	for _, p := range reference.services {
		p.stop(t)
	}

	t.Run("every service is killed", func(t *testing.T) {
		s := newSite(t)
		s.hostBroker()
		o := s.begin().throughSites()
		all := slices.Sorted(maps.Keys(o.services))
		want.check(t, o.publishWith(func(pause func()) {
			for _, i := range o.random.Perm(len(all)) {
				pause()
				o.services[all[i]].kill()
				o.start(all[i])
			}
		}))
		o.checkConsole(t)
	})

	t.Run("workers join and leave", func(t *testing.T) {
		s := newSite(t)
		s.hostBroker()
		o := s.begin()
		want.check(t, o.publishWith(func(pause func()) {
			for _, name := range workers {
				leaving := o.services[name]
				o.start(name)
				pause()
				leaving.stop(t)
			}
		}))
	})

	t.Run("the broker is killed", func(t *testing.T) {
		s := newSite(t)
		restart := s.hostBroker()
		if restart == nil {
			needNodes(t)
			n := startNodes(t, 1, "")[0]
			s.brokers = local(n.port)
			restart = func(bool) {
				n.kill()
				testenv.Must(t, n.start())
			}
		}
		o, round := s.begin(), 0
		want.check(t, o.publishWith(func(pause func()) {
			pause()
			round++
			restart(round%2 == 0) // a kill after a clean stop finds that stop's snapshot out of date
		}))
	})

	t.Run("connections are cut", func(t *testing.T) {
		s := newSite(t)
		cutter := s.brokerBehindCutter()
		want.check(t, s.begin().publishWith(func(pause func()) {
			for range 3 {
				pause()
				cutter.cut()
			}
		}))
	})

	t.Run("one node of three is lost", func(t *testing.T) {
		needNodes(t)
		s := newSite(t)
		nodes := startNodes(t, 3, "")
		s.brokers = local(nodes[0].port) + "," + local(nodes[1].port) + "," + local(nodes[2].port)
		lose := sync.OnceFunc(nodes[0].kill)
		want.check(t, s.begin().publishWith(func(pause func()) {
			pause()
			lose()
		}))
	})
}

func TestATrainerKilledWhileRescoringFinishesTheJob(t *testing.T) {
	testenv.Slow(t, "runs the services for long")
	const tenders = 12_000 // enough that the trainer writes their features in several parts
	s := newSite(t)
	s.run("featurizer", "scorer", "markets")
	file := s.simulated("bids.csv", "--tenders", fmt.Sprint(tenders))
	s.do("publish", file)
	s.drain()
	// The trainer can finish before the signal comes.
	for attempt := 1; s.killTrainerOnceItRescores() >= tenders; attempt++ {
		if attempt == 5 {
			t.Fatal("no kill landed before the rescoring had ended")
		}
	}
	s.run("trainer")
	testenv.Must(t, s.bus().Await(t.Context(), "trainer", wire.Retrainings.Spec, nil))
	s.drain()

	// Each rescoring has an activation of its own, which its features name.
	sent := map[int64]int{}
	for _, f := range kafkatest.All(t, s.bus(), wire.Features) {
		if f.Version.Activation > 0 {
			sent[f.Version.Activation]++
		}
	}
	t.Logf("of %d tenders, the rescorings sent, by activation: %v", tenders, sent)
	if slices.Min(slices.Collect(maps.Values(sent))) >= tenders {
		t.Error("no rescoring was cut short")
	}
	if last := slices.Max(slices.Collect(maps.Keys(sent))); sent[last] != tenders {
		t.Error("the last rescoring is not whole")
	}
	s.sameAsScreen("simulated", file)
}

// killTrainerOnceItRescores asks a new trainer for a rescoring, and kills it as soon as it has written any features.
// It returns how many it wrote.
func (s *site) killTrainerOnceItRescores() int64 {
	bus := s.bus()
	features := func() (count int64) {
		ends, err := bus.Ends(s.t.Context(), wire.Features.Spec)
		testenv.Must(s.t, err)
		for _, end := range ends {
			count += end
		}
		return count
	}
	before := features()
	kafkatest.Send(s.t, bus, wire.Retrainings, wire.Retraining{ID: "a request", Rescore: true})
	trainer := s.run("trainer")
	for deadline := time.Now().Add(kafkatest.Timeout); features() == before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatal("the trainer never began to rescore")
		}
	}
	trainer.kill()
	return features() - before
}

func TestARunOfHugeTendersCostsNoMembership(t *testing.T) {
	if !full() {
		t.Skip("keeps a core busy for longer than a consumer group's timeout: set BIDSCREEN_TEST_FULL=1")
	}
	s := newSite(t)
	worker := s.run("featurizer", "--log-level", "debug")
	random := rand.New(rand.NewPCG(2, 0))
	var events []string
	for i := range 150 {
		amounts := make([]any, 200)
		for j := range amounts {
			amounts[j] = 1e6 * (1 + random.Float64())
		}
		events = append(events, opening(fmt.Sprint(i), "", amounts...))
	}
	kafkatest.SendBytes(t, s.bus(), wire.Openings.Spec, "one partition", events...)
	testenv.Must(t, s.bus().Await(t.Context(), "featurizer", wire.Openings.Spec, nil))
	written := len(kafkatest.All(t, s.bus(), wire.Features))
	worker.kill()
	if written != len(events) || strings.Count(worker.log.String(), "partitions assigned") != 1 {
		t.Errorf("%d features for %d tenders; the log:\n%s", written, len(events), worker.log.String())
	}
}
