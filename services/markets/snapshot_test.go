package markets

import (
	"fmt"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// serve starts the service, has it deal with some scores, and stops it.
func serve(t *testing.T, bus *kafka.Bus, scores ...tender.Score) {
	kafkatest.Send(t, bus, wire.Scores, scores...)
	defer kafkatest.Serve(t, bus, Run)()
	testenv.Must(t, Await(t.Context(), bus, nil))
}

func records(t *testing.T, bus *kafka.Bus, topics ...wire.Spec) (count int64) {
	for _, topic := range topics {
		ends, err := bus.Ends(t.Context(), topic)
		testenv.Must(t, err)
		count += sum(ends)
	}
	return count
}

// aged returns some revisions of the tenders of turns, which cancel and restore them by turns and end with them active.
func aged(market string, first, last int64) (scores []tender.Score) {
	for revision := first; revision <= last; revision++ {
		scores = append(scores, turns(revision, []tender.Standing{tender.Active, tender.Cancelled}[(last-revision)%2])...)
	}
	for i := range scores {
		scores[i].Market = market
	}
	return scores
}

// readAtRestart counts the records that the worker of the market m would read: the scores in its snapshot, and all that
// lies beyond the offsets that it takes from there.
func readAtRestart(t *testing.T, bus *kafka.Bus) (count int64) {
	state := openState(t, bus)
	next, err := state.readSavedScores(t.Context(), func(kafka.Record) error {
		count++
		return nil
	})
	testenv.Must(t, err)
	ends, err := bus.Ends(t.Context(), wire.Scores.Spec)
	testenv.Must(t, err)
	unsaved, err := state.unsavedRecords(t.Context())
	testenv.Must(t, err)
	return count + ends[state.snapshots.Partition] - next + unsaved
}

func TestWhatARestartReadsFollowsTheSizeOfItsMarketsAndNotTheirAge(t *testing.T) {
	testenv.Slow(t, "restarts the service several times")
	const revisions, most = 100, 60 + 2*(4*64+2000)
	bus := kafkatest.Bus(t)
	for age := range int64(3) {
		serve(t, bus, aged("m", age*revisions+1, (age+1)*revisions)...)
		if read := readAtRestart(t, bus); read > most {
			t.Fatalf("after %d revisions a restart reads %d records, want at most %d", (age+1)*revisions, read, most)
		}
	}
	expect(t, bus, map[string]int{"tender flagged": 60, "firm flagged": 3, "group flagged": 1})

	other := "n"
	for i := 0; snapshotsOf(t, bus, other) == snapshotsOf(t, bus, "m"); i++ {
		other = fmt.Sprint("n", i)
	}
	stop := kafkatest.Serve(t, bus, Run)
	kafkatest.Send(t, bus, wire.Scores, aged(other, 1, revisions)...)
	testenv.Must(t, Await(t.Context(), bus, nil))
	kafkatest.Eventually(t, "another worker's records need not be read", func() bool { return readAtRestart(t, bus) <= most })
	stop()

	before := records(t, bus, wire.Flags.Spec, wire.Profiles.Spec)
	serve(t, bus, turns(1, tender.Cancelled)...) // long outranked
	if written := records(t, bus, wire.Flags.Spec, wire.Profiles.Spec) - before; written > 0 {
		t.Errorf("a restart from a snapshot wrote %d records", written)
	}
	serve(t, bus, turns(3*revisions+1, tender.Cancelled)...)
	expect(t, bus, map[string]int{
		"tender withdrawn": 60, "firm withdrawn": 3, "group withdrawn": 1, "tender flagged": 60, "firm flagged": 3, "group flagged": 1,
	})
}

func TestSnapshotsMayBeDeleted(t *testing.T) {
	testenv.Slow(t, "restarts the service")
	bus := kafkatest.Bus(t)
	serve(t, bus, aged("m", 1, 50)...)
	kafkatest.NewAdmin(t, bus).Delete(kafka.SnapshotTopic)
	bus = kafkatest.Another(t, bus)
	serve(t, bus, turns(51, tender.Cancelled)...)
	expect(t, bus, map[string]int{"tender withdrawn": 60, "firm withdrawn": 3, "group withdrawn": 1})
}
