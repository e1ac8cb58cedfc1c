package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"
)

// count runs pieces numbered from 0 through two takes, of which each may fail at a piece.
func count(ctx context.Context, pieces int, failAt [2]int) (taken [2][]int, err error) {
	begun := 0
	next := func(piece *int) bool {
		*piece = begun
		begun++
		return *piece < pieces
	}
	dawdle := func(piece *int) {
		for range *piece * 7 % 5 {
			runtime.Gosched()
		}
	}
	take := func(step int) func(*int) error {
		return func(piece *int) error {
			if *piece == failAt[step] {
				return fmt.Errorf("piece %d", *piece)
			}
			dawdle(piece)
			taken[step] = append(taken[step], *piece)
			return nil
		}
	}
	err = InOrder(ctx, next, dawdle, take(0), take(1))
	return taken, err
}

func upTo(end int) (numbers []int) {
	for i := range end {
		numbers = append(numbers, i)
	}
	return numbers
}

func TestPiecesAreTakenInOrderUpToTheEarliestError(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2, 8} {
		runtime.GOMAXPROCS(cores)
		for _, pieces := range []int{0, 1, 300} {
			taken, err := count(t.Context(), pieces, [2]int{-1, -1})
			if err != nil || !slices.Equal(taken[0], upTo(pieces)) || !slices.Equal(taken[1], upTo(pieces)) {
				t.Errorf("%d cores took %v of %d pieces, with the error %v", cores, taken, pieces, err)
			}
		}
		taken, err := count(t.Context(), 300, [2]int{41, 40})
		if fmt.Sprint(err) != "piece 40" || !slices.Equal(taken[1], upTo(40)) {
			t.Errorf("%d cores took %v, with the error %v", cores, taken[1], err)
		}
	}
}

func TestACancelledJobStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	const items, cancelAt = 1000, 30
	done := 0
	err := Spans(ctx, items, 1, func(_, to int, end *int) { *end = to }, func(end *int) error {
		done = *end
		if done == cancelAt {
			cancel()
		}
		return nil
	})
	if !errors.Is(err, context.Canceled) || done < cancelAt || done > cancelAt+2*runtime.GOMAXPROCS(0) {
		t.Errorf("%d of %d items were done, with the error %v", done, items, err)
	}
}
