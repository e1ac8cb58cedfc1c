package e2e

import (
	"strings"
	"testing"

	"github.com/linkedin/goavro/v2"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestReplayedDeadLettersAreScoredButOutrankNoLaterRevision(t *testing.T) {
	testenv.Slow(t, "runs the services for long")
	const schema = `{"type": "record", "name": "Theirs", "fields": [{"name": "tender_id", "type": "string"},
		{"name": "bids", "type": {"type": "array", "items": {"type": "record", "name": "Offer", "fields": [{"name": "amount", "type": "double"}]}}}]}`
	testenv.Must(t, new(wire.Codec).AddWriterSchema(schema)) // sets goavro's limits before this test reads them
	codec, err := goavro.NewCodec(schema)
	testenv.Must(t, err)
	theirs := func(id string) string {
		var bids []any
		for _, amount := range covered {
			bids = append(bids, map[string]any{"amount": amount})
		}
		value, err := codec.SingleFromNative(nil, map[string]any{"tender_id": id, "bids": bids})
		testenv.Must(t, err)
		return string(value)
	}
	s := newSite(t)
	s.run("scorer", "markets")
	unaware := s.run("featurizer")
	kafkatest.SendBytes(t, s.bus(), wire.Openings.Spec, "k", theirs("waiting"), theirs("overtaken"), opening("overtaken", "", spread...), "hopeless")
	s.drain()
	if letters := s.rows("dead-letters", "--format", "jsonl", "--reason", "unknown Avro schema"); len(letters) != 2 {
		t.Fatalf("dead letters: %v", letters)
	}

	unaware.kill()
	s.run("featurizer", "--writer-schema", s.write("theirs.avsc", schema))
	if left := s.do("dead-letters", "--replay", "--writer-schema", "theirs.avsc"); strings.Count(left, "\n") != 2 || !strings.Contains(left, "hopeless") {
		t.Errorf("not replayed:\n%s", left)
	}
	s.drain()
	if scores := latest(s.tail("scores"), "default"); scores["waiting"]["status"] != "flagged" || scores["overtaken"]["status"] != "clear" {
		t.Errorf("waiting is %v and overtaken is %v", scores["waiting"]["status"], scores["overtaken"]["status"])
	}
}
