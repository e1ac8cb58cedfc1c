package wire

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

// Framing is a way to write an event.
type Framing string

// Avro is the single-object encoding, and the default. Confluent needs a schema registry.
const (
	Avro      Framing = "avro"
	JSON      Framing = "json"
	Confluent Framing = "confluent"
)

// Codec holds the choices of one deployment. The zero value writes Avro, and reads Avro and JSON. It is
// safe for concurrent use.
type Codec struct {
	Prefix   string     // of topic names, and so of the registry's subjects
	Output   Framing    // for outward topics
	Registry *sr.Client // may be nil

	byFingerprint, byID, ownIDs sync.Map
}

// MalformedError means that an event will never be usable, whereas any other error may pass.
type MalformedError struct{ Err error }

func (e *MalformedError) Error() string { return e.Err.Error() }
func (e *MalformedError) Unwrap() error { return e.Err }

func malformed(format string, args ...any) error { return &MalformedError{fmt.Errorf(format, args...)} }

// ErrTooLarge is why an event past its topic's limit is malformed.
var ErrTooLarge = errors.New("the event is too large")

// IsMalformed reports whether err is the fault of the event.
func IsMalformed(err error) bool { return errors.As(err, new(*MalformedError)) }

const (
	singleObjectMagic  = "\xc3\x01"
	singleObjectHeader = 10
	confluentHeader    = 5
)

// Encode appends the record value of an event. One that is too large for the topic is malformed.
func (t *Topic[T]) Encode(ctx context.Context, c *Codec, buf []byte, event *T) ([]byte, error) {
	start := len(buf)
	var err error
	if t.Outward && c.Output == JSON {
		buf = t.AppendJSON(buf, event)
	} else {
		if buf, err = t.appendHeader(ctx, c, buf); err != nil {
			return nil, err
		}
		buf = t.AppendAvro(buf, event)
	}
	if size := len(buf) - start; size > t.MaxBytes() {
		return nil, malformed("%w: on %s it takes %d bytes; the limit is %d", ErrTooLarge, t.Name, size, t.MaxBytes())
	}
	return buf, nil
}

func (t *Topic[T]) appendHeader(ctx context.Context, c *Codec, buf []byte) ([]byte, error) {
	if t.Outward && c.Output == Confluent {
		id, err := c.schemaID(ctx, t.Name, t.bound())
		return binary.BigEndian.AppendUint32(append(buf, 0), uint32(id)), err
	}
	return binary.LittleEndian.AppendUint64(append(buf, singleObjectMagic...), t.bound().writer.fingerprint), nil
}

// Decode reads a record value in any framing, and checks the event. The event may share value's bytes.
func (t *Topic[T]) Decode(ctx context.Context, c *Codec, value []byte, event *T) error {
	writer, body, err := t.unframe(ctx, c, value)
	if err != nil {
		return err
	}
	if form, own := t.bound().forms[writer.fingerprint]; own {
		*event = *new(T)
		if t.bound().shape.readAvro(address(event), body, form.version) {
			return t.checked(event)
		}
	}
	datum, err := writer.event(body)
	if err != nil {
		return err
	}
	return t.take(datum, event)
}

// DecodeJSON reads one event in plain JSON just as Decode does, but gives it the market if it names none.
func (t *Topic[T]) DecodeJSON(value []byte, market string, event *T) error {
	if err := t.fits(value); err != nil {
		return err
	}
	object, err := jsonDatum(value)
	if err != nil {
		return err
	}
	if own, isText := object["market"].(string); object["market"] == nil || isText && spelling.Tidy(own) == "" {
		object["market"] = market
	}
	return t.take(object, event)
}

func (t *Topic[T]) fits(value []byte) error {
	if len(value) > t.MaxBytes() {
		return malformed("%w: it has %d bytes; the limit is %d", ErrTooLarge, len(value), t.MaxBytes())
	}
	return nil
}

func (t *Topic[T]) take(datum any, event *T) error {
	*event = *new(T)
	if err := t.bound().shape.fillRecord(reflect.ValueOf(event).Elem(), datum); err != nil {
		return &MalformedError{err}
	}
	return t.checked(event)
}

func (t *Topic[T]) checked(event *T) error {
	if t.check == nil {
		return nil
	}
	if err := t.check(event); err != nil {
		return &MalformedError{err}
	}
	return nil
}

// unframe returns the schema that a record's value was written with, and what follows its header.
func (t *Topic[T]) unframe(ctx context.Context, c *Codec, value []byte) (writer *writerSchema, body []byte, err error) {
	if err := t.fits(value); err != nil {
		return nil, nil, err
	}
	switch {
	case len(value) == 0:
		return nil, nil, malformed("the event is empty")
	case len(value) >= singleObjectHeader && string(value[:2]) == singleObjectMagic:
		print := binary.LittleEndian.Uint64(value[2:])
		writer = t.bound().forms[print].writerSchema
		if writer == nil {
			writer, err = c.writerByFingerprint(ctx, t.Name, print)
		}
		return writer, value[singleObjectHeader:], err
	case len(value) >= confluentHeader && value[0] == 0:
		writer, err = c.writerByID(ctx, int(binary.BigEndian.Uint32(value[1:])))
		return writer, value[confluentHeader:], err
	}
	return plainJSON, value, nil
}

// AppendAvro appends an event in Avro's binary encoding, with no header and no limit on its size. It is the cheapest
// form to compare events by.
func (t *Topic[T]) AppendAvro(buf []byte, event *T) []byte {
	return t.bound().shape.appendAvro(buf, address(event))
}

// AppendJSON appends an event as plain JSON, with its fields in the schema's order.
func (t *Topic[T]) AppendJSON(buf []byte, event *T) []byte {
	return t.bound().shape.appendJSON(buf, address(event))
}

// AppendAsJSON decodes a record's value and appends the event as plain JSON.
func (t *Topic[T]) AppendAsJSON(ctx context.Context, c *Codec, buf, value []byte) ([]byte, error) {
	var event T
	if err := t.Decode(ctx, c, value, &event); err != nil {
		return buf, err
	}
	return t.AppendJSON(buf, &event), nil
}
