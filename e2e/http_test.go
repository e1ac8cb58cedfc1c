package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
)

// send makes a call such as "GET /readyz", with headers as names and values in turn. It follows no redirect.
func send(ctx context.Context, address, call, body string, headers ...string) (status int, answer string, err error) {
	method, path, _ := strings.Cut(call, " ")
	r, err := http.NewRequestWithContext(ctx, method, "http://"+address+path, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = cmp.Or(r.Header.Get("Host"), r.Host)
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}

// bearer is the header that gives a secret, or none if that is empty.
func bearer(secret string) []string {
	if secret == "" {
		return nil
	}
	return []string{"Authorization", "Bearer " + strings.TrimSpace(secret)}
}

func (p *process) address() string { return p.started.text("http") }

// request calls a process's listener, which must answer.
func (p *process) request(t *testing.T, call, body string, headers ...string) (status int, answer string) {
	t.Helper()
	status, answer, err := send(t.Context(), p.address(), call, body, headers...)
	kafkatest.Must(t, err)
	return status, answer
}

// post sends what must be taken.
func (p *process) post(t *testing.T, path, body string) (answer row) {
	t.Helper()
	status, text := p.request(t, "POST "+path, body)
	if status != http.StatusOK {
		t.Fatalf("%s answered %d: %s", path, status, text)
	}
	kafkatest.Must(t, json.Unmarshal([]byte(text), &answer))
	return answer
}

// postUntilTaken sends again after a lost connection or a 503, as the manual tells platforms to, and never after a 200.
func postUntilTaken(ctx context.Context, address, path, body string) error {
	ctx, cancel := context.WithTimeout(ctx, kafkatest.Timeout)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		switch status, answer, _ := send(ctx, address, "POST "+path, body); status {
		case http.StatusOK:
			return nil
		case 0, http.StatusServiceUnavailable:
		default:
			return fmt.Errorf("%s answered %d: %s", path, status, answer)
		}
	}
	return ctx.Err()
}

// awaitProbe waits until a probe gives a status, with an answer that holds a text.
func awaitProbe(t *testing.T, address, path string, status int, says string) {
	t.Helper()
	kafkatest.Eventually(t, fmt.Sprintf("%s answers %d and %q", path, status, says), func() bool {
		got, answer, err := send(t.Context(), address, "GET "+path, "")
		return err == nil && got == status && strings.Contains(answer, says)
	})
}

func (p *process) awaitReady(t *testing.T) {
	t.Helper()
	awaitProbe(t, p.address(), "/readyz", http.StatusOK, "ok")
}
