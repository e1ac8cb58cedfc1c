package e2e

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const openingSchema, theirSchema = "../schemas/opening.avsc", "testdata/theirs.avsc"

// outsider runs testdata/outsider.py on one of the site's topics.
func (s *site) outsider(input, action, topic string, args ...string) string {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), kafkatest.Timeout)
	defer cancel()
	var errs strings.Builder
	cmd := exec.CommandContext(ctx, testenv.Python(s.t), append([]string{"-B", "testdata/outsider.py", action, s.brokers, s.prefix + topic}, args...)...)
	cmd.Env = append(os.Environ(), "PYTHONPATH=../examples/python")
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = &errs
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("Python could not %s %s: %v\n%s", action, topic, err, &errs)
	}
	return string(out)
}

// tenOpenings returns JSON Lines in which the first five look rigged.
func tenOpenings(market string) (lines string) {
	for i := range 10 {
		lines += opening(fmt.Sprint("é", i), fmt.Sprintf(`"market": %q, "date": "2026-03-02",`, market), [][]any{covered, spread}[i/5]...) + "\n"
	}
	return strings.ReplaceAll(lines, `"amount"`, `"bid_status": "VALID", "amount"`)
}

// tidied gives JSON Lines one spelling and one order.
func tidied(t *testing.T, text string) (lines []string) {
	for line := range strings.Lines(text) {
		var r row
		testenv.Must(t, json.Unmarshal([]byte(line), &r))
		lines = append(lines, fmt.Sprint(r))
	}
	slices.Sort(lines)
	return lines
}

// agreesWithPython checks the flags of markets that got tenOpenings, and that Python reads what tail reads.
func (s *site) agreesWithPython(markets []string, registry string, topics ...wire.Spec) {
	s.t.Helper()
	s.drain()
	for _, topic := range topics {
		var got, want []string
		kafkatest.Eventually(s.t, topic.Name+" holds still", func() bool {
			want = tidied(s.t, s.do("tail", topic.Name, "--until-end", "--schema-registry", registry))
			got = tidied(s.t, s.outsider("", "consume", topic.Name, "../schemas/"+topic.Schema, registry))
			return len(got) == len(want)
		})
		if len(got) == 0 || !slices.Equal(got, want) {
			s.t.Errorf("%s: Python read\n%.2000s\nwant\n%.2000s", topic.Name, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
	scores := s.rows("tail", "scores", "--until-end", "--schema-registry", registry)
	for _, market := range markets {
		byID := latest(scores, market)
		for i := range 10 {
			got := byID[fmt.Sprint("é", i)]
			if want := []string{"flagged", "clear"}[i/5]; got["status"] != want || got["date"] != "2026-03-02" || got["score"] != latest(scores, markets[0])[got.text("tender_id")]["score"] {
				s.t.Errorf("%s: tender %d should be %s, as by the other ways in: %v", market, i, want, got)
			}
		}
	}
	if letters := s.do("tail", "dead-letters", "--until-end", "--schema-registry", registry); letters != "" {
		s.t.Errorf("dead letters: %s", letters)
	}
}

func TestPythonProducesOpeningsAndDecodesFlagsFromTheSchemasAlone(t *testing.T) {
	testenv.Slow(t, "runs the services for long")
	testenv.Python(t)
	s := newSite(t)
	theirs, err := filepath.Abs(theirSchema)
	testenv.Must(t, err)
	gateway := s.run("gateway", "featurizer", "scorer", "markets", "--writer-schema", theirs)
	markets := []string{"none", "gzip", "snappy", "lz4", "zstd"}
	for i, compression := range markets {
		s.outsider(tenOpenings(compression), "produce", "tenders.opened", []string{openingSchema, theirSchema}[i%2], "", compression)
	}
	s.agreesWithPython(markets, "", wire.Flags.Spec, wire.Scores.Spec, wire.Profiles.Spec, wire.Features.Spec)

	// Revisions keep their order only if every producer puts a key on the same partition.
	gateway.post(t, "/v1/openings", tenOpenings("none")+tenOpenings("gzip"))
	partitions, shared := map[string]int{}, 0
	testenv.Must(t, (&kafka.Cursor{Bus: s.bus(), Topic: wire.Openings.Spec}).CatchUp(t.Context(), func(r kafka.Record) error {
		if p, seen := partitions[string(r.Key)]; seen && p == r.Partition {
			shared++
		}
		partitions[string(r.Key)] = r.Partition
		return nil
	}))
	if shared != 20 {
		t.Errorf("Python and the gateway agree on the partitions of %d keys in 20", shared)
	}
}

func TestConfluentsSerializersWorkInBothDirections(t *testing.T) {
	testenv.Slow(t, "runs the services for long")
	testenv.Python(t)
	s, registry := newSite(t), srfake.New()
	t.Cleanup(registry.Close)
	s.run("featurizer", "scorer", "markets", "--schema-registry", registry.URL(), "--output", "confluent")
	s.outsider(tenOpenings("ours"), "produce", "tenders.opened", openingSchema, registry.URL(), "none")
	s.outsider(tenOpenings("theirs"), "produce", "tenders.opened", theirSchema, registry.URL(), "none")
	s.agreesWithPython([]string{"ours", "theirs"}, registry.URL(), wire.Flags.Spec, wire.Scores.Spec)
}

func TestTheConfluentFormatGoesFromOpeningToFlag(t *testing.T) {
	s, registry := newSite(t), srfake.New()
	t.Cleanup(registry.Close)
	client, err := sr.NewClient(sr.URLs(registry.URL()))
	testenv.Must(t, err)
	const least = `{"type": "record", "name": "O", "fields": [{"name": "tender_id", "type": "long"},
		{"name": "bids", "type": {"type": "array", "items": {"type": "record", "name": "B", "fields": [{"name": "amount", "type": "int"}]}}}]}`
	id, err := client.RegisterSchema(t.Context(), s.prefix+"tenders.opened-value", sr.Schema{Schema: least}, -1, -1)
	testenv.Must(t, err)
	value := binary.BigEndian.AppendUint32([]byte{0}, uint32(id))
	for _, n := range slices.Concat([]any{77, len(covered)}, covered, []any{0}) { // Avro's numbers are Go's varints
		value = binary.AppendVarint(value, int64(n.(int)))
	}
	s.run("featurizer", "scorer", "markets", "--schema-registry", registry.URL(), "--output", "confluent")
	kafkatest.SendBytes(t, s.bus(), wire.Openings.Spec, "default|77|", string(value))
	s.drain()

	if flag := latest(s.rows("tail", "flags", "--until-end", "--schema-registry", registry.URL()), "default")["77"]; flag["status"] != "flagged" {
		t.Errorf("the flag is %v", flag)
	}
	registered, err := client.SchemaByVersion(t.Context(), s.prefix+"flags-value", -1)
	testenv.Must(t, err)
	testenv.Must(t, (&kafka.Cursor{Bus: s.bus(), Topic: wire.Flags.Spec}).CatchUp(t.Context(), func(r kafka.Record) error {
		if id, _, err := new(sr.ConfluentHeader).DecodeID(r.Value); err != nil || id != registered.ID {
			t.Errorf("a flag names schema %d, want %d: %v", id, registered.ID, err)
		}
		return nil
	}))
}
