package e2e

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// throughSites adds the gateway and the console to a faultRun, and sends its openings through that gateway.
func (o *faultRun) throughSites() *faultRun {
	for _, name := range []string{"gateway", "console"} {
		o.addresses[name] = local(freePort())
		o.start(name)
	}
	o.send = func(ctx context.Context, openings []tender.Opening) error {
		for some := range slices.Chunk(openings, 100) {
			var body []byte
			for i := range some {
				body = append(wire.Openings.AppendJSON(body, &some[i]), '\n')
			}
			if err := postUntilTaken(ctx, o.addresses["gateway"], "/v1/openings", string(body)); err != nil {
				return err
			}
		}
		return nil
	}
	return o
}

var markup = regexp.MustCompile(`<[^>]*>`)

// checkConsole holds the console that was killed to one that builds its index in peace.
func (o *faultRun) checkConsole(t *testing.T) {
	killed := o.services["console"]
	calm := o.run("console", "--index", "calm.db")
	for range o.rounds { // each index may take this long to catch up
		for deadline := time.Now().Add(kafkatest.Timeout); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
			if status, _ := calm.request(t, "GET /readyz", ""); status == http.StatusOK && consoleText(t, killed) == consoleText(t, calm) {
				return
			}
		}
	}
	t.Errorf("the console that was killed shows\n%s\nand a new one\n%s", consoleText(t, killed), consoleText(t, calm))
}

func consoleText(t *testing.T, console *process) (text string) {
	for _, path := range []string{"/", "/markets", "/market?market=m"} {
		status, page := console.request(t, "GET "+path, "")
		if status != http.StatusOK && status != http.StatusServiceUnavailable {
			t.Fatalf("%s answered %d: %s", path, status, page)
		}
		text += markup.ReplaceAllString(page, "")
	}
	return text
}
