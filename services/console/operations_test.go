package console_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestARollbackIsAskedAboutAndNeedsAnEarlierModel(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	models := registry.New(bus)
	for _, kind := range []string{registry.Screen, recommend.Kind} {
		_, err := models.Promote(t.Context(), "roads", registry.File{Kind: kind, Name: "first-" + kind, Bytes: []byte(kind)}, "")
		testenv.Must(t, err)
	}
	d := open(t, bus, "").as("chief", serve.Administrator)
	const screen, recommender = "/models/rollback?kind=screen&market=roads&model=first-screen", "/models/rollback?kind=recommender&market=roads&model=first-recommender"
	if page := d.get("/models"); strings.Count(page, "/models/rollback") != 1 || !strings.Contains(page, `href="/models/rollback?kind=screen`) {
		t.Errorf("only the screen can be rolled back, and by a link to the question:\n%s", page)
	}
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		has(t, d.send(method, recommender, "", nil).Body.String(), "no earlier recommender")
	}
	has(t, d.get(screen), score.Starter().ID()+"</code> takes the place of <code>first-screen")
	before := d.get("/changes")
	for range 2 { // as on a reload
		has(t, d.get(d.post(screen, "once", "token").Header().Get("Location")), "The change is recorded")
	}
	has(t, d.post(screen, "once", "an older page").Body.String(), "since a rollback by chief")
	testenv.Must(t, models.Sync(t.Context()))
	if len(models.History()) != 3 || d.get("/changes") == before {
		t.Errorf("an open page would not notice, or the changes are %+v", models.History())
	}
}

func TestADeadLetterShowsItsKeyAndWhetherItIsMended(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	const refusedAt = 5
	var want []string
	for i, c := range []struct {
		key, value string
		scoredFrom int64 // the position of the opening that stands, if any
		says       string
	}{
		{"roads|T0|", "\x00garbage", -1, "roads|T0|"},
		{"roads|T1|", "\x00garbage", refusedAt + 1, "mended"},
		{"roads|T2|", "\x00garbage", refusedAt - 1, "Another event stands"},
		{"", `{"market": "roads", "tender_id": "T3", "date": 5}`, refusedAt + 1, "mended"},
		{"theirs", `{"market": "roads", "tender_id": "T4"}`, refusedAt, "mended"}, // replayed
	} {
		kafkatest.Send(t, bus, wire.DeadLetters, wire.DeadLetter{Topic: wire.Openings.Name, Partition: i, Offset: refusedAt, At: time.Now(), Key: []byte(c.key), Value: []byte(c.value)})
		if c.scoredFrom >= 0 {
			s := plain.score(fmt.Sprint("T", i), 100, 104)
			s.Version = s.Opening.Version(c.scoredFrom)
			kafkatest.Send(t, bus, wire.Scores, s)
		}
		want = append(want, c.says)
	}
	rows := strings.Split(open(t, bus, "").get("/dead-letters"), "<tr>")[2:]
	slices.Reverse(rows)
	for i, says := range want {
		if !strings.Contains(rows[i], says) || strings.Contains(rows[i], "mended") != (says == "mended") {
			t.Errorf("letter %d should say %q: %s", i, says, rows[i])
		}
	}
}
