package serve_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestADrainingProcessIsAliveButNotReady(t *testing.T) {
	listener, err := serve.NewRouter(serve.Config{Address: "127.0.0.1:0"}, false)
	testenv.Must(t, err)
	probe := func(path string) string {
		status, answer, err := testenv.Send(t.Context(), listener.Address(), "GET "+path, "")
		testenv.Must(t, err)
		return fmt.Sprint(status, " ", answer)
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
	if got := probe("/readyz"); got != "200 ok\n" {
		t.Fatalf("/readyz answers %q", got)
	}
	stop()
	kafkatest.Eventually(t, "the process is not ready", func() bool { return probe("/readyz") == "503 stopping\n" })
	if got := probe("/healthz"); got != "200 ok\n" {
		t.Errorf("/healthz answers %q", got)
	}
	drained()
	testenv.Must(t, <-ended)
}
