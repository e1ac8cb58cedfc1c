package markets_test

import (
	"cmp"
	"context"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/broker"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services"
	"github.com/bidscreen/bidscreen/services/featurizer"
	"github.com/bidscreen/bidscreen/services/markets"
	"github.com/bidscreen/bidscreen/services/scorer"
	"github.com/bidscreen/bidscreen/services/trainer"
)

var (
	singles   = flag.Int("singles", 20, "how many tenders the tests of their cost send one at a time")
	simulated = flag.Int("simulated", 0, "the size of a simulated market to find the cost of a tender in")
)

func TestATenderCostsAtMost12KBInMichigan(t *testing.T) {
	testenv.Slow(t, "reviews a real market many times")
	bids, err := read.ReadBids(read.Files(testenv.Shared(t, "data/bids/michigan.csv")), read.Options{Market: "michigan"})
	testenv.Must(t, err)
	openings := make([]tender.Opening, bids.Len())
	for i := range openings {
		bids.Opening(i, &openings[i])
	}
	checkCostOfTheLast(t, openings)
}

func TestATenderCostsAtMost12KBInASimulatedMarket(t *testing.T) {
	if *simulated == 0 {
		t.Skip("takes minutes in a large market: give its size, as in -simulated 200000")
	}
	market, err := simulate.New(simulate.Config{Market: "m", Seed: 1, Tenders: *simulated, Cartels: *simulated / 1000})
	testenv.Must(t, err)
	var openings []tender.Opening
	for made := range market.Tenders() {
		openings = append(openings, made.Opening)
	}
	checkCostOfTheLast(t, openings)
}

// checkCostOfTheLast sends a market's last tenders one at a time, and measures how much the topics grow on disk.
func checkCostOfTheLast(t *testing.T, openings []tender.Opening) {
	const mostBytes = 12_000
	slices.SortStableFunc(openings, func(a, b tender.Opening) int { return cmp.Compare(a.Date, b.Date) })
	bus, dir := busOnDisk(t)
	topics := []wire.Spec{kafka.ProgressTopic, kafka.SnapshotTopic}
	for _, topic := range wire.Topics() {
		topics = append(topics, topic.Layout())
	}
	testenv.Must(t, bus.Prepare(t.Context(), topics...))
	kafkatest.Serve(t, bus, featurizer.Run)
	kafkatest.Serve(t, bus, scorer.Run)
	kafkatest.Serve(t, bus, markets.Run)
	kafkatest.Serve(t, bus, func(ctx context.Context, bus *kafka.Bus) error { return trainer.Run(ctx, bus, trainer.Config{}) })
	publish := func(openings ...tender.Opening) {
		kafkatest.Send(t, bus, wire.Openings, openings...)
		testenv.Must(t, services.Settle(t.Context(), bus))
	}

	publish(openings[:len(openings)-*singles]...)
	before := bytesByTopic(t, dir)
	for _, o := range openings[len(openings)-*singles:] {
		publish(o)
	}
	total := 0
	for topic, bytes := range bytesByTopic(t, dir) {
		if grown := bytes - before[topic]; grown > 0 && topic != wire.Retrainings.Name { // only this test's waiting writes there
			t.Logf("%s: %d bytes a tender", topic, grown / *singles)
			total += grown
		}
	}
	t.Logf("in all: %d bytes a tender", total / *singles)
	if total > mostBytes**singles {
		t.Errorf("a tender took more than %d bytes", mostBytes)
	}
}

// busOnDisk compresses as the command does.
func busOnDisk(t *testing.T) (bus *kafka.Bus, dir string) {
	kafka.CompressFaster()
	dir = t.TempDir()
	embedded, err := broker.Start(broker.Config{Listen: "127.0.0.1:0", Dir: dir})
	testenv.Must(t, err)
	t.Cleanup(func() { _ = embedded.Close() })
	bus = kafka.New(kafka.Config{Brokers: []string{embedded.Address()}, Patience: kafkatest.Timeout})
	t.Cleanup(bus.Close)
	return bus, dir
}

// bytesByTopic adds up the broker's segments, which lie in a folder TOPIC-PARTITION.
func bytesByTopic(t *testing.T, dir string) map[string]int {
	segments, err := filepath.Glob(filepath.Join(dir, "*", "partitions", "*", "*.dat"))
	if err != nil || len(segments) == 0 {
		t.Fatalf("found no segment: %v", err)
	}
	bytes := map[string]int{}
	for _, segment := range segments {
		info, err := os.Stat(segment)
		testenv.Must(t, err)
		topic, _, _ := strings.CutLast(filepath.Base(filepath.Dir(segment)), "-")
		bytes[topic] += int(info.Size())
	}
	return bytes
}
