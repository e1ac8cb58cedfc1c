package broker

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

const segmentOfT = "kafka/partitions/t-0/0.dat"

// sample holds a data folder's files by name. Its topic t has the records a to h, in four batches of two.
type sample map[string][]byte

func filesIn(t *testing.T, dir string) sample {
	files := sample{}
	testenv.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	}))
	return files
}

func (s sample) written(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range s {
		testenv.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return dir
}

func clientOf(t *testing.T, b *Broker, options ...kgo.Opt) *kgo.Client {
	client, err := kgo.NewClient(append(options, kgo.SeedBrokers(b.Address()), kgo.DisableIdempotentWrite())...)
	testenv.Must(t, err)
	return client
}

// newSamples returns the folder as a kill leaves it, and as a clean stop does.
func newSamples(t *testing.T) (killed, stopped sample) {
	dir := t.TempDir()
	b, err := Start(Config{Listen: "127.0.0.1:0", Dir: dir})
	testenv.Must(t, err)
	client := clientOf(t, b, kgo.ManualFlushing())
	request := kmsg.NewPtrCreateTopicsRequest()
	request.Topics = []kmsg.CreateTopicsRequestTopic{{
		Topic: "t", NumPartitions: 1, ReplicationFactor: 1, Configs: []kmsg.CreateTopicsRequestTopicConfig{{Name: "retention.ms", Value: new("-1")}},
	}}
	_, err = request.RequestWith(t.Context(), client)
	testenv.Must(t, err)
	for i, letter := range "abcdefgh" {
		client.Produce(t.Context(), &kgo.Record{Topic: "t", Value: []byte{byte(letter)}}, nil)
		if i%2 == 1 {
			testenv.Must(t, client.Flush(t.Context()))
		}
	}
	client.Close()
	killed = filesIn(t, dir)
	testenv.Must(t, b.Close())
	return killed, filesIn(t, dir)
}

// served starts a broker, adds the record z, and returns each record at its offset, with a dot where there is none.
func served(t *testing.T, c Config) string {
	t.Helper()
	c.Listen = "127.0.0.1:0"
	b, err := Start(c)
	testenv.Must(t, err)
	defer b.Close()
	client := clientOf(t, b, kgo.ConsumeTopics("t"), kgo.FetchIsolationLevel(kgo.ReadCommitted()))
	defer client.Close()
	testenv.Must(t, client.ProduceSync(t.Context(), &kgo.Record{Topic: "t", Value: []byte("z")}).FirstErr())
	text := ""
	for !strings.HasSuffix(text, "z") {
		fetches := client.PollFetches(t.Context())
		testenv.Must(t, fetches.Err())
		for r := range fetches.RecordsAll() {
			text += strings.Repeat(".", int(r.Offset)-len(text)) + string(r.Value)
		}
	}
	return text
}

func TestEveryFlippedBitOfASegmentIsFoundAndNothingIsChanged(t *testing.T) {
	testenv.Slow(t, "checks the folder once for each bit")
	t.Parallel()
	killed, stopped := newSamples(t)
	for _, s := range []sample{killed, stopped} {
		dir, content := s.written(t), s[segmentOfT]
		for bit := range 8 * len(content) {
			if inBatch := bit / 8 % (len(content) / 4); inBatch >= afterLength && inBatch < magicAt {
				continue // the leader's epoch, which nothing here reads
			}
			flipped := bytes.Clone(content)
			flipped[bit/8] ^= 1 << (bit % 8)
			testenv.Must(t, os.WriteFile(filepath.Join(dir, segmentOfT), flipped, 0o600))
			if err := checkFolder(Config{Dir: dir, Log: zap.NewNop()}); !errors.As(err, new(*DamageError)) {
				t.Fatalf("bit %d of byte %d gave %v", bit%8, bit/8, err)
			}
		}
		testenv.Must(t, os.WriteFile(filepath.Join(dir, segmentOfT), content, 0o600))
		if !maps.EqualFunc(filesIn(t, dir), s, bytes.Equal) {
			t.Error("the folder was changed")
		}
	}
}

func (s sample) with(name string, change func([]byte) []byte) sample {
	changed := maps.Clone(s)
	changed[name] = change(bytes.Clone(s[name]))
	if changed[name] == nil {
		delete(changed, name)
	}
	return changed
}

// flipAt takes a negative place as counted from the end.
func flipAt(at int) func([]byte) []byte {
	return func(b []byte) []byte {
		b[(at+len(b))%len(b)] ^= 0x40
		return b
	}
}

func cut(n int) func([]byte) []byte { return func(b []byte) []byte { return b[:len(b)-n] } }
func lose([]byte) []byte            { return nil }

func replacing(old, with string) func([]byte) []byte {
	return func(b []byte) []byte { return bytes.Replace(b, []byte(old), []byte(with), 1) }
}

func TestSalvageKeepsEveryOtherRecordAtItsOffsetAndTheFileAside(t *testing.T) {
	t.Parallel()
	killed, stopped := newSamples(t)
	size := len(killed[segmentOfT]) / 4
	for name, c := range map[string]struct {
		sample
		want string
	}{
		"a record":            {stopped.with(segmentOfT, flipAt(2*size-2)), "ab..efghz"},
		"an offset":           {killed.with(segmentOfT, flipAt(size+7)), "ab..efghz"},
		"a length":            {killed.with(segmentOfT, flipAt(lengthAt)), "..cdefghz"},
		"the last batch":      {killed.with(segmentOfT, flipAt(-2)), "abcdef..z"},
		"a cut after a stop":  {stopped.with(segmentOfT, cut(5)), "abcdef..z"},
		"a cut of many":       {killed.with(segmentOfT, cut(2*size)), "abcd..z"},
		"the segment is gone": {stopped.with(segmentOfT, lose), "........z"},
	} {
		dir := c.written(t)
		if _, err := Start(Config{Listen: "127.0.0.1:0", Dir: dir}); !errors.As(err, new(*DamageError)) {
			t.Fatalf("%s: gave %v", name, err)
		}
		if got := served(t, Config{Dir: dir, Salvage: true}); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		kept := slices.ContainsFunc(slices.Collect(maps.Values(filesIn(t, filepath.Join(dir, asideFolder)))), func(file []byte) bool {
			return bytes.Equal(file, c.sample[segmentOfT])
		})
		if !kept && c.sample[segmentOfT] != nil {
			t.Errorf("%s: the damaged file is not kept", name)
		}
		testenv.Must(t, checkFolder(Config{Dir: dir, Log: zap.NewNop()}))
	}
}

func TestWhatLosesNothingAcknowledgedStartsByItself(t *testing.T) {
	t.Parallel()
	killed, stopped := newSamples(t)
	adding := func(tail []byte) func([]byte) []byte { return func(b []byte) []byte { return append(b, tail...) } }
	unindexed := killed.with(indexOf(segmentOfT), cut(indexEntryBytes))
	for name, c := range map[string]struct {
		sample
		want string
	}{
		"a part of a batch":    {unindexed.with(segmentOfT, cut(5)), "abcdefz"},
		"a part of a header":   {unindexed.with(segmentOfT, cut(40)), "abcdefz"},
		"only its index entry": {killed.with(segmentOfT, cut(5)), "abcdefz"},
		"no index entry":       {unindexed, "abcdefghz"},
		"zeros":                {stopped.with(segmentOfT, adding(make([]byte, 4096))), "abcdefghz"},
		"other bytes":          {killed.with(segmentOfT, adding(bytes.Repeat([]byte("text"), 50))), "abcdefghz"},
		"the snapshot's end":   {stopped.with("kafka/partitions/t-0/snapshot.json", replacing(`"high_watermark":8`, `"high_watermark":0`)), "abcdefghz"},
	} {
		if got := served(t, Config{Dir: c.written(t)}); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestADamagedCatalogueIsRefused(t *testing.T) {
	t.Parallel()
	_, stopped := newSamples(t)
	for want, s := range map[string]sample{
		"meta.json is missing":   stopped.with("kafka/meta.json", lose),
		"does not list it":       stopped.with("kafka/topics.json", replacing(`"name":"t"`, `"name":"u"`)),
		"topics.json is damaged": stopped.with("kafka/topics.json", flipAt(0)),
		"retention.ms=-0":        stopped.with("kafka/topics.json", replacing(`"-1"`, `"-0"`)),
	} {
		dir := s.written(t)
		_, err := Start(Config{Listen: "127.0.0.1:0", Dir: dir, Salvage: true})
		if err == nil || !strings.Contains(err.Error(), want) || !maps.EqualFunc(filesIn(t, dir), s, bytes.Equal) {
			t.Errorf("got %v, want %q and no change", err, want)
		}
	}
}

func TestOffsetsAfterABadEntryAreKept(t *testing.T) {
	entry := func(text string) []byte {
		b := binary.LittleEndian.AppendUint32(nil, uint32(len(text)))
		return append(binary.LittleEndian.AppendUint32(b, crc32.Checksum([]byte(text), castagnoli)), text...)
	}
	first, last := entry("first"), entry("last")
	for _, bad := range [][]byte{flipAt(0)(entry("bad")), flipAt(-1)(entry("bad")), entry("torn")[:10]} {
		for _, after := range [][]byte{last, nil} {
			dir := sample{"kafka/groups.log": slices.Concat(first, bad, after)}.written(t)
			testenv.Must(t, checkFolder(Config{Dir: dir, Log: zap.NewNop()}))
			if got := filesIn(t, dir)["kafka/groups.log"]; !bytes.Equal(got, slices.Concat(first, after)) {
				t.Errorf("the log became %q", got)
			}
		}
	}
}
