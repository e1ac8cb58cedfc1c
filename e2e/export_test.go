package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services"
)

// beside returns a site with other topics on the same broker.
func (s *site) beside() *site {
	other := *s
	other.prefix = kafkatest.Prefix()
	return &other
}

// settledFlags lists the flags that stand, once the services have nothing left to do.
func (s *site) settledFlags() (standing []string) {
	bus := s.bus()
	testenv.Must(s.t, services.Settle(s.t.Context(), bus))
	last := map[string]tender.Flag{}
	for _, flag := range kafkatest.All(s.t, bus, wire.Flags) {
		if flag.Version.Compare(last[flag.ID()].Version) >= 0 {
			last[flag.ID()] = flag
		}
	}
	maps.DeleteFunc(last, func(_ string, flag tender.Flag) bool { return flag.Status != tender.Flagged })
	return slices.Sorted(maps.Keys(last))
}

func (s *site) verdictsThatHold() (held []string) {
	var findings tender.Findings
	testenv.Must(s.t, s.bus().Replay(s.t.Context(), wire.Verdicts, func(e *kafka.Event[tender.Verdict]) error {
		wire.InferOrigin(&e.Value, e.Record.Value)
		findings.Add(e.Value, e.Record.Time)
		return nil
	}))
	for v := range findings.All() {
		held = append(held, fmt.Sprint(v.Subject(), v.Label, v.Origin, v.DecidedAt.UnixMilli()))
	}
	slices.Sort(held)
	return held
}

func sameList(t *testing.T, what string, got, want []string) {
	t.Helper()
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("%s:\ngot  %v\nwant %v", what, got, want)
	}
}

// runWorkers trains nothing unasked, so that the models in use are those that were chosen.
func (s *site) runWorkers(options ...string) {
	s.run(slices.Concat(workers, []string{"--retrain-every", "0"}, options)...)
}

func TestTheAdviceOnAGrownTopicGivesTheSameResults(t *testing.T) {
	testenv.Slow(t, "starts the services twice")
	s := newSite(t)
	s.runWorkers("--budget", "0.04")
	s.do("train", s.simulated("training.csv", "--tenders", "1500", "--cartels", "2", "--labels"), "--trees", "5", "--out", "screen.model")
	s.do("models", "pin", "--file", "screen.model", "--market", "simulated")
	s.do("publish", s.simulated("bids.csv", "--tenders", "300", "--labels"))
	flags := s.settledFlags()

	kafkatest.NewAdmin(t, s.bus()).Grow(wire.Scores.Spec, 3)
	s.refuses("bidscreen export --out PATH", "publish", "training.csv")
	s.refuses("is no export", "export", "--out", "bids.csv")
	s.do("export", "--out", "record")
	mended := s.beside()
	mended.do("import", "record", "--partitions", "3")
	mended.runWorkers()
	sameList(t, "flags", mended.settledFlags(), flags)
	sameList(t, "verdicts", mended.verdictsThatHold(), s.verdictsThatHold())
	sameList(t, "models", []string{mended.do("models")}, []string{s.do("models")})
	mended.refuses("not empty", "import", "record")
}

func TestStoredDataMovesToAnotherBrokerWhileItsServicesRun(t *testing.T) {
	testenv.Slow(t, "starts two brokers for each format")
	forEachSample(t, func(t *testing.T, sample fs.FS) {
		s := newStoredSite(t)
		testenv.Must(t, os.CopyFS(s.dir, sample))
		s.run("gateway")
		s.do("export", "--out", "record")
		moved := &site{t: t, dir: t.TempDir(), prefix: kafkatest.Prefix(), brokers: strings.Join(kafkatest.External(), ",")}
		p := moved.run("--retrain-every", "0")
		moved.do("import", filepath.Join(s.dir, "record"))
		s.runWorkers()
		sameList(t, "flags", moved.settledFlags(), s.settledFlags())
		sameList(t, "verdicts", moved.verdictsThatHold(), s.verdictsThatHold())
		sameList(t, "models", moved.modelsInUse(), s.modelsInUse())

		p.post(t, "/v1/ocds?market=ocds", ocdsBids(2, "tenderUpdate", 4))
		moved.drain()
		if bids, _ := latest(moved.tail("scores"), "ocds")["ocds-1"]["bids"].([]any); len(bids) != 4 {
			t.Errorf("a fourth bid gave %v", bids)
		}
	})
}

func (s *site) modelsInUse() (uses []string) {
	models := registry.New(s.bus())
	testenv.Must(s.t, models.Sync(s.t.Context()))
	for _, entry := range models.Catalogue() {
		if len(entry.Uses) > 0 {
			uses = append(uses, fmt.Sprint(entry.Name, entry.Uses))
		}
	}
	return uses
}

// holds reports whether any byte of a site's topics, its recommenders among them, is part of a text.
func (s *site) holds(text string) (found bool) {
	bus := s.bus()
	for _, topic := range wire.Topics() {
		testenv.Must(s.t, (&kafka.Cursor{Bus: bus, Topic: topic.Layout()}).CatchUp(s.t.Context(), func(r kafka.Record) error {
			found = found || bytes.Contains(r.Key, []byte(text)) || bytes.Contains(r.Value, []byte(text))
			return nil
		}))
	}
	return found
}

func TestAnErasedFirmIsNowhereInTheNewStore(t *testing.T) {
	testenv.Slow(t, "trains in two stores")
	s := newSite(t)
	s.runWorkers()
	for _, kind := range []string{"bids", "companies", "awards", "notices"} {
		s.do("publish", s.simulated(kind+".csv", "--kind", kind, "--tenders", "200"), "--kind", kind)
	}
	s.do("retrain", "--rescore")
	award := kafkatest.All(t, s.bus(), wire.Awards)[0]
	s.do("export", "--out", "record", "--without-firm", award.WinnerID)
	erased := s.beside()
	erased.do("import", "record")
	erased.runWorkers()
	erased.do("retrain", "--rescore")

	testenv.Contains(t, erased.do("models"), "recommender")
	for _, text := range []string{award.WinnerID, award.WinnerName} {
		if !s.holds(text) || erased.holds(text) || strings.Contains(testenv.Read(t, filepath.Join(s.dir, "record")), text) {
			t.Errorf("%q is in the export or the new store, or was not in the old one", text)
		}
	}
	before, after := latest(s.tail("scores"), "simulated"), latest(erased.tail("scores"), "simulated")
	for id, was := range before {
		if is := after[id]; is["score"] != was["score"] || is["status"] != was["status"] {
			t.Errorf("tender %s was %v at %v, and is %v at %v", id, was["status"], was["score"], is["status"], is["score"])
		}
	}
}
