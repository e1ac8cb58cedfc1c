package console_test

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestEveryPageIsReachedByLinks(t *testing.T) {
	found := full(t, plain).crawl()
	for address, texts := range map[string][]string{
		"/":                                     {"A and 3 others", "Bridge repairs", "lead, never proof"},
		"/tender?market=roads&id=T1":            {"Why it is flagged", "3 of the 4 bids", "Innocent explanations", "Variation (CV)", "starter-", "Unlikely winner", `class="marked"`},
		"/tender?market=roads&id=T3":            {"only one bid"},
		"/firm?market=roads&id=A":               {"/group?market=roads&id=g1", "A typical competitive firm", "Co-bidders", "Unlikely winner"},
		"/group?market=roads&id=g1":             {"Who won when", "A network of 4 firms"},
		"/market?market=roads":                  {"only one bid", "33.3%", "Flag rate"},
		"/ranking?kind=group&market=roads":      {"A and 3 others", "0.900"},
		"/notice?market=roads&id=T1":            {"worth inviting"},
		"/models":                               {"starter-", "Bridge repairs"},
		"/dead-letters":                         {"tenders.opened", "Bridge repairs·"},
		"/audit":                                {"1 of 2 reviewed"},
		"/verdicts":                             {"inconclusive"},
		"/case.csv?kind=firm&market=roads&id=A": {"data_sha256", "false-alarm budget in force: 5%"},
	} {
		has(t, found[address], texts...)
	}
}

func TestAnEmptyConsoleSaysWhatToDo(t *testing.T) {
	t.Parallel()
	d := open(t, kafkatest.Bus(t), "")
	has(t, d.crawl()["/"], "No tenders yet", "/upload")
	for address, status := range map[string]int{
		"/tender?id=x": 404, "/firm?id=x": 404, "/group?id=x": 404, "/market?market=x": 404, "/notice": 404, "/ranking": 404, "/tenders": 404, "/case.html": 404, "/nothing": 404,
		"/?kind=x": 404, "/?from=March": 400, "/?from=2024-02-01&to=2024-01-01": 400, "/?verdict=x": 400, "/?kind=firm&after=x": 400,
		"/verdicts?after=x": 400, "/search?q=a&kind=firm&after=x": 400, "/firm?year=x": 400, "/search?q=%00%ff'": 200,
	} {
		if w := d.send(http.MethodGet, address, "", nil); w.Code != status {
			t.Errorf("%s gives %d, not %d", address, w.Code, status)
		}
	}
}

var hostile = names{
	market: `<script>m</script>/..`, buyer: `@SUM(1)"><script>b</script>`, text: `+1'"></title></style></textarea><script>t</script>{{.}}`,
	tenders: [3]string{"../../2024/1|a\\b?x=1&y#z", "..", "入札 %2F +٣"},
	firms:   [4]string{"<script>", "=cmd()", `"><img src=x onerror=f()>`, "javascript:f()\n\u202e."},
}

func TestNamesStayTextInPagesPicturesAndExports(t *testing.T) {
	d := full(t, hostile)
	found := d.crawl() // which also proves that every such id leads to its page
	found["search"] = d.get("/search?q=" + url.QueryEscape("<script>"))
	found["filter"] = d.get("/?buyer=" + url.QueryEscape(hostile.buyer))
	seen := map[string]int{}
	for address, page := range found {
		switch {
		case strings.HasPrefix(address, "/static/"):
		case strings.Contains(address, ".csv?"):
			seen["csv"] += formulasAreText(t, page)
		default:
			page = strings.Replace(page, `<script src="/static/live.js" defer></script>`, "", 1)
			if at := regexp.MustCompile(`<script|<img src=x|href="javascript|ZgotmplZ|\sstyle=`).FindStringIndex(page); at != nil {
				t.Errorf("%s has markup: %.200s", address, page[max(0, at[0]-100):])
			}
			seen["page"] += strings.Count(page, "&lt;script&gt;")
			for _, svg := range regexp.MustCompile(`(?s)<svg.*?</svg>`).FindAllString(page, -1) {
				seen["chart"] += pictureIsText(t, svg)
				seen["plot"] += strings.Count(svg, `aria-label="&lt;script&gt;: its bid`)
			}
		}
	}
	for _, place := range []string{"csv", "page", "chart", "plot"} {
		if seen[place] == 0 {
			t.Errorf("no %s showed the names", place)
		}
	}
}

// pictureIsText counts the places where a picture has the name <script> as text.
func pictureIsText(t *testing.T, svg string) (n int) {
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return n
		}
		testenv.Must(t, err)
		if element, ok := token.(xml.StartElement); ok && !slices.Contains([]string{"svg", "g", "a", "title", "text", "path", "rect", "circle"}, element.Name.Local) {
			t.Errorf("a picture has the element %s", element.Name.Local)
		}
		if text, ok := token.(xml.CharData); ok {
			n += strings.Count(string(text), "<script>")
		}
	}
}

// formulasAreText counts the cells that hold the name =cmd() as text.
func formulasAreText(t *testing.T, file string) (n int) {
	rows, err := csv.NewReader(strings.NewReader(file)).ReadAll()
	testenv.Must(t, err)
	for _, cell := range slices.Concat(rows...) {
		if strings.IndexAny(cell, "=+-@") == 0 {
			t.Errorf("a spreadsheet would run %q", cell)
		}
		if cell == "'=cmd()" {
			n++
		}
	}
	return n
}

func TestACaseFileStandsAloneAndNamesItsSources(t *testing.T) {
	d := full(t, plain)
	w := d.send(http.MethodGet, "/case.html?kind=group&market=roads&id=g1", "", nil)
	page := w.Body.String()
	if got := w.Header().Get("Content-Disposition"); got != "attachment; filename=case-group-A-and-3-others.html" {
		t.Errorf("it is sent as %s", got)
	}
	if outside := regexp.MustCompile(`href=|src="[^d]|url\(|@import|<form|<script`).FindString(page); outside != "" {
		t.Errorf("it has %s", outside)
	}
	hash := regexp.MustCompile(`SHA-256 <code>(\w{64})`).FindStringSubmatch(page)[1]
	has(t, page, "first-investigator", "starter-", "false-alarm budget", "Who won when", "How it bids", "Innocent explanations", "inconclusive", "@media print")
	has(t, d.get("/case.csv?kind=group&market=roads&id=g1"), hash)

	revised := plain.score("T1", 100, 104, 104.2, 104.6)
	revised.Version.Revision++
	kafkatest.Send(t, d.bus, wire.Scores, revised)
	kafkatest.Eventually(t, "other bids give another hash", func() bool { return !strings.Contains(d.get("/case.csv?kind=group&market=roads&id=g1"), hash) })
	has(t, d.get("/tender?market=roads&id=T1"), "earlier data")
}

// steady leaves out of the pages what depends on when they were asked for.
func steady(found map[string]string) map[string]string {
	passing := regexp.MustCompile(`data-changes="\d+"|name="once" value="\w+"|Made</th><td>[^,]*|<p class="quiet small">The market was read for this at [^<]*</p>`)
	for address, page := range found {
		found[address] = passing.ReplaceAllString(page, "")
	}
	return found
}

func TestDeletingTheIndexLosesNothing(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	dir := filepath.Join(t.TempDir(), "a ?#% folder")
	path := filepath.Join(dir, "index.db")
	plain.publish(t, bus)
	d := open(t, bus, path)
	d.post("/verdicts?kind=firm&market=roads&id=B", "label", "collusive", "from", "2024-01-01", "note", "admitted")
	d.post("/verdicts?kind=tender&market=roads&id=T1", "label", "collusive")
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(dir), "*", "index.db*"))
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s is not private: %v, %v", file, info.Mode(), err)
		}
	}
	want := steady(d.crawl())
	has(t, want["/verdicts"], "admitted")
	for name, harm := range map[string]func() error{
		"kept":    func() error { return nil },
		"deleted": func() error { return os.RemoveAll(dir) },
		"garbled": func() error { return os.WriteFile(path, []byte(strings.Repeat("garbage", 999)), 0o600) },
	} {
		d.stop()
		testenv.Must(t, harm())
		d = open(t, bus, path)
		got := steady(d.crawl())
		for address, page := range want {
			if got[address] != page {
				t.Fatalf("with the index %s, %s was:\n%s\nand is:\n%s", name, address, page, got[address])
			}
		}
	}
}

func TestAnIndexOfOtherTopicsIsRebuilt(t *testing.T) {
	t.Parallel()
	if len(kafkatest.External()) > 0 {
		t.Skip("it needs two clusters")
	}
	path := filepath.Join(t.TempDir(), "index.db")
	first := kafkatest.Bus(t)
	plain.publish(t, first)
	open(t, first, path).stop()

	// The same prefix, and as many events at the same offsets.
	second := kafkatest.Bus(t)
	second.Codec.Prefix = first.Codec.Prefix
	other := plain
	other.text = "Tunnel lining"
	other.publish(t, second)
	page := open(t, second, path).get("/")
	has(t, page, other.text)
	if strings.Contains(page, plain.text) {
		t.Error("the queue still has the first cluster's flags")
	}
}

func TestFlagsComeAndGoWhileItRuns(t *testing.T) {
	d := full(t, plain)
	before := d.get("/changes")
	flagged, withdrawn := plain.score("T9", 200, 208, 208.4, 209), plain.score("T1", 100, 101, 130, 170)
	withdrawn.Version.Revision++
	kafkatest.Send(t, d.bus, wire.Scores, flagged, withdrawn)
	kafkatest.Send(t, d.bus, wire.Profiles, tender.Profile{Kind: tender.OfGroup, Market: "roads", GroupID: "g1", Status: tender.Withdrawn, Version: tender.Edition{Sequence: 2}})
	kafkatest.Eventually(t, "the queue has changed", func() bool {
		page := d.get("/")
		return strings.Contains(page, "id=T9") && !strings.Contains(page, "id=T1") && !strings.Contains(page, "id=g1")
	})
	if d.get("/changes") == before {
		t.Error("an open page would not notice")
	}
	has(t, d.send(http.MethodGet, "/group?market=roads&id=g1", "", nil).Body.String(), "no longer stands")
}

func TestAPriorityOutlivesARescoringThatLeavesTheScore(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	s := plain.score("T1", 100, 104, 104.2, 104.5)
	kafkatest.Send(t, bus, wire.Profiles, tender.Profile{Kind: tender.OfTender, Key: s.Key, Status: s.Status, Score: s.Score, Priority: 0.123, Version: tender.Edition{Of: s.Version}})
	s.Version.Activation++
	kafkatest.Send(t, bus, wire.Scores, s)
	d := open(t, bus, "")
	has(t, d.get("/"), `"gauge">0.123`)

	s.Score, s.Version.Activation = 0.987, s.Version.Activation+1
	kafkatest.Send(t, bus, wire.Scores, s)
	kafkatest.Eventually(t, "another score stands in until its own profile comes", func() bool { return strings.Contains(d.get("/"), `"gauge">0.987`) })
}
