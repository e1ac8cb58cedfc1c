package markets

import (
	"context"

	"github.com/cespare/xxhash/v2"
	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// output is the flags or the profiles topic, and what stands on it.
type output[T any] struct {
	topic       *wire.Topic[T]
	edition     func(*T) *tender.Edition
	takeFigures func(*figures, *T)

	stands map[uint64]fingerprint // by the hash of a record key
	cursor kafka.Cursor           // stands holds at least all before it

	encoded []byte
	figures figures
	copied  T
}

func newOutput[T any](bus *kafka.Bus, topic *wire.Topic[T], edition func(*T) *tender.Edition, take func(*figures, *T)) output[T] {
	return output[T]{
		topic: topic, edition: edition, takeFigures: take,
		stands: map[uint64]fingerprint{}, cursor: kafka.Cursor{Bus: bus, Topic: topic.Spec},
	}
}

func (o *output[T]) hashKey(event *T) uint64 { return xxhash.Sum64String(o.topic.Key(event)) }

// note records an event that is on the topic, and reports whether it outranks all others of its key.
func (o *output[T]) note(event *T) bool {
	key := o.hashKey(event)
	if o.edition(event).Compare(o.stands[key].Edition) <= 0 {
		return false
	}
	o.stands[key] = o.fingerprint(event, o.stands[key])
	return true
}

// draft is an event that may be published.
type draft[T any] struct {
	event       *T
	key         uint64
	fingerprint fingerprint
	change      change
}

// draft compares an event, which may be nil, with what was last published, so that drift cannot add up unseen.
func (o *output[T]) draft(event *T) draft[T] {
	if event == nil {
		return draft[T]{}
	}
	d := draft[T]{event: event, key: o.hashKey(event)}
	stands := o.stands[d.key]
	d.fingerprint = o.fingerprint(event, stands)
	if stands.Edition.Of.Compare(d.fingerprint.Edition.Of) <= 0 { // or a later score has been answered meanwhile
		d.change = d.fingerprint.compare(&stands)
	}
	return d
}

func (o *output[T]) put(ctx context.Context, out *kafka.Outbox, sequence *sequence, d draft[T]) error {
	if d.change == unchanged {
		return nil
	}
	d.fingerprint.Edition.Sequence = sequence.next()
	*o.edition(d.event) = d.fingerprint.Edition
	o.stands[d.key] = d.fingerprint
	err := out.Put(ctx, o.topic, d.event)
	if wire.IsMalformed(err) { // it comes of no one score, so there is none to send to dead-letters
		o.cursor.Bus.Log.Error("cannot publish", zap.String("topic", o.topic.Name), zap.String("key", o.topic.Key(d.event)), zap.Error(err))
		return nil
	}
	return err
}
