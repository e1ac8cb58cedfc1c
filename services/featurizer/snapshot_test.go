package featurizer

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// serve starts the service, has it deal with some openings in partition 0, and stops it.
func serve(t *testing.T, bus *kafka.Bus, openings ...string) {
	out := bus.NewOutbox("test")
	out.Partition = new(0)
	for _, o := range openings {
		testenv.Must(t, out.PutBytes(t.Context(), wire.Openings.Spec, nil, []byte(o)))
	}
	testenv.Must(t, out.Flush(t.Context()))
	defer kafkatest.Serve(t, bus, Run)()
	testenv.Must(t, bus.Await(t.Context(), Name, wire.Openings.Spec, nil))
}

func revised(id string, first, last int) (openings []string) {
	for revision := first; revision <= last; revision++ {
		openings = append(openings, fmt.Sprintf(
			`{"tender_id": %q, "revision": %d, "buyer": "Ash", "title": "Road", "date": "2020-01-02", "bids": [{"bidder_id": "a", "amount": 5}]}`, id, revision))
	}
	return openings
}

// restart opens a worker as a restart would, and counts the openings that it reads.
func restart(t *testing.T, bus *kafka.Bus, withSnapshot bool) (held map[uint64]tender.Holder, read int64) {
	w, err := openWorker(t.Context(), bus, bus.MarketNames(), 0)
	testenv.Must(t, err)
	if !withSnapshot {
		w.forget()
	}
	ends, err := bus.Ends(t.Context(), wire.Openings.Spec)
	testenv.Must(t, err)
	read = ends[0] - w.saved
	_, err = bus.Scan(t.Context(), wire.Openings.Spec, 0, w.saved, ends[0], bus.Decoded(t.Context(), wire.Openings, w.restore))
	testenv.Must(t, err)
	return w.revisions.held, read
}

func TestARestartFollowsTheTendersAndNotTheirRevisions(t *testing.T) {
	const revisionsPerRound, mostRead = 2500, 2008 // 4 for each of the two tenders, and 2,000
	bus := kafkatest.Bus(t)
	serve(t, bus, revised("quiet", 7, 7)...)
	for round := range 2 {
		serve(t, bus, revised("busy", round*revisionsPerRound, (round+1)*revisionsPerRound-1)...)
		got, read := restart(t, bus, true)
		want, all := restart(t, bus, false)
		if read > mostRead || len(want) != 2 || !maps.Equal(got, want) {
			t.Fatalf("a restart read %d of %d openings and holds %v, want %v", read, all, got, want)
		}
	}
	serve(t, bus, `{"tender_id": "quiet", "bids": []}`)
	if letters := kafkatest.All(t, bus, wire.DeadLetters); len(letters) != 1 || !strings.Contains(letters[0].Reason, "revision 7") {
		t.Errorf("the tender that only the snapshot holds gave the dead letters %+v", letters)
	}
}
