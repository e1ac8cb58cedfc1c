package kafka

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// positionHeader carries the offset that a replayed event first had.
const positionHeader = "bidscreen-position"

// lostError says that offsets were out of range.
type lostError struct{ error }

func (e lostError) Unwrap() error { return e.error }

// Reject sends a record to dead-letters.
func (o *Outbox) Reject(ctx context.Context, r Record, cause error) error {
	if o.ahead {
		return errNoOffset
	}
	const room = wire.MaxDeadLetterBytes / 4 // for key and value each, as JSON spells bytes in base64
	reason := strings.ToValidUTF8(fmt.Sprintf("%.2000s", cause), "?")
	o.bus.Log.Warn("sent to dead-letters", zap.String("topic", r.Topic), zap.Int("partition", r.Partition),
		zap.Int64("offset", r.Position), zap.String("reason", reason))
	o.bus.Monitor.Rejected(o.service, kindOf(cause))
	return o.Put(ctx, wire.DeadLetters, &wire.DeadLetter{
		Topic: r.Topic, Partition: r.Partition, Offset: r.Position, Service: o.service, At: time.Now().UTC(), Reason: reason,
		Key: r.Key[:min(len(r.Key), room)], Value: r.Value[:min(len(r.Value), room)],
		Truncated: len(r.Key) > room || len(r.Value) > room,
	})
}

func kindOf(cause error) string {
	switch {
	case errors.As(cause, new(*tender.FieldError)):
		return "bad_field"
	case errors.Is(cause, wire.ErrTooLarge):
		return "too_large"
	case errors.As(cause, new(lostError)):
		return "offsets_lost"
	case wire.IsMalformed(cause):
		return "unreadable"
	}
	return "refused"
}

// LetterFilter chooses dead letters. The zero value takes all.
type LetterFilter struct {
	Topic  string // without the prefix
	Reason string // a part of it
}

// DeadLetters calls each once for every refused event that the filter takes, however often it was refused.
func (b *Bus) DeadLetters(ctx context.Context, only LetterFilter, each func(*wire.DeadLetter) error) error {
	seen := map[string]bool{}
	return b.Replay(ctx, wire.DeadLetters, func(e *Event[wire.DeadLetter]) error {
		letter := &e.Value
		key := wire.DeadLetters.Key(letter)
		if seen[key] || only.Topic != "" && only.Topic != letter.Topic || !strings.Contains(letter.Reason, only.Reason) {
			return nil
		}
		seen[key] = true
		return each(letter)
	})
}

// ResendAll resends the dead letters that the filter takes, and counts them. Each that still cannot be read goes to
// unreadable instead, with the present reason.
func (b *Bus) ResendAll(ctx context.Context, only LetterFilter, unreadable func(*wire.DeadLetter) error) (resent int, err error) {
	err = b.DeadLetters(ctx, only, func(letter *wire.DeadLetter) error {
		err := b.resend(ctx, letter)
		if wire.IsMalformed(err) {
			letter.Reason = err.Error()
			return unreadable(letter)
		}
		if err == nil {
			resent++
		}
		return err
	})
	return resent, err
}

// resend writes a dead letter's event to its partition again. It keeps its first position, so it never
// outranks a revision that came after it, and sending it twice is a duplicate. An event that still cannot
// be read is not sent: the error is then malformed, and says why.
func (b *Bus) resend(ctx context.Context, letter *wire.DeadLetter) error {
	topic, known := wire.TopicNamed(letter.Topic)
	if !known || letter.Truncated {
		return &wire.MalformedError{Err: errors.New("the letter does not hold a whole event of a known topic")}
	}
	if strings.HasPrefix(letter.Reason, tender.ErrConflict.Error()) { // it was read, and is stored already
		return &wire.MalformedError{Err: errors.New(letter.Reason)}
	}
	if _, err := topic.AppendAsJSON(ctx, b.Codec, nil, letter.Value); err != nil {
		return err
	}
	if _, err := b.writable(ctx, topic.Layout()); err != nil {
		return err
	}
	_, err := b.produce(ctx, topic.Layout(), letter.Partition, []message{{
		key: letter.Key, value: letter.Value, at: letter.At,
		headers: []kafkago.Header{{Key: positionHeader, Value: strconv.AppendInt(nil, letter.Offset, 10)}},
	}})
	return err
}

// position is a record's offset, or the earlier one that its header gives.
func position(r *kafkago.Record) int64 {
	for _, header := range r.Headers {
		if header.Key == positionHeader {
			if first, err := strconv.ParseInt(string(header.Value), 10, 64); err == nil && first >= 0 {
				return min(first, r.Offset)
			}
		}
	}
	return r.Offset
}
