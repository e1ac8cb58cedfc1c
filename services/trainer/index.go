package trainer

import (
	"cmp"
	"context"
	"slices"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// mostGap is how many records of other markets a span may pass over at once. About as many come with every fetch.
const mostGap = 1024

// index knows where each market's events lie on a topic, so that one market can be read without all the others. It
// keeps nothing for each event.
type index[T any] struct {
	topic    *wire.Topic[T]
	cursor   kafka.Cursor
	marketOf func(*T) string
	// trustKeys saves decoding a record whose key begins with the name of a known market.
	trustKeys bool
	markets   map[string]*extent
}

// extent is where one market's events lie.
type extent struct {
	market  string
	spans   [][]span // by partition
	records int
	// withdrawn is when a withdrawal last wrote one, in Unix milliseconds.
	withdrawn int64
	// oddKeys is true where some record's key does not name the market.
	oddKeys bool
}

// span is the offsets from one up to, but not including, another.
type span struct{ from, to int64 }

func newIndex[T any](bus *kafka.Bus, topic *wire.Topic[T], marketOf func(*T) string) *index[T] {
	return &index[T]{
		topic: topic, cursor: kafka.Cursor{Bus: bus, Topic: topic.Spec}, marketOf: marketOf, markets: map[string]*extent{},
		// The services key features and scores themselves. An opening under another market's key only goes unchecked.
		trustKeys: slices.Contains([]wire.Spec{wire.Features.Spec, wire.Scores.Spec, wire.Openings.Spec}, topic.Spec),
	}
}

// marketInKey returns the market that a key begins with.
func (x *index[T]) marketInKey(key []byte) []byte {
	if x.topic.Spec == wire.Scores.Spec {
		return key
	}
	return tender.IDInKey(key, 0)
}

// catchUp notes the records that have arrived, and tells arrived the market of each.
func (x *index[T]) catchUp(ctx context.Context, arrived func(market string)) error {
	decode := x.cursor.Bus.Decoded(ctx, x.topic, func(e *kafka.Event[T]) error {
		extent := x.extent(x.marketOf(&e.Value))
		extent.oddKeys = extent.oddKeys || string(x.marketInKey(e.Record.Key)) != extent.market
		extent.add(e.Record)
		arrived(extent.market)
		return nil
	})
	return x.cursor.CatchUp(ctx, func(r kafka.Record) error {
		extent := x.markets[string(x.marketInKey(r.Key))]
		if !x.trustKeys || extent == nil {
			return decode(r)
		}
		extent.add(r)
		arrived(extent.market)
		return nil
	})
}

func (x *index[T]) extent(market string) *extent {
	if x.markets[market] == nil {
		x.markets[market] = &extent{market: market}
	}
	return x.markets[market]
}

func (e *extent) add(r kafka.Record) {
	e.records++
	if r.Stamp.Generation > 0 {
		e.withdrawn = max(e.withdrawn, r.Time.UnixMilli())
	}
	for len(e.spans) <= r.Partition {
		e.spans = append(e.spans, nil)
	}
	e.spans[r.Partition] = extend(e.spans[r.Partition], span{r.Offset, r.Offset + 1})
}

// extend adds a span that begins no earlier than any before it.
func extend(spans []span, next span) []span {
	if last := len(spans) - 1; last >= 0 && next.from <= spans[last].to+mostGap {
		spans[last].to = max(spans[last].to, next.to)
		return spans
	}
	return append(spans, next)
}

// records counts a market's records, repeated ones too.
func (x *index[T]) records(market string) int {
	if x.markets[market] == nil {
		return 0
	}
	return x.markets[market].records
}

// withdrawn is 0 for a market that no withdrawal has changed.
func (x *index[T]) withdrawn(market string) int64 {
	if x.markets[market] == nil {
		return 0
	}
	return x.markets[market].withdrawn
}

// end is how far the topic has been noted.
func (x *index[T]) end() kafka.Offsets { return slices.Clone(x.cursor.Next) }

// offsetIn is 0 for a partition that some offsets, which may be nil, do not reach.
func offsetIn(offsets kafka.Offsets, partition int) int64 {
	if partition >= len(offsets) {
		return 0
	}
	return offsets[partition]
}

// read calls each for the noted events of some markets, each from its own offsets on.
func (x *index[T]) read(ctx context.Context, from map[string]kafka.Offsets, each func(market string, e *kafka.Event[T]) error) error {
	wanted := func(market string, r kafka.Record) bool {
		start, ok := from[market]
		return ok && r.Offset >= offsetIn(start, r.Partition)
	}
	decode := x.cursor.Bus.Decoded(ctx, x.topic, func(e *kafka.Event[T]) error {
		if market := x.marketOf(&e.Value); wanted(market, e.Record) {
			return each(market, e)
		}
		return nil
	})
	oddKeys := false
	for market := range from {
		oddKeys = oddKeys || x.markets[market] != nil && x.markets[market].oddKeys
	}
	sift := func(r kafka.Record) error {
		if !oddKeys && !wanted(string(x.marketInKey(r.Key)), r) {
			return nil
		}
		return decode(r)
	}
	for partition := range x.cursor.Next {
		for _, s := range x.spans(partition, from) {
			if _, err := x.cursor.Bus.Scan(ctx, x.topic.Spec, partition, s.from, s.to, sift); err != nil {
				return err
			}
		}
	}
	return nil
}

// spans joins those of some markets in one partition.
func (x *index[T]) spans(partition int, from map[string]kafka.Offsets) (joined []span) {
	var all []span
	for market, offsets := range from {
		extent := x.markets[market]
		if extent == nil || partition >= len(extent.spans) {
			continue
		}
		start := offsetIn(offsets, partition)
		for _, s := range extent.spans[partition] {
			if s.to > start {
				all = append(all, span{max(s.from, start), s.to})
			}
		}
	}
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	for _, s := range all {
		joined = extend(joined, s)
	}
	return joined
}
