package console_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestEveryFormThatWritesIsCarriedOutOnce(t *testing.T) {
	forms := 0
	for address, page := range full(t, plain).as("chief", serve.Administrator).crawl() {
		for _, form := range regexp.MustCompile(`(?s)<form[^>]*method="post".*?</form>`).FindAllString(page, -1) {
			forms++
			// The check of a file writes nothing.
			if !strings.Contains(form, `name="once"`) && !strings.Contains(form, `type="file"`) {
				t.Errorf("a form on %s lacks {{once}}: %s", address, form)
			}
		}
	}
	if forms == 0 {
		t.Error("no page has a form")
	}
}

func TestAFormSentAgainGetsItsFirstAnswer(t *testing.T) {
	d := full(t, plain)
	before := len(kafkatest.All(t, d.bus, wire.Verdicts))
	expect := func(after string, want int) {
		t.Helper()
		if got := len(kafkatest.All(t, d.bus, wire.Verdicts)) - before; got != want {
			t.Fatalf("after %s there are %d new verdicts, not %d", after, got, want)
		}
	}
	give := func(who *session, token, label string) {
		if w := who.post(verdictOnT1, "once", token, "label", label); !strings.Contains(w.Header().Get("Location"), "done=verdict") {
			t.Errorf("%s gives %d: %s", label, w.Code, w.Body)
		}
	}
	var clicks sync.WaitGroup
	for range 4 {
		clicks.Go(func() { give(d, "first", "collusive") })
	}
	clicks.Wait()
	give(d, "first", "collusive")
	expect("four clicks and a reload", 1)
	give(d, "first", "competitive")
	give(d, "first", "collusive")
	expect("two changes of mind on the same page", 3)
	give(d, "second", "collusive")
	give(d.as("second-investigator", serve.Investigator), "second", "collusive")
	expect("a new page, and another person", 5)

	hungUp, cancel := context.WithCancel(serve.WithCaller(t.Context(), investigator))
	cancel()
	r := httptest.NewRequestWithContext(hungUp, http.MethodPost, verdictOnT1, strings.NewReader("label=collusive&once=third"))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	d.site.ServeHTTP(httptest.NewRecorder(), r)
	expect("a click that the browser gave up", 6)
	give(d, "third", "collusive")
	expect("its second click", 6)
}

func TestAFormThatFailedIsTriedAgain(t *testing.T) {
	d := full(t, plain)
	const onT9 = "/verdicts?kind=tender&market=roads&id=T9"
	if w := d.post(onT9, "once", "first", "label", "collusive"); w.Code != http.StatusNotFound {
		t.Fatalf("a verdict on no tender gives %d", w.Code)
	}
	kafkatest.Send(t, d.bus, wire.Scores, plain.score("T9", 100, 104))
	kafkatest.Eventually(t, "the same form is carried out", func() bool {
		return d.post(onT9, "once", "first", "label", "collusive").Code == http.StatusSeeOther
	})
}
