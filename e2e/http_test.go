package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

func (p *process) address() string { return p.started.text("http") }

// request calls a process's listener, which must answer.
func (p *process) request(t *testing.T, call, body string, headers ...string) (status int, answer string) {
	t.Helper()
	status, answer, err := testenv.Send(t.Context(), p.address(), call, body, headers...)
	testenv.Must(t, err)
	return status, answer
}

// post sends what must be taken.
func (p *process) post(t *testing.T, path, body string) (answer row) {
	t.Helper()
	status, text := p.request(t, "POST "+path, body)
	if status != http.StatusOK {
		t.Fatalf("%s answered %d: %s", path, status, text)
	}
	testenv.Must(t, json.Unmarshal([]byte(text), &answer))
	return answer
}

// postUntilTaken sends again after a lost connection or a 503, as the manual tells platforms to, and never after a 200.
func postUntilTaken(ctx context.Context, address, path, body string) error {
	ctx, cancel := context.WithTimeout(ctx, kafkatest.Timeout)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		switch status, answer, _ := testenv.Send(ctx, address, "POST "+path, body); status {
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
		got, answer, err := testenv.Send(t.Context(), address, "GET "+path, "")
		return err == nil && got == status && strings.Contains(answer, says)
	})
}

func (p *process) awaitReady(t *testing.T) {
	t.Helper()
	awaitProbe(t, p.address(), "/readyz", http.StatusOK, "ok")
}
