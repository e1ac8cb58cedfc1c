package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/serve"
)

func TestOnlyAReadyServicePasses(t *testing.T) {
	monitor := serve.NewMonitor()
	loaded := monitor.Await("the model is loading")
	server := httptest.NewServer(http.HandlerFunc(monitor.Ready))
	if err := check([]string{server.URL}); err == nil || !strings.Contains(err.Error(), "the model is loading") {
		t.Errorf("while loading: %v", err)
	}
	loaded()
	if err := check([]string{server.URL}); err != nil {
		t.Errorf("when ready: %v", err)
	}
	server.Close()
	if check([]string{server.URL}) == nil || check(nil) == nil {
		t.Error("a stopped service, or no URL, passed")
	}
}
