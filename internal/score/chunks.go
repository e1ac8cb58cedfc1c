package score

import (
	"context"
	"slices"

	"github.com/bidscreen/bidscreen/internal/parallel"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Tenders is the latest revision of each tender in some input, such as a *read.Bids. It must be safe for concurrent use.
type Tenders interface {
	Len() int
	Key(i int) tender.Key
	// Size is at least the number of a tender's bids.
	Size(i int) int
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

// Size counts a tender's bids.
func (o Openings) Size(i int) int { return len(o[i].Bids) }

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
	chunkTenders = batchSize
	// A chunk ends early at about this many subgroups, so that large tenders spread over the cores.
	chunkSubgroups = 1 << 20
)

// chunk is a run of tenders on its way through a worker. Chunks are reused.
type chunk struct {
	first, end int
	openings   []tender.Opening
	positions  []int64
	extractor  Extractor
	records    []*tender.Features
	entries    []baselineEntry
	scores     []tender.Score
	output     []byte
}

// claim makes it the chunk that starts at a tender, and reports whether there is one.
func (c *chunk) claim(from Tenders, first int) bool {
	c.first, c.end = first, first
	for cost, limit := 0, min(first+chunkTenders, from.Len()); c.end < limit && cost < chunkSubgroups; c.end++ {
		n := min(from.Size(c.end), screens.MaxExactBids)
		cost += n * n * n / 24 * n
	}
	return c.end > c.first
}

func (c *chunk) fill(from Tenders) {
	count := c.end - c.first
	c.openings = slices.Grow(c.openings[:0], count)[:count]
	c.positions = c.positions[:0]
	for i := range c.openings {
		c.positions = append(c.positions, from.Opening(c.first+i, &c.openings[i]))
	}
	for len(c.records) < count {
		c.records = append(c.records, new(tender.Features))
	}
}

// eachChunk fills chunks of the tenders and calls work for them on all cores, and then consume for each in order.
func eachChunk(ctx context.Context, from Tenders, work func(*chunk), consume func(*chunk) error) error {
	claimed := 0
	next := func(c *chunk) bool {
		more := c.claim(from, claimed)
		claimed = c.end
		return more
	}
	return parallel.InOrder(ctx, next, func(c *chunk) {
		c.fill(from)
		work(c)
	}, consume)
}
