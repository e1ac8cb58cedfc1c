package console_test

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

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
	w, held := d.upload("", strings.NewReader("tender_id,bidder_id,zzz,label\nT1,A,100,collusive\nT1,B,104,collusive\nT2,A,7,\n"), "market", "roads")
	has(t, w.Body.String(), "pick the column for amount", `<option value="amount=zzz">`, "<bdi>104</bdi>", "tender_id (recognised)")
	if w.Code != http.StatusBadRequest || strings.Contains(w.Body.String(), "/upload/publish") || strings.Contains(w.Body.String(), "<b>bids") {
		t.Errorf("a file with no amounts gives %d:\n%s", w.Code, w.Body)
	}
	publish := "/upload/publish?held=" + held
	has(t, d.post(publish).Body.String(), "pick the column for amount")
	has(t, d.post("/upload?held="+held, "column", "amount=zzz\namount=label").Body.String(), `"zzz" and "label" cannot both be amount`)
	for range 2 { // as on a reload
		w = d.post("/upload?held="+held, "column", "amount=zzz")
		has(t, w.Body.String(), `from "zzz"`, `value="amount=zzz" selected`, "2 tenders, of which 1 can be assessed", "only one bid", "1 verdict in your name", "the market roads")
	}
	if w := d.as("second-investigator", serve.Investigator).post(publish); w.Code != http.StatusGone {
		t.Errorf("another person's confirmation gives %d", w.Code)
	}
	has(t, d.post(publish, "market", "schools", "column", "amount=zzz").Body.String(), "Nothing is published yet", "the market schools")
	if len(kafkatest.All(t, d.bus, wire.Openings)) > 0 {
		t.Fatal("something was published that had not been checked and confirmed")
	}
	for range 2 {
		has(t, d.post(publish, "once", "token", "market", "schools", "column", "amount=zzz").Body.String(), "acknowledged 2 events", "the market schools")
	}
	again := d.post(publish)
	openings, verdicts := kafkatest.All(t, d.bus, wire.Openings), kafkatest.All(t, d.bus, wire.Verdicts)
	if again.Code != http.StatusGone || len(openings) != 2 || openings[0].Market != "schools" || len(verdicts) != 1 || verdicts[0].DecidedBy != investigator.Name {
		t.Errorf("a second confirmation gives %d, and the topics have %+v and %+v", again.Code, openings, verdicts)
	}
}

func TestAnEncodingIsPickedBySightAndHoldsForOneFile(t *testing.T) {
	t.Parallel()
	d := open(t, kafkatest.Bus(t), "")
	const rows = "tender_id,bidder_id,amount\nT1,A,100\nT1,B,101\nT1,C,102\nT1,D,103\nT1,%s,104\n"
	w, held := d.upload("", strings.NewReader(fmt.Sprintf(rows, "\xa3\xf3d\x9f")))
	has(t, w.Body.String(), "choose the Encoding", "(windows-1250): Łódź", "(windows-1252): £ódŸ")
	has(t, d.post("/upload?held="+held, "encoding", "windows-1250").Body.String(), "<bdi>Łódź</bdi>", "Publish these bids")
	w, _ = d.upload(held, strings.NewReader(fmt.Sprintf(rows, "Müller")))
	has(t, w.Body.String(), "<bdi>Müller</bdi>", `<option value="" selected>UTF-8: Müller`)
}

func TestTheCheckNamesTheMarketOfAnyKindOfFile(t *testing.T) {
	t.Parallel()
	d := open(t, kafkatest.Bus(t), "")
	w, _ := d.upload("", strings.NewReader(`[{"id": "N1", "market": "north", "about": {"title": "Bridge"}}]`), "kind", "notices", "market", "south", "column", "tender_id=id")
	has(t, w.Body.String(), "the market north", `none goes to "south"`, `<option value="title=about.title">`, "<bdi>Bridge</bdi>")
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
	has(t, w.Body.String(), "the market schools")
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
		if pickers := strings.Contains(w.Body.String(), "<bdi>120</bdi>"); pickers != (file == io.Reader(workbook)) {
			t.Errorf("only a table has sample rows:\n%s", w.Body)
		}
		has(t, d.post("/upload/publish?held="+token).Body.String(), "acknowledged 1 event")
	}
	if openings := kafkatest.All(t, d.bus, wire.Openings); len(openings) != 2 || len(openings[0].Bids)+len(openings[1].Bids) != 4 {
		t.Errorf("the topic has %+v", openings)
	}
}
