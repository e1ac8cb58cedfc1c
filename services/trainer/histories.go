package trainer

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	// batchEvents is how many events of small markets are read together, and held beside the largest market.
	batchEvents = 50_000
	// keepHistory is how long a history that nothing needs stays in memory.
	keepHistory = 15 * time.Minute
)

// withHistories calls work for the histories of some markets, a batch at a time, so that the memory needed follows the
// largest market and not their sum. Histories are as of the last catchUp.
func (t *trainer) withHistories(ctx context.Context, markets []*marketProgress, work func([]*history) error) error {
	for len(markets) > 0 {
		count, size := 1, t.size(markets[0])
		for count < len(markets) && size+t.size(markets[count]) <= batchEvents {
			size += t.size(markets[count])
			count++
		}
		batch := t.hold(markets[:count])
		if err := t.readOn(ctx, batch); err != nil {
			return err
		}
		if err := work(batch); err != nil {
			return err
		}
		markets = markets[count:]
	}
	return nil
}

// size is about how many tenders, awards and companies a market has.
func (t *trainer) size(m *marketProgress) int {
	return t.topics.features.records(m.name) + t.topics.awards.records(m.name) + t.topics.companies.records(m.name)
}

// hold returns the histories of some markets, and lets go of others, the least recently used first, to make room.
func (t *trainer) hold(markets []*marketProgress) (batch []*history) {
	now := time.Now()
	room := t.largest + batchEvents
	others := maps.Clone(t.histories)
	for _, m := range markets {
		h := t.histories[m.name]
		if h == nil {
			h = newHistory(m)
			t.histories[m.name] = h
			room -= t.topics.features.records(m.name)
		}
		room -= len(h.tenders)
		h.used = now
		delete(others, m.name)
		batch = append(batch, h)
	}
	for _, h := range slices.SortedFunc(maps.Values(others), func(a, b *history) int { return b.used.Compare(a.used) }) {
		room -= len(h.tenders)
		if room < 0 {
			delete(t.histories, h.name)
		}
	}
	return batch
}

func (t *trainer) forgetUnused(now time.Time) {
	maps.DeleteFunc(t.histories, func(_ string, h *history) bool { return now.Sub(h.used) > keepHistory })
}

// readOn reads the events that some histories lack.
func (t *trainer) readOn(ctx context.Context, batch []*history) error {
	verdicts := from(batch, func(h *history) kafka.Offsets { return h.read.verdicts })
	if err := t.topics.verdicts.read(ctx, verdicts, func(market string, e *kafka.Event[tender.Verdict]) error {
		t.histories[market].addVerdict(e)
		return nil
	}); err != nil {
		return err
	}
	features := from(batch, func(h *history) kafka.Offsets { return h.read.features })
	if err := t.topics.features.read(ctx, features, func(market string, e *kafka.Event[tender.Features]) error {
		return t.passOverMalformed(t.histories[market].addFeatures(ctx, &t.packer, e), e.Value.Key)
	}); err != nil {
		return err
	}
	scores := from(batch, func(h *history) kafka.Offsets { return h.read.scores })
	if err := t.topics.scores.read(ctx, scores, func(market string, e *kafka.Event[tender.Score]) error {
		t.histories[market].addScore(&e.Value)
		return nil
	}); err != nil {
		return err
	}
	end := t.topics.position()
	for _, h := range batch {
		h.read = end
		h.unseen = changes{}
		h.relabelled = h.countRelabelled()
		t.largest = max(t.largest, len(h.tenders))
	}
	return t.checkFeatures(ctx, batch)
}

// from says where each market of a batch is to be read from.
func from(batch []*history, start func(*history) kafka.Offsets) map[string]kafka.Offsets {
	offsets := make(map[string]kafka.Offsets, len(batch))
	for _, h := range batch {
		offsets[h.name] = start(h)
	}
	return offsets
}

func theStart(*history) kafka.Offsets { return nil }
