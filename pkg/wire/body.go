package wire

import "reflect"

// AppendAvro appends an event in Avro's binary encoding, with no header and no limit on its size. It is the cheapest
// form to compare events by.
func (t *Topic[T]) AppendAvro(buf []byte, event *T) []byte {
	return t.bound().shape.appendAvro(buf, reflect.ValueOf(event).Elem())
}
