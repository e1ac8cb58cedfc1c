package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	summaryKind = "summary"
	// A summary is due once the replaced baselines come to leastReplacedBytes, which is read in a moment, and to
	// replacedFactor times what still holds, so that summaries add little to what is stored.
	leastReplacedBytes = 1 << 20
	replacedFactor     = 4
	// eventOverhead is about what an event takes besides a baseline's data or a model's card.
	eventOverhead = 200
	// firstSearch is how many of the last events are searched for a summary before earlier ones are.
	firstSearch = 512
)

// summary is the file that stands for the events before Next. It holds nothing that they do not.
type summary struct {
	Next   int64      `json:"next"`
	Events []numbered `json:"events"`
}

// numbered is an event with its activation number.
type numbered struct {
	Number int64           `json:"number"`
	Event  wire.ModelEvent `json:"event"`
}

func (e numbered) bytes() int {
	switch {
	case e.Event.Baseline != nil:
		return eventOverhead + len(e.Event.Baseline.Data)
	case e.Event.Manifest != nil:
		return eventOverhead + len(e.Event.Manifest.Card)
	}
	return eventOverhead
}

// inForce holds the events that a view depends on: all but the baselines that later ones have replaced.
type inForce struct {
	baselines map[string]numbered // by market
	others    []numbered
	bytes     int
	// replacedBytes is the size of the baselines that were replaced since the last summary.
	replacedBytes int
}

func (f *inForce) add(e numbered) {
	f.bytes += e.bytes()
	if e.Event.Baseline == nil {
		f.others = append(f.others, e)
		return
	}
	if before, ok := f.baselines[e.Event.Market]; ok {
		f.bytes -= before.bytes()
		f.replacedBytes += before.bytes()
	}
	if f.baselines == nil {
		f.baselines = map[string]numbered{}
	}
	f.baselines[e.Event.Market] = e
}

func isSummary(e *wire.ModelEvent) bool { return e.Manifest != nil && e.Manifest.Kind == summaryKind }

func (r *Registry) summarizeIfDue(ctx context.Context) error {
	s, due := r.dueSummary()
	if !due {
		return nil
	}
	file, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return r.store(ctx, AllMarkets, File{Kind: summaryKind, Name: fmt.Sprint(summaryKind, "-", s.Next), Bytes: file}, time.Now().UTC())
}

func (r *Registry) dueSummary() (s summary, due bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	f := &r.inForce
	if f.replacedBytes < max(leastReplacedBytes, replacedFactor*f.bytes) {
		return s, false
	}
	return summary{r.cursor.Next[0], slices.AppendSeq(slices.Clone(f.others), maps.Values(f.baselines))}, true
}

// startFromSummary fills an empty view from the last summary before end. Where there is none, or it is damaged, the
// view stays empty, and so the whole topic is read. The caller holds the lock.
func (r *Registry) startFromSummary(ctx context.Context, end int64) error {
	manifest, err := r.lastSummary(ctx, end)
	if manifest == nil || err != nil {
		return err
	}
	file, err := r.fetch(ctx, manifest)
	if err != nil && !errors.Is(err, ErrDamaged) {
		return err
	}
	var s summary
	if err == nil {
		err = json.Unmarshal(file, &s)
	}
	if err != nil {
		r.bus.Log.Warn("cannot use the summary of the models topic; reading all of the topic", zap.Error(err))
		return nil
	}
	for _, e := range s.Events {
		r.take(e)
	}
	r.cursor.Next = kafka.Offsets{s.Next}
	return nil
}

// lastSummary searches backwards, in stretches that double.
func (r *Registry) lastSummary(ctx context.Context, end int64) (found *wire.Manifest, err error) {
	decode := r.bus.Decoded(ctx, wire.Models, func(e *kafka.Event[wire.ModelEvent]) error {
		if isSummary(&e.Value) {
			found = e.Value.Manifest
		}
		return nil
	})
	examine := func(record kafka.Record) error {
		if string(record.Key) != AllMarkets {
			return nil
		}
		return decode(record)
	}
	for length := int64(firstSearch); found == nil && end > 0; length *= 2 {
		from := max(end-length, 0)
		if _, err := r.bus.Scan(ctx, wire.Models.Spec, 0, from, end, examine); err != nil {
			return nil, err
		}
		end = from
	}
	return found, nil
}
