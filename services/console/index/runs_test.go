package index

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

func post(t *testing.T, x *Index, postings []posting) {
	t.Helper()
	testenv.Must(t, x.Write(t.Context(), func(b *Batch) { b.fail(addRun(x.writer, postings)) }))
}

func TestRunsHoldWhatASetHolds(t *testing.T) {
	x, dice := open(t, "", ""), rand.New(rand.NewPCG(5, 6))
	set, mostRuns := map[string]bool{}, 0
	for range 60 {
		changes := map[string]bool{}
		for range pick(dice, 1, 20, 700, 700, 3000) {
			changes[fmt.Sprint(dice.IntN(30000))] = dice.IntN(3) == 0
		}
		var postings []posting
		for key, gone := range changes {
			postings = append(postings, posting{key, gone})
			set[key] = !gone
		}
		post(t, x, postings)
		runs, err := runsOf(x.readers)
		testenv.Must(t, err)
		mostRuns = max(mostRuns, len(runs))

		prefix := pick(dice, "", "1", "27", "x")
		from, limit := prefix+pick(dice, "", "5"), pick(dice, 1, 26, 1<<20)
		want := slices.DeleteFunc(slices.Collect(maps.Keys(set)), func(key string) bool { return !set[key] || key < from || !strings.HasPrefix(key, prefix) })
		slices.Sort(want)
		got, err := keysFrom(x.readers, prefix, from, limit)
		testenv.Must(t, err)
		if !slices.Equal(got, want[:min(len(want), limit)]) {
			t.Fatalf("from %q it gives %d keys of %d, in %d runs", from, len(got), len(want), len(runs))
		}
	}
	if mostRuns < 4 || mostRuns > 12 {
		t.Errorf("60 batches made up to %d runs", mostRuns)
	}
}

func TestAReaderMissesNoKeyWhileRunsAreMerged(t *testing.T) {
	x := open(t, "", "")
	post(t, x, []posting{{key: "kept"}})
	var reading sync.WaitGroup
	written := make(chan struct{})
	reading.Go(func() {
		for {
			if keys, err := keysFrom(x.readers, "kept", "kept", 9); err != nil || len(keys) != 1 {
				t.Errorf("it reads %q: %v", keys, err)
				return
			}
			select {
			case <-written:
				return
			default:
			}
		}
	})
	for i := range smallRun - 1 { // so that each is a merge
		post(t, x, []posting{{key: fmt.Sprint(i)}})
	}
	close(written)
	reading.Wait()
}
