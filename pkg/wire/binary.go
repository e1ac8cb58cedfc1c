package wire

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/pkg/screens"
)

// Our own schemas go straight between bytes and structs. A library's binding of structs cannot do that for these: it
// reads null as zero, where an unknown number is NaN and a score of zero is a result. The tests hold both directions to
// what goavro does.

// mostBlockItems is the most items in one block of an array.
const mostBlockItems = 1 << 16

// The bytes that choose a branch of ["null", T].
const nullBranch, valueBranch = 0, 2

// appendAvro writes a value in Avro's binary encoding, whose long is Go's varint.
func (s *shape) appendAvro(buf []byte, p address) []byte {
	if s.nullable {
		var known bool
		p, known = s.present(p)
		if !known {
			return append(buf, nullBranch)
		}
		buf = append(buf, valueBranch)
	}
	switch s.kind {
	case text:
		return appendSized(buf, *at[string](p))
	case spelled:
		start := len(buf)
		buf = s.appendSpelling(buf, p)
		var size [binary.MaxVarintLen64]byte
		return slices.Insert(buf, start, binary.AppendVarint(size[:0], int64(len(buf)-start))...)
	case octets:
		return appendSized(buf, *at[[]byte](p))
	case double:
		return appendDouble(buf, *at[float64](p))
	case long:
		return binary.AppendVarint(buf, s.wholeAt(p))
	case boolean:
		if *at[bool](p) {
			return append(buf, 1)
		}
		return append(buf, 0)
	case predictors:
		for _, x := range at[screens.Predictors](p) {
			buf = appendDouble(buf, x)
		}
		return buf
	case array:
		return s.appendArray(buf, p)
	}
	for i := range s.fields {
		f := &s.fields[i]
		if f.shape.kind == text && !f.shape.nullable { // most are, and the call would take longer than the work
			buf = appendSized(buf, *at[string](f.in(p)))
		} else {
			buf = f.shape.appendAvro(buf, f.of(p))
		}
	}
	return buf
}

func (s *shape) appendArray(buf []byte, p address) []byte {
	for i := range length(p) {
		if i%mostBlockItems == 0 {
			buf = binary.AppendVarint(buf, int64(min(length(p)-i, mostBlockItems)))
		}
		buf = s.item.appendAvro(buf, s.itemAt(p, i))
	}
	return append(buf, 0)
}

func appendDouble(buf []byte, x float64) []byte {
	return binary.LittleEndian.AppendUint64(buf, math.Float64bits(x))
}

func appendSized[T string | []byte](buf []byte, data T) []byte {
	if len(data) == 0 {
		return append(buf, 0)
	}
	return append(binary.AppendUvarint(buf, 2*uint64(len(data))), data...)
}

// avroReader reads what appendAvro writes, or wrote in an earlier version. At anything else it gives up, and goavro then
// reads the event or says what is wrong with it.
type avroReader struct {
	body    []byte
	done    int // the bytes of it that have been read
	version int // of the schema that the event was written with
	gaveUp  bool
}

// readAvro fills a zero value, and reports whether the body held just that.
func (s *shape) readAvro(p address, body []byte, version int) bool {
	r := avroReader{body: body, version: version}
	r.read(s, p)
	return !r.gaveUp && r.left() == 0
}

func (r *avroReader) read(s *shape, p address) {
	if s.nullable && !r.either(nullBranch, valueBranch) {
		r.expect(!s.required)
		if s.kind == double && !s.indirect {
			*at[float64](p) = unknown
		}
		return
	}
	if s.indirect {
		*at[address](p) = reflect.New(s.goType).UnsafePointer()
		p = *at[address](p)
	}
	switch s.kind {
	case text:
		r.readText(at[string](p), s.usual)
	case spelled:
		spelling := r.take(r.long())
		r.expect(utf8.Valid(spelling) && unspell(s.reflected(p), spelling) == nil)
	case octets:
		*at[[]byte](p) = r.take(r.long())
	case double:
		*at[float64](p) = r.double()
	case long:
		s.setWhole(p, r.long())
	case boolean:
		*at[bool](p) = r.either(0, 1)
	case predictors:
		unpackPredictors(at[screens.Predictors](p), r.take(8*screens.Count))
	case array:
		r.readArray(s, p)
	case record:
		r.readRecord(s, p)
	}
}

func (r *avroReader) readRecord(s *shape, p address) {
	for i := range s.fields {
		if f := &s.fields[i]; f.since > r.version {
			r.expect(f.shape.fill(s.reflected(p).FieldByIndex(f.index), f.fallback) == nil)
		} else {
			r.read(f.shape, f.in(p))
		}
	}
}

// readArray makes room for no more items than there are bytes left, so a hostile count costs little.
func (r *avroReader) readArray(s *shape, p address) {
	setEmpty(p)
	for count := r.long(); count != 0; count = r.long() {
		if !r.expect(count > 0 && count <= int64(min(r.left(), mostBlockItems))) {
			return
		}
		start, slice := length(p), s.reflected(p)
		slice.Grow(int(count))
		slice.SetLen(start + int(count))
		for i := start; i < length(p) && !r.gaveUp; i++ {
			r.read(s.item, s.itemAt(p, i))
		}
	}
}

func (r *avroReader) left() int { return len(r.body) - r.done }

// expect gives up unless ok. Nothing is then left to read, and every value is zero.
func (r *avroReader) expect(ok bool) bool {
	if !ok {
		r.gaveUp, r.done = true, len(r.body)
	}
	return ok
}

func (r *avroReader) take(n int64) []byte {
	if !r.expect(n >= 0 && n <= int64(r.left())) {
		return nil
	}
	r.done += int(n)
	return r.body[r.done-int(n) : r.done : r.done]
}

// either reads a byte that must be one of two, and reports whether it is the second.
func (r *avroReader) either(first, second byte) bool {
	b := r.take(1)
	return b != nil && r.expect(b[0] == first || b[0] == second) && b[0] == second
}

func (r *avroReader) long() int64 {
	x, size := binary.Varint(r.body[r.done:])
	if r.expect(size > 0) {
		r.done += size
	}
	return x
}

func (r *avroReader) double() float64 {
	if b := r.take(8); b != nil {
		return math.Float64frombits(binary.LittleEndian.Uint64(b))
	}
	return 0
}

// readText shares the usual text, and copies any other, so that an id that is kept does not keep its event.
func (r *avroReader) readText(into *string, usual string) {
	switch b := r.take(r.long()); {
	case len(b) == 0:
	case string(b) == usual:
		*into = usual
	case r.expect(utf8.Valid(b)):
		*into = string(b)
	}
}
