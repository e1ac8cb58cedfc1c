package e2e

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// throughSites adds the gateway and the console to an ordeal, and sends its openings through that gateway.
func (o *ordeal) throughSites() *ordeal {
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
			if err := postUntilTaken(ctx, "http://"+o.addresses["gateway"]+"/v1/openings", body); err != nil {
				return err
			}
		}
		return nil
	}
	return o
}

// postUntilTaken sends again after a lost connection or a 503, as the manual tells platforms to, and never after a 200.
func postUntilTaken(ctx context.Context, url string, body []byte) error {
	ctx, cancel := context.WithTimeout(ctx, kafkatest.Timeout)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
		if err != nil {
			return err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			continue
		}
		response.Body.Close()
		if response.StatusCode == http.StatusOK {
			return nil
		} else if response.StatusCode != http.StatusServiceUnavailable {
			return fmt.Errorf("%s answered %s", url, response.Status)
		}
	}
	return ctx.Err()
}

var markup = regexp.MustCompile(`<[^>]*>`)

// checkConsole holds the console that was killed to one that builds its index in peace.
func (o *ordeal) checkConsole(t *testing.T) {
	killed, calm := o.services["console"], o.run("console", "--index", "calm.db")
	for range rounds() { // each index may take this long to catch up
		for deadline := time.Now().Add(kafkatest.Timeout); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
			if status, _ := calm.request(t, "", http.MethodGet, "/readyz", ""); status == http.StatusOK && consoleText(t, killed) == consoleText(t, calm) {
				return
			}
		}
	}
	t.Errorf("the console that was killed shows\n%s\nand a new one\n%s", consoleText(t, killed), consoleText(t, calm))
}

func consoleText(t *testing.T, console *process) (text string) {
	for _, path := range []string{"/", "/markets", "/market?market=m"} {
		status, page := console.request(t, "", http.MethodGet, path, "")
		if status != http.StatusOK && status != http.StatusServiceUnavailable {
			t.Fatalf("%s answered %d: %s", path, status, page)
		}
		text += markup.ReplaceAllString(page, "")
	}
	return text
}
