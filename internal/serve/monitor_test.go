package serve_test

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func get(h http.Handler) string {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest("GET", "/", nil))
	return w.Body.String()
}

func series(m *serve.Monitor, name string) (lines []string) {
	return slices.DeleteFunc(strings.Split(get(m.Metrics()), "\n"), func(line string) bool { return !strings.HasPrefix(line, name+"{") })
}

// names lists, in order and once each, what the group of a pattern matches.
func names(pattern, text string) (all []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestTheManualAndTheAlertsNameRealMetrics(t *testing.T) {
	m := serve.NewMonitor()
	m.Handled("s", nil)
	m.Lag("s", 0, 0)
	m.Rejected("s", "unreadable")
	m.Scored("m", nil)
	m.Using("screen", "m", "starter")
	get(m.Served("s", http.NotFoundHandler()))
	exported := names(`# TYPE bidscreen_(\w+)`, get(m.Metrics()))

	manual := testenv.Read(t, "../../docs/reference/monitoring.md")
	alerts := testenv.Read(t, "../../deployments/prometheus/alerts.yml")
	if listed := names("(?m)^\\| `(\\w+)` \\|", manual); !slices.Equal(listed, exported) {
		t.Errorf("the manual lists %v, but the metrics are %v", listed, exported)
	}
	for _, name := range names(`bidscreen_(\w+)`, alerts) {
		if !slices.Contains(exported, name) {
			t.Errorf("an alert selects %s, which is no metric", name)
		}
	}
}

func TestDriftShowsAShiftInScores(t *testing.T) {
	m := serve.NewMonitor()
	drift := func(score float64, n int) (x float64) {
		m.Scored("m", append(slices.Repeat([]tender.Assessment{{Status: tender.Clear, Score: score}}, n), tender.Assessment{Status: tender.NotAssessable, Score: math.NaN()}))
		if _, err := fmt.Sscanf(series(m, "bidscreen_score_drift")[0], `bidscreen_score_drift{market="m"} %g`, &x); err != nil {
			t.Fatal(err)
		}
		return x
	}
	// After 400 more, the quick mean has moved 1-exp(-400/200) of the way and the slow one 1-exp(-400/5000).
	if steady, shifted := drift(0.5, 5000), drift(0.8, 400); steady != 0 || math.Abs(shifted-0.3*(0.865-0.077)) > 0.002 {
		t.Errorf("drift %v when steady and %v when shifted", steady, shifted)
	}
}

func TestSeriesStayBoundedAndNameOnlyTheCurrentModel(t *testing.T) {
	m := serve.NewMonitor()
	for i := range 2 * serve.MaxMarkets {
		m.Using("screen", fmt.Sprint(i), "old")
		m.Using("screen", fmt.Sprint(i), "new")
	}
	if lines := series(m, "bidscreen_model_info"); len(lines) != serve.MaxMarkets+1 || strings.Contains(strings.Join(lines, ""), "old") {
		t.Errorf("%d series, such as %s", len(lines), lines[0])
	}
}

func ExampleMonitor_Await() {
	m := serve.NewMonitor()
	probe := func() {
		w := httptest.NewRecorder()
		m.Ready(w, nil)
		fmt.Print(w.Code, " ", w.Body)
	}
	loaded := m.Await("the model is loading")
	probe()
	loaded()
	probe()
	// Output:
	// 503 the model is loading
	// 200 ok
}

func ExampleMonitor_Expect() {
	m := serve.NewMonitor()
	m.Expect("scorer")
	fmt.Println(m.Pending())
	joined := m.Begin("scorer", "has not joined its group")
	fmt.Println(m.Pending())
	joined()
	fmt.Println(m.Pending())
	// Output:
	// [scorer has not begun]
	// [scorer has not joined its group]
	// []
}
