package kafka

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Tail writes a topic from its start as JSON Lines, and with follow goes on until ctx ends. A record that cannot be
// read goes to malformed.
func (b *Bus) Tail(ctx context.Context, topic wire.AnyTopic, follow bool, to io.Writer, malformed func(Record, error)) error {
	w := bufio.NewWriterSize(to, 1<<16)
	write := func(r Record) error {
		line, err := topic.AppendAsJSON(ctx, b.Codec, w.AvailableBuffer(), r.Value)
		if wire.IsMalformed(err) {
			malformed(r, err)
			return nil
		} else if err != nil {
			return err
		}
		_, err = w.Write(append(line, '\n'))
		return err
	}
	cursor := Cursor{Bus: b, Topic: topic.Layout()}
	err := cursor.CatchUp(ctx, write)
	err = errors.Join(err, w.Flush()) // what came before a failure is still written
	if err != nil || !follow {
		return err
	}
	return UnlessStopped(ctx, cursor.Follow(ctx, func(records []Record) error {
		for _, r := range records {
			if err := write(r); err != nil {
				return err
			}
		}
		return w.Flush()
	}))
}
