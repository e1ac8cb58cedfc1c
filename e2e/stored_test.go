package e2e

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/schemas"
)

var store = flag.String("store", "", "write a sample of today's stored formats to testdata/stored/`NAME`.zip")

// forEachSample runs a test on each archive of testdata/stored. One holds, of a simulated market, a data folder, what
// tail printed of each topic, a model file of each kind, an accounts file, and the schemas. From format 3 on, it holds an export.
func forEachSample(t *testing.T, test func(*testing.T, fs.FS)) {
	paths, err := filepath.Glob("testdata/stored/*.zip")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no stored sample: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			sample, err := zip.OpenReader(path)
			testenv.Must(t, err)
			defer sample.Close()
			test(t, sample)
		})
	}
}

func newStoredSite(t *testing.T) *site {
	s := newSite(t)
	s.prefix, s.brokers = "bidscreen.", ""
	return s
}

func ocdsBids(day int, tag string, bidders ...int) string {
	var bids []string
	for _, n := range bidders {
		bids = append(bids, fmt.Sprintf(`{"id": "%d", "tenderers": [{"identifier": {"scheme": "XX", "id": "%d"}}], "value": {"amount": %d}}`, n, n, 100+n))
	}
	return fmt.Sprintf(`{"ocid": "ocds-1", "id": "%d", "date": "2026-01-%02dT00:00:00Z", "tag": [%q], "bids": {"details": [%s]}}`, day, day, tag, strings.Join(bids, ","))
}

func TestStoreASample(t *testing.T) {
	if *store == "" {
		t.Skip("writes a sample only with -store NAME")
	}
	s := newStoredSite(t)
	simulated := func(kind string, tenders int) string {
		return s.simulated(kind+".csv", "--kind", kind, "--tenders", fmt.Sprint(tenders), "--cartels", "2", "--labels="+fmt.Sprint(kind == "bids"))
	}
	s.do("train", simulated("bids", 3000), "--trees", "5", "--out", "screen.model")
	s.do("train", "bids.csv", "--kind", "cnn", "--out", "cnn.model")
	s.do("recommend", "--awards", simulated("awards", 300), "--companies", simulated("companies", 300), "--out", "recommender.model")
	s.write("secret", strings.TrimSpace(s.do("accounts", "add", "sample", "--role", "investigator", "--accounts", "accounts.json")))

	p := s.run("--retrain-every", "0", "--index", filepath.Join(t.TempDir(), "index.db"))
	for _, kind := range []string{"screen", "cnn", "recommender"} {
		s.do("models", "pin", "--kind", kind, "--file", kind+".model", "--market", "simulated")
	}
	s.do("publish", simulated("bids", 60))
	for _, kind := range []string{"companies", "notices", "awards"} {
		s.do("publish", simulated(kind, 10), "--kind", kind)
	}
	s.write("links.csv", "bidder_id,other_id,relation\nXX-1,XX-2,owner\n")
	s.do("publish", "links.csv", "--kind", "links")
	s.write("mistake.csv", "tender_id,amount\nmistake,100\nmistake,120\n")
	s.do("withdraw", strings.TrimSpace(s.do("publish", "mistake.csv", "--market", "simulated")))
	p.post(t, "/v1/ocds?market=ocds", ocdsBids(1, "tender", 1, 2, 3))
	p.post(t, "/v1/awards", `{"market": "simulated", "tender_id": "odd", "title": "Road resurfacing", "winner_id": "a stranger"}`)
	p.post(t, "/v1/notices", `{"market": "early", "tender_id": "first", "title": "Road resurfacing"}`)
	for i := range 5 {
		p.post(t, "/v1/awards", fmt.Sprintf(`{"market": "early", "tender_id": "%d", "title": "Road resurfacing", "winner_id": "firm-%d"}`, i, i%2))
	}
	kafkatest.SendBytes(t, s.bus(), wire.Openings.Spec, "k", "not an opening", opening("covered", "", covered...))
	kafkatest.Send(t, s.bus(), wire.Cases, tender.CaseChange{
		ID: "1", CaseID: "sample", Market: "simulated", Step: tender.CaseOpened, Title: "A sample", Firms: []string{"XX-1"},
	})
	s.do("retrain", "--rescore")
	for _, topic := range wire.Topics() {
		name := topic.Layout().Name
		kafkatest.Eventually(t, name+" holds an event", func() bool { return len(s.tail(name)) > 0 })
	}
	s.do("export", "--out", "export")
	p.stop(t)

	s.brokers = ""
	p = s.run("gateway")
	for _, topic := range wire.Topics() {
		s.write(topic.Layout().Name+".jsonl", s.do("tail", topic.Layout().Name, "--until-end"))
	}
	p.stop(t)
	testenv.Must(t, os.CopyFS(filepath.Join(s.dir, "schemas"), schemas.Files))
	file, err := os.OpenFile(filepath.Join("testdata", "stored", *store+".zip"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	testenv.Must(t, err)
	archive := zip.NewWriter(file)
	testenv.Must(t, archive.AddFS(os.DirFS(s.dir)))
	testenv.Must(t, archive.Close())
	testenv.Must(t, file.Close())
}

func TestStoredDataOpensWhole(t *testing.T) {
	forEachSample(t, func(t *testing.T, sample fs.FS) {
		s := newStoredSite(t)
		testenv.Must(t, os.CopyFS(s.dir, sample))
		secret, err := fs.ReadFile(sample, "secret")
		testenv.Must(t, err)
		gateway := s.run("gateway", "--accounts", "accounts.json")
		s.holdsEveryEventOf(sample)

		// The services go on where they were, with the stored models and the stored OCDS release.
		features := s.featuresOfOpenings()
		s.run("featurizer", "scorer", "markets", "recommender", "trainer", "--retrain-every", "0")
		for path, body := range map[string]string{
			"/v1/ocds?market=ocds":          ocdsBids(2, "tenderUpdate", 4),
			"/v1/openings?market=simulated": opening("new", "", covered...),
			"/v1/notices?market=simulated":  `{"tender_id": "new", "title": "Road resurfacing"}`,
		} {
			if status, answer := gateway.request(t, "POST "+path, body, testenv.Bearer(string(secret))...); status != http.StatusOK {
				t.Fatalf("%s answered %d: %s", path, status, answer)
			}
		}
		s.drain()
		testenv.Must(t, s.bus().Await(t.Context(), "recommender", wire.Notices.Spec, nil))
		if added := s.featuresOfOpenings() - features; added != 2 {
			t.Errorf("two openings added %d features", added)
		}
		for _, merged := range latest(s.tail("scores"), "ocds") {
			if len(merged["bids"].([]any)) != 4 {
				t.Errorf("a fourth bid gave %v", merged["bids"])
			}
		}
		for _, use := range []struct {
			topic   string
			command []string
		}{
			{"scores", []string{"screen", "bids.csv", "--model", "screen.model"}},
			{"recommendations", []string{"recommend", "notices.csv", "--model", "recommender.model"}},
		} {
			got := latest(s.tail(use.topic), "simulated")["new"].text("model")
			want := s.rows(append(use.command, "--format", "jsonl")...)[0].text("model")
			if got == "" || got != want {
				t.Errorf("%s names the model %q, and the stored file is %q", use.topic, got, want)
			}
		}
		if firm := s.rows("firms", "bids.csv", "--cnn", "cnn.model", "--format", "jsonl")[0]; firm.text("model") == "" || !strings.Contains(s.do("models"), firm.text("model")) {
			t.Errorf("the stored CNN is %q, which the topics lack", firm.text("model"))
		}
	})
}

// featuresOfOpenings counts the featurizer's records, which unlike the trainer's name no activation.
func (s *site) featuresOfOpenings() int {
	return len(slices.DeleteFunc(kafkatest.All(s.t, s.bus(), wire.Features), func(r tender.Features) bool { return r.Version.Activation > 0 }))
}

func TestStoredScoresAreBroughtUpToDateUnasked(t *testing.T) {
	forEachSample(t, func(t *testing.T, sample fs.FS) {
		s := newStoredSite(t)
		testenv.Must(t, os.CopyFS(s.dir, sample))
		s.run("featurizer", "scorer", "markets", "trainer", "--retrain-every", "0")
		file := s.write("opened.jsonl", s.do("tail", "tenders.opened", "--until-end"))
		s.awaitLikeScreen(file, "--model", "screen.model")
	})
}

func TestAStoredExportIsImported(t *testing.T) {
	forEachSample(t, func(t *testing.T, sample fs.FS) {
		export, err := fs.ReadFile(sample, "export")
		if errors.Is(err, fs.ErrNotExist) {
			return
		}
		testenv.Must(t, err)
		s := newStoredSite(t)
		s.write("export", string(export))
		s.run("gateway")
		s.do("import", "export")
		const simulated, fromOCDS, byProducer = 60, 1, 1
		if got := len(s.tail("tenders.opened")); got != simulated+fromOCDS+byProducer {
			t.Errorf("the export holds %d openings", got)
		}
	})
}

func (s *site) holdsEveryEventOf(sample fs.FS) {
	names, err := fs.Glob(sample, "*.jsonl")
	if err != nil || len(names) == 0 {
		s.t.Fatalf("the sample lists no topic: %v", err)
	}
	for _, name := range names {
		text, err := fs.ReadFile(sample, name)
		testenv.Must(s.t, err)
		got := s.tail(strings.TrimSuffix(name, ".jsonl"))
		if want := strings.Count(string(text), "\n"); len(got) != want {
			s.t.Fatalf("%s: %d events, want %d", name, len(got), want)
		}
		for line := range strings.Lines(string(text)) {
			var want any
			testenv.Must(s.t, json.Unmarshal([]byte(line), &want))
			if !covers(map[string]any(got[0]), want) {
				s.t.Fatalf("%s: got\n%v\nwant\n%v", name, got[0], want)
			}
			got = got[1:]
		}
	}
}

// covers reports whether two JSON values are equal but for fields that only got has.
func covers(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		for name := range want {
			if !covers(got[name], want[name]) {
				return false
			}
		}
		return true
	case []any:
		got, _ := got.([]any)
		return slices.EqualFunc(got, want, covers)
	}
	return got == want
}
