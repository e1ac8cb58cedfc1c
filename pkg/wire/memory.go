package wire

import (
	"encoding"
	"math"
	"reflect"
	"unsafe"
)

// address is where a value of some shape lies in memory. Going by addresses takes a third of the time that reflect.Value
// does. It is safe because bind has checked each shape against its Go type, and has taken every offset and size from that.
type address = unsafe.Pointer

// at is the value at an address, which must be of the type T or of one that is defined as T.
func at[T any](p address) *T { return (*T)(p) }

// reflected is the value at an address, for what is too rare to be worth doing without reflect.
func (s *shape) reflected(p address) reflect.Value { return reflect.NewAt(s.goType, p).Elem() }

// present follows a pointer, and reports false for what a union writes as null.
func (s *shape) present(p address) (address, bool) {
	switch {
	case !s.nullable:
		return p, true
	case s.indirect:
		return *at[address](p), *at[address](p) != nil
	}
	return p, s.kind != double || !math.IsNaN(*at[float64](p))
}

// silent reports whether a value says nothing: it is null, zero or empty.
func (s *shape) silent(p address) bool {
	p, known := s.present(p)
	return !known || s.reflected(p).IsZero() || s.kind == array && length(p) == 0
}

var unknown = math.NaN()

// in is the field's place in a record.
func (f *field) in(record address) address { return unsafe.Add(record, f.offset) }

// of is the field's value in a record. A program that predates a number leaves it zero, which means unknown.
func (f *field) of(record address) address {
	p := f.in(record)
	if f.zeroIsUnknown && *at[float64](p) == 0 {
		return address(&unknown)
	}
	return p
}

// wholeAt reads an int or an int64, which differ on some machines.
func (s *shape) wholeAt(p address) int64 {
	if s.size == unsafe.Sizeof(int64(0)) {
		return *at[int64](p)
	}
	return int64(*at[int](p))
}

func (s *shape) setWhole(p address, n int64) {
	if s.size == unsafe.Sizeof(n) {
		*at[int64](p) = n
	} else {
		*at[int](p) = int(n)
	}
}

// anySlice is laid out as every slice is, and so gives the start and the length of any.
type anySlice = []struct{}

func length(slice address) int { return len(*at[anySlice](slice)) }

func (s *shape) itemAt(slice address, i int) address {
	return unsafe.Add(address(unsafe.SliceData(*at[anySlice](slice))), uintptr(i)*s.item.size)
}

// setEmpty gives a slice no items, though it is not nil.
func setEmpty(slice address) { *at[anySlice](slice) = anySlice{} }

// appendSpelling appends the text of a date, a time or a version. An unknown time is empty.
func (s *shape) appendSpelling(buf []byte, p address) []byte {
	value := reflect.NewAt(s.goType, p).Interface()
	if t, ok := value.(interface{ IsZero() bool }); ok && t.IsZero() {
		return buf
	}
	longer, err := value.(encoding.TextAppender).AppendText(buf)
	if err != nil { // only for a year past 9999, which nothing parses
		return buf
	}
	return longer
}
