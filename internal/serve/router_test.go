package serve_test

import (
	"context"
	"io"
	"net/http"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/serve"
)

func TestADrainingProcessIsAliveButNotReady(t *testing.T) {
	listener, err := serve.NewRouter(serve.Config{Address: "127.0.0.1:0"}, false)
	kafkatest.Must(t, err)
	probe := func(path string) string {
		response, err := http.Get(listener.URL() + path)
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		return response.Status + ": " + string(text)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	draining, drained := context.WithCancel(t.Context())
	defer drained()
	ended := make(chan error, 1)
	go func() {
		ended <- listener.During(ctx, serve.NewMonitor(), func(context.Context) error {
			<-draining.Done()
			return nil
		})
	}()
	if got := probe("/readyz"); got != "200 OK: ok\n" {
		t.Fatalf("/readyz answers %q", got)
	}
	stop()
	kafkatest.Eventually(t, "the process is not ready", func() bool { return probe("/readyz") == "503 Service Unavailable: stopping\n" })
	if got := probe("/healthz"); got != "200 OK: ok\n" {
		t.Errorf("/healthz answers %q", got)
	}
	drained()
	kafkatest.Must(t, <-ended)
}
