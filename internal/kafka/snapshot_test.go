package kafka_test

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestASnapshotHoldsOnlyWhileItsTopicsDo(t *testing.T) {
	bus, ctx := kafkatest.Bus(t), t.Context()
	snapshots := kafka.Snapshots{Bus: bus, Service: "s", Partition: 1}
	data := bytes.Repeat([]byte("several chunks "), 100_000)
	write := func() []kafka.Chunk {
		chunks, err := snapshots.WritePart(ctx, func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
		testenv.Must(t, err)
		return chunks
	}
	kafkatest.SendBytes(t, bus, wire.Flags.Spec, "key", "first")
	ends, err := bus.Ends(ctx, wire.Flags.Spec)
	testenv.Must(t, err)
	testenv.Must(t, snapshots.Commit(ctx, kafka.Snapshot{
		Covers: map[string]kafka.Offsets{wire.Flags.Name: ends}, Parts: map[string][]kafka.Chunk{"part": write()},
	}))
	write() // by a worker that was killed before it could commit

	latest, err := snapshots.Latest(ctx)
	testenv.Must(t, err)
	if read, err := io.ReadAll(snapshots.ReadPart(ctx, latest.Parts["part"])); err != nil || !bytes.Equal(read, data) {
		t.Fatalf("read %d bytes of %d: %v", len(read), len(data), err)
	}
	if _, err := io.ReadAll(snapshots.ReadPart(ctx, []kafka.Chunk{{Offset: 0, Hash: 1}})); !errors.Is(err, kafka.ErrSnapshotLost) {
		t.Errorf("a chunk that was replaced gives %v", err)
	}

	admin := kafkatest.NewAdmin(t, bus)
	admin.Delete(wire.Flags.Spec)
	admin.Delete(kafka.LayoutTopic)
	snapshots.Bus = kafkatest.Another(t, bus)
	kafkatest.SendBytes(t, snapshots.Bus, wire.Flags.Spec, "key", "another")
	if latest, err := snapshots.Latest(ctx); err != nil || len(latest.Covers) > 0 {
		t.Errorf("after its topic was written anew the snapshot is %v: %v", latest, err)
	}
}
