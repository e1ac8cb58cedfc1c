package gateway

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

func openingsOf(tenders, bids int) string {
	var b strings.Builder
	for t := range tenders {
		fmt.Fprintf(&b, `{"tender_id": "t%d", "date": "2026-03-02", "title": "Road works, section %d", "currency": "EUR", "bids": [`, t, t)
		for i := range bids {
			fmt.Fprintf(&b, `%s{"bidder_id": "firm-%d", "bidder_name": "Firm %d", "amount": %d.50}`, ","[:min(i, 1)], i, i, 100_000+(t+i*i)*7919%30_000)
		}
		b.WriteString("]}\n")
	}
	return b.String()
}

// BenchmarkRequests times whole requests over loopback, one at a time. Each @ in a body is new in each request.
func BenchmarkRequests(b *testing.B) {
	releases := func(n int, ocid string) string {
		var text strings.Builder
		for i := range n {
			text.WriteString(strings.Replace(release(1, "tender", `"tender": {"title": "Bridge"}, `+bids("", 1, 2, 3, 4, 5, 6)), "ocds-1", fmt.Sprint(ocid, i), 1))
		}
		return text.String()
	}
	var serial atomic.Int64
	for _, c := range []struct{ name, path, body string }{
		{"1 opening", "openings", openingsOf(1, 6)}, {"1000 openings", "openings", openingsOf(1000, 6)}, {"30000 openings", "openings", openingsOf(30_000, 6)},
		{"1 release", "ocds", releases(1, "@-")}, {"1000 releases", "ocds", releases(1000, "@-")}, {"15000 releases", "ocds", releases(15_000, "@-")},
		{"1 known release", "ocds", releases(1, "x")}, {"15000 known releases", "ocds", releases(15_000, "x")},
		{"screen 6 bids", "screen", openingsOf(1, 6)}, {"screen 50 bids", "screen", openingsOf(1, 50)}, {"screen 200 bids", "screen", openingsOf(1, 200)},
	} {
		b.Run(c.name, func(b *testing.B) {
			server := httptest.NewServer(newClient(b, kafkatest.Bus(b), Limits{}, serve.Config{}).handler)
			defer server.Close()
			post := func() {
				body := strings.ReplaceAll(c.body, "@", fmt.Sprint(serial.Add(1)))
				response, err := http.Post(server.URL+"/v1/"+c.path, "application/json", strings.NewReader(body))
				testenv.Must(b, err)
				defer response.Body.Close()
				if answer, err := io.ReadAll(response.Body); err != nil || response.StatusCode != http.StatusOK {
					b.Fatal(string(answer), err)
				}
			}
			post() // creates the topics
			b.SetBytes(int64(len(c.body)))
			for b.Loop() {
				post()
			}
		})
	}
}
