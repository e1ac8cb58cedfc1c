package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestFaultsChangeNoOutput(t *testing.T) {
	slow(t)
	calm := newSite(t)
	calm.hostBroker()
	reference := calm.begin()
	want := reference.endure(func(func()) {})
	for _, p := range reference.services {
		p.stop(t)
	}

	t.Run("every service is killed", func(t *testing.T) {
		s := newSite(t)
		s.hostBroker()
		o := s.begin().throughSites()
		all := slices.Sorted(maps.Keys(o.services))
		want.check(t, o.endure(func(pause func()) {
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
		want.check(t, o.endure(func(pause func()) {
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
			s.brokers, restart = local(n.port), func(bool) { n.kill(); kafkatest.Must(t, n.start()) }
		}
		o, round := s.begin(), 0
		want.check(t, o.endure(func(pause func()) {
			pause()
			round++
			restart(round%2 == 0) // a kill after a clean stop finds that stop's snapshot out of date
		}))
	})

	t.Run("connections are cut", func(t *testing.T) {
		s := newSite(t)
		cutter := s.brokerBehindCutter()
		want.check(t, s.begin().endure(func(pause func()) {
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
		want.check(t, s.begin().endure(func(pause func()) {
			pause()
			lose()
		}))
	})
}

func TestATrainerKilledWhileRescoringFinishesTheJob(t *testing.T) {
	slow(t)
	s := newSite(t)
	s.run("featurizer", "scorer", "markets")
	file := s.simulated("bids.csv", "--tenders", "4000")
	s.do("publish", file)
	s.drain()
	bus := s.bus()
	before, err := bus.Ends(t.Context(), wire.Models.Spec)
	kafkatest.Must(t, err)
	kafkatest.Send(t, bus, wire.Retrainings, wire.Retraining{ID: "a request", Rescore: true})
	trainer := s.run("trainer")
	for deadline := time.Now().Add(kafkatest.Timeout); time.Now().Before(deadline); { // no pause: the rescoring follows the baseline at once
		if now, err := bus.Ends(t.Context(), wire.Models.Spec); err == nil && !reflect.DeepEqual(now, before) {
			break
		}
	}
	trainer.kill()
	s.run("trainer")
	kafkatest.Must(t, bus.Await(t.Context(), "trainer", wire.Retrainings.Spec, nil))
	s.drain()
	s.sameAsScreen("simulated", file)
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
	kafkatest.Must(t, s.bus().Await(t.Context(), "featurizer", wire.Openings.Spec, nil))
	written := len(kafkatest.All(t, s.bus(), wire.Features))
	if worker.kill(); written != len(events) || strings.Count(worker.log.String(), "partitions assigned") != 1 {
		t.Errorf("%d features for %d tenders; the log:\n%s", written, len(events), worker.log.String())
	}
}
