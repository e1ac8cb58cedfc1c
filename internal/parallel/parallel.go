// Package parallel spreads a job over the cores in pieces, and takes up their results in order, so that the outcome
// depends on neither the number of cores nor the size of the pieces.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// InOrder does a job in pieces. Next sets up the following piece, or reports false where there is none, and is called for
// one piece at a time. Work runs on all cores. Each of takes, of which there must be one, is then given the pieces one
// at a time and in order, though two of them may run together. The error is that of the earliest piece that has one.
//
// A piece stays with one goroutine, and so mostly in one core's cache. It is reused, and is zero at first.
func InOrder[P any](ctx context.Context, next func(*P) bool, work func(*P), takes ...func(*P) error) error {
	// The spare workers keep the cores busy while others wait for their turn.
	j := &job[P]{next: next, work: work, takes: takes, unstarted: 2 * (runtime.GOMAXPROCS(0) - 1)}
	j.turns = make(chan error, len(takes))
	for range takes {
		j.turns <- nil
	}
	j.run(ctx)
	j.workers.Wait()
	var err error
	for range takes {
		err = <-j.turns
	}
	return err
}

type job[P any] struct {
	next  func(*P) bool
	work  func(*P)
	takes []func(*P) error

	workers sync.WaitGroup
	ended   atomic.Bool

	mutex     sync.Mutex // guards next, and what follows
	unstarted int
	turns     chan error // on which the latest piece gives the outcome so far, after each of takes
}

func (j *job[P]) run(ctx context.Context) {
	var piece P
	for {
		before, after := j.begin(ctx, &piece)
		if after == nil {
			return
		}
		err := ctx.Err()
		if err == nil {
			j.work(&piece)
		}
		for _, take := range j.takes {
			err = cmp.Or(<-before, err)
			if err == nil {
				err = take(&piece)
			}
			if err != nil {
				j.ended.Store(true)
			}
			after <- err
		}
	}
}

// begin sets up a piece, and returns where its turns come from and where it passes them on. Both are nil at the end.
func (j *job[P]) begin(ctx context.Context, piece *P) (before, after chan error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.ended.Load() || !j.next(piece) {
		j.ended.Store(true)
		return nil, nil
	}
	if j.unstarted > 0 {
		j.unstarted--
		j.workers.Go(func() { j.run(ctx) })
	}
	before = j.turns
	j.turns = make(chan error, len(j.takes))
	return before, j.turns
}

// Spans is InOrder for a job of so many items, in spans of a size. Work is given the span's start and its end, and room
// for what take needs.
func Spans[R any](ctx context.Context, items, size int, work func(from, to int, result *R), take func(*R) error) error {
	type span struct {
		from, to int
		result   R
	}
	done := 0
	next := func(s *span) bool {
		s.from = done
		s.to = min(done+size, items)
		done = s.to
		return s.from < s.to
	}
	return InOrder(ctx, next, func(s *span) { work(s.from, s.to, &s.result) }, func(s *span) error { return take(&s.result) })
}
