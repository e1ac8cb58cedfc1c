package read_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
)

func BenchmarkReadBids(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	var large strings.Builder
	large.WriteString("tender_id,date,bidder_id,amount,estimate,winner\n")
	for t := range 100_000 {
		estimate, date := 1e4+rng.Float64()*2e6, fmt.Sprintf("%d-%02d-%02d", 2010+rng.IntN(12), 1+rng.IntN(12), 1+rng.IntN(28))
		for i := range 5 {
			fmt.Fprintf(&large, "tender-%d,%s,firm-%d,%.2f,%.2f,%v\n", t, date, rng.IntN(5000), estimate*(0.8+0.4*rng.Float64()), estimate, i == 0)
		}
	}
	for _, c := range []struct{ name, text string }{
		{"one event", `{"tender_id":"a","date":"2021-03-25","bids":[{"bidder_id":"A","amount":950},{"bidder_id":"B","amount":990.5}]}`},
		{"one release", release("a", "", offer("1", "A", 950, ""), offer("2", "B", 990.5, ""))},
		{"three rows", clean},
		{"500000 rows", large.String()},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := read.ReadBids(sources(c.text), read.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
