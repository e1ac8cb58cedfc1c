package wire

import (
	"testing"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func benchmarkTopic[T any](b *testing.B, topic *Topic[T], from func(*tender.Features) T) {
	c := &Codec{}
	var events []T
	var values [][]byte
	for t := range must(simulate.New(simulate.Config{Tenders: 500})).Tenders() {
		var record tender.Features
		new(score.Extractor).Extract(&t.Opening, 0, &record)
		events = append(events, from(&record))
		values = append(values, must(topic.Encode(b.Context(), c, nil, &events[len(events)-1])))
	}
	b.Run(topic.Name+"/encode", func(b *testing.B) {
		var buf []byte
		for i := 0; b.Loop(); i++ {
			buf = must(topic.Encode(b.Context(), c, buf[:0], &events[i%len(events)]))
		}
	})
	b.Run(topic.Name+"/decode", func(b *testing.B) {
		var event T
		for i := 0; b.Loop(); i++ {
			if err := topic.Decode(b.Context(), c, values[i%len(values)], &event); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkCodec(b *testing.B) {
	benchmarkTopic(b, Openings, func(r *tender.Features) tender.Opening { return r.Opening })
	benchmarkTopic(b, Features, func(r *tender.Features) tender.Features { return *r })
	benchmarkTopic(b, Scores, func(r *tender.Features) tender.Score { return tender.Score{Opening: r.Opening} })
}
