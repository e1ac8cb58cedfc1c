package console_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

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
	if w := d.post("/verdicts?kind=group&market=roads&id=g1", "label", "collusive"); w.Code != http.StatusNotFound || len(kafkatest.All(t, d.bus, wire.Verdicts)) != 1 {
		t.Errorf("a verdict on a group gives %d, or something was written", w.Code)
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
	has(t, d.get(d.post(drawn, "label", "competitive").Header().Get("Location")), "1 of 100 reviewed")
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

// upload posts the form, with a file unless content is nil, and returns the answer and the token that it holds.
func (d *session) upload(held string, content io.Reader, pairs ...string) (w *httptest.ResponseRecorder, token string) {
	var head bytes.Buffer
	form := multipart.NewWriter(&head)
	for i := 0; i < len(pairs); i += 2 {
		testenv.Must(d.t, form.WriteField(pairs[i], pairs[i+1]))
	}
	parts := []io.Reader{&head}
	if content != nil {
		_, err := form.CreateFormFile("file", "<b>bids.csv")
		testenv.Must(d.t, err)
		parts = append(parts, content)
	}
	w = d.send(http.MethodPost, "/upload?held="+held, form.FormDataContentType(), io.MultiReader(append(parts, strings.NewReader("\r\n--"+form.Boundary()+"--\r\n"))...))
	if found := regexp.MustCompile(`held=(\w+)`).FindStringSubmatch(w.Body.String()); found != nil {
		token = found[1]
	}
	return w, token
}

func TestAnUploadIsPublishedOnlyAsCheckedAndConfirmed(t *testing.T) {
	t.Parallel()
	d := open(t, kafkatest.Bus(t), "")
	w, unread := d.upload("", strings.NewReader("tender_id,bidder_id,zzz,label\nT1,A,100,collusive\nT1,B,104,collusive\nT2,A,7,\n"), "market", "roads")
	has(t, w.Body.String(), "amount", "under Columns, write amount=HEADER")
	if w.Code != http.StatusBadRequest || strings.Contains(w.Body.String(), "/upload/publish") || strings.Contains(w.Body.String(), "<b>bids") {
		t.Errorf("a file with no amounts gives %d:\n%s", w.Code, w.Body)
	}
	w, checked := d.upload(unread, nil, "market", "roads", "column", "amount = zzz\r\n")
	has(t, w.Body.String(), `from "zzz"`, "2 tenders, of which 1 can be assessed", "only one bid", "1 verdict in your name")
	for who, token := range map[*session]string{d: unread, d.as("second-investigator", serve.Investigator): checked} {
		if w := who.post("/upload/publish?held=" + token); w.Code != http.StatusGone {
			t.Errorf("%s confirms what is not theirs, or was replaced: %d", who.caller.Name, w.Code)
		}
	}
	if len(kafkatest.All(t, d.bus, wire.Openings)) > 0 {
		t.Fatal("something was published before the confirmation")
	}
	has(t, d.post("/upload/publish?held="+checked, "market", "elsewhere").Body.String(), "acknowledged 2 events")
	again := d.post("/upload/publish?held=" + checked)
	openings, verdicts := kafkatest.All(t, d.bus, wire.Openings), kafkatest.All(t, d.bus, wire.Verdicts)
	if again.Code != http.StatusGone || len(openings) != 2 || openings[0].Market != "roads" || len(verdicts) != 1 || verdicts[0].DecidedBy != investigator.Name {
		t.Errorf("a second confirmation gives %d, and the topics have %+v and %+v", again.Code, openings, verdicts)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestAnEndlessUploadIsCutOff(t *testing.T) {
	t.Parallel()
	w, token := open(t, kafkatest.Bus(t), "").upload("", endless{})
	has(t, w.Body.String(), "larger than 64 MB")
	if w.Code != http.StatusRequestEntityTooLarge || token != "" {
		t.Errorf("it gives %d, and holds %q", w.Code, token)
	}
}

func TestAnUploadWarnsBeforeItRevisesTenders(t *testing.T) {
	d := full(t, plain)
	const file = "tender_id,amount\nT1,100\nT2,104\nT8,7\n"
	w, _ := d.upload("", strings.NewReader(file), "market", "roads")
	has(t, w.Body.String(), "already has 2 of these tenders")
	w, _ = d.upload("", strings.NewReader(file), "market", "schools")
	has(t, w.Body.String(), "the market <b><bdi>schools")
	if strings.Contains(w.Body.String(), "already has") {
		t.Error("it warns of another market's tenders")
	}
}

func TestAWorkbookAndOCDSAreUploadedToo(t *testing.T) {
	t.Parallel()
	d := open(t, kafkatest.Bus(t), "")
	book := excelize.NewFile()
	for i, cells := range [][]any{{"tender_id", "amount"}, {"W1", 100}, {"W1", 120}} {
		testenv.Must(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &cells))
	}
	workbook, err := book.WriteToBuffer()
	testenv.Must(t, err)
	const releases = `{"releases": [{"ocid": "ocds-1", "id": "1", "date": "2024-01-01T00:00:00Z", "tender": {"id": "O1"}, "bids": {"details": [
		{"id": "1", "value": {"amount": 100}, "tenderers": [{"id": "A"}]}, {"id": "2", "value": {"amount": 120}, "tenderers": [{"id": "B"}]}]}}]}`
	for _, file := range []io.Reader{workbook, strings.NewReader(releases)} {
		w, token := d.upload("", file)
		has(t, w.Body.String(), "1 tender, of which 1 can be assessed")
		has(t, d.post("/upload/publish?held="+token).Body.String(), "acknowledged 1 event")
	}
	if openings := kafkatest.All(t, d.bus, wire.Openings); len(openings) != 2 || len(openings[0].Bids)+len(openings[1].Bids) != 4 {
		t.Errorf("the topic has %+v", openings)
	}
}
