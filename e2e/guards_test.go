package e2e

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func (s *site) refuses(says string, args ...string) {
	s.t.Helper()
	if _, stderr, err := s.try(args...); err == nil || !strings.Contains(stderr, says) {
		s.t.Fatalf("%q ended with %v, and did not say %q: %s", args, err, says, stderr)
	}
}

func TestAGrownTopicStopsEveryServiceAndWithdrawsNoFlag(t *testing.T) {
	s := newSite(t)
	p := s.run()
	file := s.simulated("bids.csv", "--tenders", "300")
	s.do("publish", file)
	s.do("retrain", "--rescore")
	s.drain()
	flags := len(s.tail("flags"))

	kafkatest.NewAdmin(t, s.bus()).Grow(wire.Scores.Spec, 3)
	const fault, wayOut = "scores had 2 partitions and now has 3", "`bidscreen export --out PATH`, then `bidscreen import PATH`"
	s.refuses(wayOut, "publish", file)
	awaitProbe(t, p.address(), "/readyz", http.StatusServiceUnavailable, fault)
	awaitProbe(t, p.address(), "/readyz", http.StatusServiceUnavailable, wayOut)
	if status, answer := p.request(t, "POST /v1/openings", opening("new", "", covered...)); status != http.StatusServiceUnavailable {
		t.Errorf("the gateway answered %d: %s", status, answer)
	}
	s.refuses(fault, "run", "markets", "--http", "") // with no probe to answer, it ends

	address := local(freePort())
	later := s.command(t.Context(), "run", "--http", address)
	testenv.Must(t, later.Start())
	t.Cleanup(func() { _ = later.Wait() })
	awaitProbe(t, address, "/readyz", http.StatusServiceUnavailable, fault)
	if after := len(s.tail("flags")); flags == 0 || after != flags {
		t.Errorf("%d flags became %d", flags, after)
	}
	p.stop(t)
}

func TestDamageToADerivedTopicIsRebuiltAndToAnInputRefused(t *testing.T) {
	testenv.Slow(t, "starts the services four times")
	s := newStoredSite(t)
	services := []string{"featurizer", "scorer", "markets", "trainer", "--partitions", "1"}
	file := s.simulated("bids.csv", "--tenders", "300")
	p := s.run(services...)
	s.do("publish", file)
	s.do("retrain", "--rescore")
	s.drain()
	p.stop(t)
	flip := func(topic string) (path string, damaged []byte) {
		path = filepath.Join(s.dir, "bidscreen-data", "kafka", "partitions", s.prefix+topic+"-0", "0.dat")
		damaged, err := os.ReadFile(path)
		testenv.Must(t, err)
		damaged[len(damaged)*3/4] ^= 1
		testenv.Must(t, os.WriteFile(path, damaged, 0o600))
		return path, damaged
	}

	for _, topic := range []string{"features", "scores", "flags", "profiles"} {
		flip(topic)
	}
	s.brokers = ""
	p = s.run(services...)
	s.drain()
	if tenders, flagged := s.sameAsScreen("simulated", file); tenders != 300 || flagged == 0 {
		t.Errorf("%d tenders, %d flagged", tenders, flagged)
	}
	p.stop(t)

	path, damaged := flip("tenders.opened")
	s.brokers = ""
	s.refuses("--salvage", "run")
	if after, _ := os.ReadFile(path); !bytes.Equal(after, damaged) {
		t.Error("the damaged file was changed")
	}
	s.run(append(services, "--salvage")...)
	s.do("publish", file)
	s.drain()
	s.sameAsScreen("simulated", file)
}

func TestAGatewayIsReadyOnlyWithItsBroker(t *testing.T) {
	testenv.Slow(t, "waits for a failure to last")
	s := newStoredSite(t)
	broker := []string{"featurizer", "--kafka-listen", local(freePort())}
	first := s.run(broker...)
	gateway := s.run("gateway")
	gateway.awaitReady(t)
	first.kill()
	awaitProbe(t, gateway.address(), "/readyz", http.StatusServiceUnavailable, "a request to Kafka keeps failing")
	s.brokers = ""
	s.run(broker...)
	gateway.awaitReady(t)
}

func TestNoTopicIsMadeWhileOneBrokerOfThreeIsUp(t *testing.T) {
	needNodes(t)
	s := newSite(t)
	s.brokers = local(startNodes(t, 1, "", "offsets.topic.replication.factor=3")[0].port)
	file := s.simulated("bids.csv", "--tenders", "10")
	s.refuses("is to have 3 replicas", "publish", file)
	if made := kafkatest.NewAdmin(t, s.bus()).Partitions(wire.Openings.Spec); len(made) > 0 {
		t.Errorf("the topic was made with %d replicas", len(made[0].Replicas))
	}
	s.do("publish", file, "--replicas", "1")
}
