package console_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/broker"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/report/listing"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const verdictOnT1 = "/verdicts?kind=tender&market=roads&id=T1"

func TestAVerdictIsOnKafkaAndOnThePageAtOnce(t *testing.T) {
	d := full(t, plain)
	d.post(verdictOnT1, "label", "competitive", "note", "a price list")
	w := d.as("second-investigator", serve.Investigator).post(verdictOnT1, "label", "collusive", "note", "a confession", "decided_by", "somebody else")
	has(t, d.get(w.Header().Get("Location")), "The verdict is recorded", "a confession", "second-investigator", "a price list", "replaced by a later verdict")
	has(t, d.get("/?kind=tender&verdict=collusive"), "id=T1")
	has(t, d.get("/?kind=tender&verdict=none"), "No flagged tender")

	written := kafkatest.All(t, d.bus, wire.Verdicts)
	if v := written[len(written)-1]; len(written) != 3 || v.Label != tender.Collusive || v.DecidedBy != "second-investigator" || v.DecidedAt.IsZero() || v.Selection != tender.SelectedByReviewer {
		t.Errorf("the topic has %+v", written)
	}
	kafkatest.Send(t, d.bus, wire.Verdicts, tender.Verdict{Key: written[0].Key, Label: tender.Competitive, Note: "late but old", DecidedAt: time.Unix(1e9, 0)})
	kafkatest.Eventually(t, "the topic has been read back", func() bool { return strings.Contains(d.get("/verdicts"), "late but old") })
	if n := strings.Count(d.get("/verdicts"), "a confession"); n != 1 {
		t.Errorf("the record has the verdict %d times", n)
	}
	has(t, d.get("/?kind=tender&verdict=collusive"), "id=T1")
}

func TestABadVerdictComesBackAsItWasTyped(t *testing.T) {
	d := full(t, plain)
	for says, form := range map[string][]string{
		"is not one of":      {"label", "guilty"},
		"before it starts":   {"label", "collusive", "from", "2024-02-01", "to", "2024-01-01"},
		"the period's start": {"label", "collusive", "from", "1/2/2024"},
	} {
		w := d.post("/verdicts?kind=firm&market=roads&id=A", append(form, "note", "a long day's work")...)
		has(t, w.Body.String(), says, "a long day's work")
		if w.Code != http.StatusBadRequest {
			t.Errorf("%v gives %d", form, w.Code)
		}
	}
	if w := d.post("/verdicts?kind=group&market=roads&id=g2", "label", "collusive"); w.Code != http.StatusNotFound || len(kafkatest.All(t, d.bus, wire.Verdicts)) != 1 {
		t.Errorf("a verdict on an unknown group gives %d, or something was written", w.Code)
	}
}

func TestAVerdictThatKafkaDidNotAcknowledgeIsNotShown(t *testing.T) {
	t.Parallel()
	embedded, err := broker.Start(broker.Config{Listen: "127.0.0.1:0"})
	testenv.Must(t, err)
	bus := kafka.New(kafka.Config{Brokers: []string{embedded.Address()}, Partitions: 1})
	t.Cleanup(bus.Close)
	plain.publish(t, bus)
	d := open(t, bus, "")
	testenv.Must(t, embedded.Close())

	ctx, cancel := context.WithTimeout(serve.WithCaller(t.Context(), investigator), 200*time.Millisecond)
	defer cancel()
	r := httptest.NewRequestWithContext(ctx, http.MethodPost, verdictOnT1, strings.NewReader("label=collusive&note=unsent"))
	w := httptest.NewRecorder()
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	d.site.ServeHTTP(w, r)
	has(t, w.Body.String(), "has not acknowledged", "unsent")
	if w.Code != http.StatusServiceUnavailable || strings.Contains(d.get("/verdicts"), "unsent") {
		t.Errorf("it gives %d, or is in the record", w.Code)
	}
}

func TestOnlyTheDrawnTendersTakeAuditVerdicts(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	var scores []tender.Score
	for i := range 120 {
		scores = append(scores, plain.score(fmt.Sprint("T", i), 100, 104, 104.2, 104.5))
	}
	kafkatest.Send(t, bus, wire.Scores, scores...)
	slices.SortFunc(scores, func(a, b tender.Score) int { return int(score.AuditRank(a.Key)>>33) - int(score.AuditRank(b.Key)>>33) })
	d := open(t, bus, "")
	drawn, passedOver := "/audit/tender?market=roads&id="+scores[99].TenderID, "/audit/tender?market=roads&id="+scores[100].TenderID
	if shown := regexp.MustCompile(`flagged"|subgroup<|` + fmt.Sprintf("%.3f", scores[0].Score)).FindString(d.get("/audit") + d.get(drawn)); shown != "" {
		t.Errorf("the audit shows %q", shown)
	}
	if w := d.post(passedOver, "label", "competitive"); w.Code != http.StatusBadRequest {
		t.Errorf("a tender outside the sample gives %d", w.Code)
	}
	has(t, d.get(d.post(drawn, "label", "competitive").Header().Get("Location")), "no. 1 of 100")
	has(t, d.get("/audit"), "1 of 100 reviewed")
	if written := kafkatest.All(t, bus, wire.Verdicts); len(written) != 1 || written[0].Selection != tender.SelectedByAudit || written[0].Key != scores[99].Key {
		t.Errorf("the topic has %+v", written)
	}
}

func TestTheConsoleAndTheCommandDrawTheSameSample(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	audit := listing.NewAudit(plain.market)
	var scores []tender.Score
	for i := range 200 {
		s := plain.score(fmt.Sprint("T", i), []float64{100, 104, 111, 125}[:1+i%4]...) // one bid cannot be assessed
		scores = append(scores, s)
		var record tender.Features
		new(score.Extractor).Screen(&s.Opening, &record)
		audit.Add(&record)
	}
	kafkatest.Send(t, bus, wire.Scores, scores...)
	var listed strings.Builder
	testenv.Must(t, audit.Write(&listed, tables.CSV, 100))
	want := regexp.MustCompile(`\bT\d+\b`).FindAllString(listed.String(), -1)
	got := slices.Compact(regexp.MustCompile(`\bT\d+\b`).FindAllString(open(t, bus, "").get("/audit"), -1))
	if len(want) != 100 || !slices.Equal(got, want) {
		t.Errorf("the console draws %v, and the command %v", got, want)
	}
}

func TestOnlyAnAdministratorChangesModels(t *testing.T) {
	d := full(t, plain)
	models := registry.New(d.bus)
	for _, name := range []string{"first", "second"} {
		_, err := models.Promote(t.Context(), "roads", registry.File{Kind: registry.Screen, Name: name, Card: "the card of " + name, Bytes: []byte(name)}, "it did better")
		testenv.Must(t, err)
	}
	kafkatest.Eventually(t, "the page has the promotions", func() bool { return strings.Contains(d.get("/models"), "it did better") })
	if strings.Contains(d.get("/models"), `method="post"`) {
		t.Error("an investigator is offered changes")
	}
	administrator := d.as("chief", serve.Administrator)
	for _, step := range []struct {
		who           *session
		change, model string
		status        int
		inUse         string
	}{
		{d, "rollback", "second", 403, "second"}, {d, "pin", "first", 403, "second"}, {d, "unpin", "second", 403, "second"}, {d, "retrain", "", 403, "second"},
		{administrator, "rollback", "second", 303, "first"},
		{administrator, "rollback", "second", 409, "first"}, // the same click again
		{administrator, "unpin", "first", 303, "first"}, {administrator, "pin", "third", 400, "first"}, {administrator, "pin", "second", 303, "second"},
		{administrator, "retrain", "", 303, "second"},
	} {
		w := step.who.post("/models/" + step.change + "?kind=screen&market=roads&model=" + step.model)
		testenv.Must(t, models.Sync(t.Context()))
		if now := models.Current(registry.Screen, "roads").Model; w.Code != step.status || now != step.inUse {
			t.Errorf("%s by %s gives %d, and leaves %s in use", step.change, step.who.caller.Name, w.Code, now)
		}
	}
	has(t, administrator.get("/models"), "by chief", "pinned", "the card of first", "Roll back")
	if requests := kafkatest.All(t, d.bus, wire.Retrainings); len(requests) != 2 || !requests[1].Rescore {
		t.Errorf("the trainer was sent %+v", requests)
	}
}
