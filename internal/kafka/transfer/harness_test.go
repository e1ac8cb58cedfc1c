package transfer_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/transfer"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func newStore(t *testing.T) *kafka.Bus {
	t.Parallel()
	return kafkatest.Bus(t)
}

// emptyStore has another prefix and other partitions than the store that it lies beside.
func emptyStore(t *testing.T, beside *kafka.Bus) *kafka.Bus {
	bus := kafka.New(kafka.Config{Brokers: beside.Brokers, Codec: &wire.Codec{Prefix: kafkatest.Prefix()}, Partitions: 3, Patience: kafkatest.Timeout})
	t.Cleanup(bus.Close)
	return bus
}

func export(t *testing.T, from *kafka.Bus, o transfer.Options) (path string, report transfer.Report) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "record")
	report, err := transfer.Export(t.Context(), kafkatest.Another(t, from), path, o)
	testenv.Must(t, err)
	return path, report
}

func imported(t *testing.T, beside *kafka.Bus, path string) *kafka.Bus {
	t.Helper()
	to := emptyStore(t, beside)
	_, err := transfer.Import(t.Context(), to, path, nil)
	testenv.Must(t, err)
	return to
}

func copyOf(t *testing.T, from *kafka.Bus) *kafka.Bus {
	t.Helper()
	path, _ := export(t, from, transfer.Options{})
	return imported(t, from, path)
}

func publish(t *testing.T, bus *kafka.Bus, kind read.Kind, market, csv string) (publication string) {
	t.Helper()
	batch, err := read.ReadBatch(kind, []read.Source{{Name: "file.csv", Reader: strings.NewReader(csv)}}, read.Options{Market: market, Labels: true})
	testenv.Must(t, err)
	receipt, err := bus.Publish(t.Context(), batch, nil)
	testenv.Must(t, err)
	return receipt.Publication
}

func postRelease(t *testing.T, bus *kafka.Bus, key, release string) {
	squeezer, err := zstd.NewWriter(nil)
	testenv.Must(t, err)
	kafkatest.SendBytes(t, bus, kafka.JournalTopic, key, string(squeezer.EncodeAll([]byte(release), nil)))
}

func releasesOf(t *testing.T, bus *kafka.Bus) (releases []string) {
	expander, err := zstd.NewReader(nil)
	testenv.Must(t, err)
	defer expander.Close()
	testenv.Must(t, (&kafka.Cursor{Bus: bus, Topic: kafka.JournalTopic}).CatchUp(t.Context(), func(r kafka.Record) error {
		release, err := expander.DecodeAll(r.Value, nil)
		releases = append(releases, string(release))
		return err
	}))
	return releases
}

// opening is one revision of a tender, which its title tells from the others.
func opening(id, title string) string {
	return fmt.Sprintf(`{"market": "roads", "tender_id": %q, "title": %q, "bids": []}`, id, title)
}

// titlesOf lists each tender's revisions in order.
func titlesOf(t *testing.T, bus *kafka.Bus) map[string][]string {
	titles := map[string][]string{}
	for _, o := range kafkatest.All(t, bus, wire.Openings) {
		titles[o.TenderID] = append(titles[o.TenderID], o.Title)
	}
	return titles
}

func want(t *testing.T, what string, got, wanted any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(wanted) {
		t.Errorf("%s:\ngot  %v\nwant %v", what, got, wanted)
	}
}
