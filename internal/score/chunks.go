package score

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Tenders is the latest revision of each tender in some input, such as an *read.Bids.
type Tenders interface {
	Len() int
	Key(i int) tender.Key
	// Opening fills in a normalized opening, reusing its bids' room, and returns its position in the input.
	Opening(i int, into *tender.Opening) (position int64)
	// Outline is like Opening, but may leave out the bidders and the free text.
	Outline(i int, into *tender.Opening) (position int64)
}

// outlines stand in for small tenders where only their predictors matter.
type outlines struct{ Tenders }

func (o outlines) Opening(i int, into *tender.Opening) int64 {
	if position := o.Outline(i, into); len(into.Bids) <= keepAbove {
		return position
	}
	return o.Tenders.Opening(i, into) // its record is kept, with the notes on its bidders
}

// Openings is Tenders held in a slice. Each must be normalized.
type Openings []tender.Opening

// Len counts the tenders.
func (o Openings) Len() int { return len(o) }

// Key identifies a tender.
func (o Openings) Key(i int) tender.Key { return o[i].Key }

// Opening copies a tender.
func (o Openings) Opening(i int, into *tender.Opening) int64 {
	room := into.Bids[:0]
	*into = o[i]
	into.Bids = append(room, o[i].Bids...)
	return 0
}

// Outline copies a tender too.
func (o Openings) Outline(i int, into *tender.Opening) int64 { return o.Opening(i, into) }

const (
	chunkTenders = 256
	// A chunk ends early at about this many subgroups, so that large tenders spread over the cores.
	chunkSubgroups = 1 << 20
)

// chunk is a run of tenders on its way through the workers. Chunks are reused.
type chunk struct {
	first     int
	openings  []tender.Opening
	positions []int64
	records   []*tender.Features
	scores    []tender.Score
	output    []byte
	done      chan struct{}
}

func (c *chunk) fill(from Tenders, first int) {
	c.first = first
	c.openings = c.openings[:0]
	c.positions = c.positions[:0]
	c.output = c.output[:0]
	for cost := 0; len(c.openings) < chunkTenders && cost < chunkSubgroups && first+len(c.openings) < from.Len(); {
		i := len(c.openings)
		c.openings = slices.Grow(c.openings, 1)[:i+1]
		if i == len(c.records) {
			c.records = append(c.records, new(tender.Features))
		}
		c.positions = append(c.positions, from.Opening(first+i, &c.openings[i]))
		n := min(len(c.openings[i].Bids), screens.MaxExactBids)
		cost += n * n * n / 24 * n
	}
}

// eachChunk calls work for chunks of the tenders on all cores, and then consume for each in order.
func eachChunk(ctx context.Context, from Tenders, work func(*Extractor, *chunk), consume func(*chunk) error) error {
	workers := runtime.GOMAXPROCS(0)
	room := 2*workers + 1
	free := make(chan *chunk, room)
	todo := make(chan *chunk, room)
	ordered := make(chan *chunk, room)
	for range room {
		free <- &chunk{done: make(chan struct{}, 1)}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(todo)
		defer close(ordered)
		for next := 0; next < from.Len(); {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case c := <-free:
				c.fill(from, next)
				next += len(c.openings)
				todo <- c
				ordered <- c
			}
		}
		return nil
	})
	for range workers {
		group.Go(func() error {
			var extractor Extractor
			for c := range todo {
				if ctx.Err() == nil {
					work(&extractor, c)
				}
				c.done <- struct{}{}
			}
			return nil
		})
	}
	group.Go(func() error {
		for c := range ordered {
			<-c.done
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := consume(c); err != nil {
				return err
			}
			free <- c
		}
		return nil
	})
	return group.Wait()
}
