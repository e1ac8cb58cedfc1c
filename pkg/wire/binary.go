package wire

import (
	"encoding/binary"
	"math"
	"reflect"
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

// appendAvro writes v in Avro's binary encoding, whose long is Go's varint.
func (s *shape) appendAvro(buf []byte, v reflect.Value) []byte {
	if s.nullable {
		var known bool
		v, known = s.present(v)
		if !known {
			return append(buf, nullBranch)
		}
		buf = append(buf, valueBranch)
	}
	switch s.kind {
	case text:
		return appendSized(buf, v.String())
	case spelled:
		return appendSized(buf, spell(v))
	case octets:
		return appendSized(buf, v.Bytes())
	case double:
		return binary.LittleEndian.AppendUint64(buf, math.Float64bits(v.Float()))
	case long:
		return binary.AppendVarint(buf, v.Int())
	case boolean:
		if v.Bool() {
			return append(buf, 1)
		}
		return append(buf, 0)
	case predictors:
		for _, x := range predictorsOf(v) {
			buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(x))
		}
		return buf
	case array:
		for i := range v.Len() {
			if i%mostBlockItems == 0 {
				buf = binary.AppendVarint(buf, int64(min(v.Len()-i, mostBlockItems)))
			}
			buf = s.item.appendAvro(buf, v.Index(i))
		}
		return append(buf, 0)
	}
	for i := range s.fields {
		buf = s.fields[i].shape.appendAvro(buf, s.fields[i].of(v))
	}
	return buf
}

func appendSized[T string | []byte](buf []byte, data T) []byte {
	return append(binary.AppendVarint(buf, int64(len(data))), data...)
}

// avroReader reads what appendAvro writes, or wrote in an earlier version. At anything else it gives up, and goavro then
// reads the event or says what is wrong with it.
type avroReader struct {
	rest    []byte
	version int // of the schema that the event was written with
	gaveUp  bool
}

// readAvro fills the zero value v, and reports whether the body held just that.
func (s *shape) readAvro(v reflect.Value, body []byte, version int) bool {
	r := avroReader{rest: body, version: version}
	r.read(s, v)
	return !r.gaveUp && len(r.rest) == 0
}

func (r *avroReader) read(s *shape, v reflect.Value) {
	if s.nullable && !r.either(nullBranch, valueBranch) {
		r.expect(s.fill(v, nil) == nil && !s.required)
		return
	}
	if s.nullable && v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch s.kind {
	case text:
		v.SetString(r.text(s.usual))
	case spelled:
		spelling := r.take(r.long())
		r.expect(utf8.Valid(spelling) && unspell(v, spelling) == nil)
	case octets:
		v.SetBytes(r.take(r.long()))
	case double:
		v.SetFloat(r.double())
	case long:
		v.SetInt(r.long())
	case boolean:
		v.SetBool(r.either(0, 1))
	case predictors:
		unpackPredictors(v, r.take(8*screens.Count))
	case array:
		r.readArray(s, v)
	case record:
		for i := range s.fields {
			f := &s.fields[i]
			if f.since > r.version {
				r.expect(f.shape.fill(v.FieldByIndex(f.index), f.fallback) == nil)
			} else {
				r.read(f.shape, v.FieldByIndex(f.index))
			}
		}
	}
}

// readArray makes room for no more items than there are bytes left, so a hostile count costs little.
func (r *avroReader) readArray(s *shape, v reflect.Value) {
	v.Set(s.empty)
	for count := r.long(); count != 0; count = r.long() {
		if !r.expect(count > 0 && count <= int64(min(len(r.rest), mostBlockItems))) {
			return
		}
		start := v.Len()
		v.Grow(int(count))
		v.SetLen(start + int(count))
		for i := start; i < v.Len() && !r.gaveUp; i++ {
			r.read(s.item, v.Index(i))
		}
	}
}

// expect gives up unless ok. Nothing is then left to read, and every value is zero.
func (r *avroReader) expect(ok bool) bool {
	if !ok {
		r.gaveUp, r.rest = true, nil
	}
	return ok
}

func (r *avroReader) take(n int64) []byte {
	if !r.expect(n >= 0 && n <= int64(len(r.rest))) {
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

// either reads a byte that must be one of two, and reports whether it is the second.
func (r *avroReader) either(first, second byte) bool {
	b := r.take(1)
	return b != nil && r.expect(b[0] == first || b[0] == second) && b[0] == second
}

func (r *avroReader) long() int64 {
	x, size := binary.Varint(r.rest)
	if r.expect(size > 0) {
		r.rest = r.rest[size:]
	}
	return x
}

func (r *avroReader) double() float64 {
	if b := r.take(8); b != nil {
		return math.Float64frombits(binary.LittleEndian.Uint64(b))
	}
	return 0
}

// text shares the usual text, and copies any other, so that an id that is kept does not keep its event.
func (r *avroReader) text(usual string) string {
	b := r.take(r.long())
	if string(b) == usual {
		return usual
	}
	r.expect(utf8.Valid(b))
	return string(b)
}
