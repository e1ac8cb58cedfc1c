package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// quickFailover has a cluster give up on a killed node after 4 seconds, not 9. The node cannot come back before that.
var quickFailover = []string{"broker.session.timeout.ms=4000", "broker.heartbeat.interval.ms=500"}

// awaitReplicas waits until every replica has caught up, so that the loss of another node leaves enough of them.
func awaitReplicas(t *testing.T, brokers string) {
	transport := &kafkago.Transport{MetadataTTL: 200 * time.Millisecond}
	defer transport.CloseIdleConnections()
	client := kafkago.Client{Addr: kafkago.TCP(strings.Split(brokers, ",")...), Transport: transport}
	lags := func(p kafkago.Partition) bool { return len(p.Isr) < len(p.Replicas) }
	kafkatest.Eventually(t, "all replicas are in sync", func() bool {
		cluster, err := client.Metadata(t.Context(), &kafkago.MetadataRequest{})
		return err == nil && !slices.ContainsFunc(cluster.Topics, func(topic kafkago.Topic) bool {
			return slices.ContainsFunc(topic.Partitions, lags)
		})
	})
}

func TestFaultsChangeNoOutput(t *testing.T) {
	testenv.Slow(t, "runs the services for long")
	calm := newSite(t)
	calm.hostBroker()
	reference := calm.begin()
	reference.rounds = 1
	want := reference.publishWith(func(func()) {})
	for _, p := range reference.services {
		p.stop(t)
	}

	t.Run("every service is killed", func(t *testing.T) {
		s := newSite(t)
		s.hostBroker()
		o := s.begin().throughSites()
		want.check(t, o.publishWith(func(pause func()) {
			all := slices.Sorted(maps.Keys(o.services))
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
			o.arrange(stagesIn(o.round+1), pause) // meanwhile the groups have both fused and separate members
			for _, name := range []string{"recommender", "trainer"} {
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
			n := startNodes(t, 1, "", quickFailover...)[0]
			s.brokers = local(n.port)
			restart = func(bool) {
				n.kill()
				testenv.Must(t, n.start())
			}
		}
		o := s.begin()
		want.check(t, o.publishWith(func(pause func()) {
			pause()
			restart(o.round%2 == 1) // a kill after a clean stop finds that stop's snapshot out of date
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
		nodes := startNodes(t, 3, "", quickFailover...)
		s.brokers = local(nodes[0].port) + "," + local(nodes[1].port) + "," + local(nodes[2].port)
		o := s.begin()
		o.mend = func() {
			testenv.Must(t, nodes[o.round%len(nodes)].start())
			awaitReplicas(t, s.brokers)
		}
		want.check(t, o.publishWith(func(pause func()) {
			pause()
			nodes[o.round%len(nodes)].kill()
		}))
	})
}

func TestATrainerKilledWhileRescoringFinishesTheJobUnasked(t *testing.T) {
	testenv.Slow(t, "runs the services for long")
	const tenders = 12_000 // enough that scoring them takes a while
	s := newSite(t)
	s.run("featurizer", "scorer", "markets")
	file := s.simulated("bids.csv", "--tenders", fmt.Sprint(tenders))
	s.do("publish", file)
	s.drain()
	s.killTrainerOnceItHasABaseline()
	t.Logf("%d scores were replaced before the kill", len(kafkatest.All(t, s.bus(), wire.Scores))-tenders)
	s.run("trainer")
	s.awaitLikeScreen(file)
}

// killTrainerOnceItHasABaseline starts a trainer, and kills it as soon as it has written anything to the models topic.
func (s *site) killTrainerOnceItHasABaseline() {
	bus := s.bus()
	trainer := s.run("trainer")
	for deadline := time.Now().Add(kafkatest.Timeout); ; time.Sleep(time.Millisecond) {
		ends, err := bus.Ends(s.t.Context(), wire.Models.Spec)
		testenv.Must(s.t, err)
		if ends[0] > 0 {
			trainer.kill()
			return
		}
		if time.Now().After(deadline) {
			s.t.Fatal("the trainer never stored a baseline")
		}
	}
}

func TestARunOfHugeTendersCostsNoMembership(t *testing.T) {
	testenv.Full(t, "keeps a core busy for longer than a consumer group's timeout")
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
