package transfer

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// ImportsTopic says, in JSON, how far an import has come. The store belongs to the export that its first record names.
var ImportsTopic = wire.Spec{Name: "imports", Ordered: true}

// mark is a record of ImportsTopic.
type mark struct {
	Export   string `json:"export"`  // its checksum
	Entries  int    `json:"entries"` // how many Kafka has acknowledged
	Finished bool   `json:"finished"`
}

func (m mark) write(ctx context.Context, bus *kafka.Bus) error {
	value, err := json.Marshal(m)
	if err != nil {
		return err
	}
	out := bus.NewOutbox("import")
	if err := out.PutBytes(ctx, ImportsTopic, []byte(m.Export), value); err != nil {
		return err
	}
	return out.Flush(ctx)
}

// Watch follows a store's import. It is not for concurrent use.
type Watch struct {
	cursor  kafka.Cursor
	reached mark
}

// NewWatch returns a Watch that has read nothing yet.
func NewWatch(bus *kafka.Bus) *Watch {
	return &Watch{cursor: kafka.Cursor{Bus: bus, Topic: ImportsTopic}}
}

// Unfinished reports whether an import has begun and not ended, so that the store holds only part of a record.
func (w *Watch) Unfinished(ctx context.Context) (bool, error) {
	err := w.catchUp(ctx)
	return w.reached.Export != "" && !w.reached.Finished, err
}

func (w *Watch) catchUp(ctx context.Context) error {
	if w.reached.Finished {
		return nil
	}
	return w.cursor.CatchUp(ctx, func(r kafka.Record) error {
		var m mark
		usable := json.Unmarshal(r.Value, &m) == nil && !w.reached.Finished
		if usable && (w.reached.Export == "" || m.Export == w.reached.Export) {
			w.reached = m
		}
		return nil
	})
}

// claim makes a store that of an export, and returns how many of its entries the store has already.
func claim(ctx context.Context, bus *kafka.Bus, checksum string) (done int, err error) {
	topics := []wire.Spec{ImportsTopic, kafka.JournalTopic}
	for _, topic := range wire.Topics() {
		topics = append(topics, topic.Layout())
	}
	if err := bus.Prepare(ctx, topics...); err != nil {
		return 0, err
	}
	w := NewWatch(bus)
	if err := w.catchUp(ctx); err != nil {
		return 0, err
	}
	if w.reached.Export == "" {
		if err := checkEmpty(ctx, bus); err != nil {
			return 0, err
		}
		if err := (mark{Export: checksum}).write(ctx, bus); err != nil {
			return 0, err
		}
		if err := w.catchUp(ctx); err != nil { // another import may have been first
			return 0, err
		}
	}
	switch {
	case w.reached.Export != checksum:
		return 0, &OccupiedError{"another export has been imported into it, in whole or in part"}
	case w.reached.Finished:
		return 0, &OccupiedError{"this export has been imported into it already, and whole"}
	}
	return w.reached.Entries, nil
}

// checkEmpty allows what idle services write, such as a budget.
func checkEmpty(ctx context.Context, bus *kafka.Bus) error {
	for _, topic := range append(recordTopics(), wire.Features.Spec, wire.Scores.Spec) {
		ends, err := bus.Ends(ctx, topic)
		if err != nil {
			return err
		}
		if slices.Max(ends) > 0 {
			return &OccupiedError{fmt.Sprintf("%s%s holds events", bus.Codec.Prefix, topic.Name)}
		}
	}
	models := registry.New(bus)
	if err := models.Sync(ctx); err != nil {
		return err
	}
	if len(models.Models())+len(models.History()) > 0 {
		return &OccupiedError{"models have been chosen in it"}
	}
	return nil
}
