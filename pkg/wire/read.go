package wire

import (
	"encoding"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// fill sets the zero value v from what goavro or encoding/json decoded. It stands in for the schema
// resolution that goavro lacks: fields match by name, unknown ones are ignored, and absent or null ones
// take the default of our schema.
func (s *shape) fill(v reflect.Value, datum any) error {
	if datum == nil {
		if v.Kind() == reflect.Float64 {
			v.SetFloat(math.NaN())
		}
		return nil
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	datum = s.unwrap(datum)
	if s.kind != record {
		datum = s.unmark(datum)
	}
	switch s.kind {
	case text, spelled:
		return s.fillText(v, datum)
	case double:
		x, err := asNumber(datum)
		v.SetFloat(x)
		return err
	case long:
		n, err := asWhole(datum)
		v.SetInt(n)
		return err
	case boolean:
		b, err := asBool(datum)
		v.SetBool(b)
		return err
	case octets:
		b, err := asBytes(datum)
		v.SetBytes(b)
		return err
	case array:
		return s.fillArray(v, datum)
	case predictors:
		packed, ok := datum.([]byte)
		if !ok || len(packed) != 8*screens.Count {
			return mismatch(datum, "81 predictors")
		}
		unpackPredictors(v.Addr().Interface().(*screens.Predictors), packed)
		return nil
	}
	return s.fillRecord(v, datum)
}

func unpackPredictors(p *screens.Predictors, packed []byte) {
	for i := range len(packed) / 8 {
		p[i] = math.Float64frombits(binary.LittleEndian.Uint64(packed[8*i:]))
	}
}

// unwrap takes a value out of a union, which goavro gives as an object with one member.
func (s *shape) unwrap(datum any) any {
	union, ok := datum.(map[string]any)
	if !ok || len(union) != 1 {
		return datum
	}
	if inner := union["double"]; inner != nil && s.kind == double { // by far the commonest, and ranging over a map is slow
		return inner
	}
	for branch, inner := range union {
		if s.kind != record && isBranch(branch, inner) {
			return inner
		}
		_, isObject := inner.(map[string]any)
		if isObject && !slices.ContainsFunc(s.fields, func(f field) bool { return f.name == branch }) {
			return inner
		}
	}
	return datum
}

// isBranch tells a union from a JSON object that happens to have one member. A JSON number or list is in
// a union only under the name of a type.
func isBranch(name string, inner any) bool {
	switch inner.(type) {
	case json.Number, []any:
		return slices.Contains([]string{"int", "long", "float", "double", "array"}, name)
	}
	return inner != nil
}

func (s *shape) fillRecord(v reflect.Value, datum any) error {
	object, ok := datum.(map[string]any)
	if !ok {
		return mismatch(datum, "an object")
	}
	if s.restate != nil {
		s.restate(object)
	}
	for i := range s.fields {
		f := &s.fields[i]
		value := object[f.name]
		if value == nil {
			if f.shape.required {
				return &tender.FieldError{Field: f.name, Cause: "is missing"}
			}
			value = f.fallback
		}
		err := f.shape.fill(v.FieldByIndex(f.index), value)
		if err != nil && f.added() {
			err = f.shape.fill(v.FieldByIndex(f.index), f.fallback)
		}
		if err != nil {
			return within(f.name, err)
		}
	}
	return nil
}

func (s *shape) fillArray(v reflect.Value, datum any) error {
	items, ok := datum.([]any)
	if !ok {
		return mismatch(datum, "a list")
	}
	if len(items) == 0 {
		setEmpty(v.Addr().UnsafePointer())
		return nil
	}
	v.Grow(len(items))
	v.SetLen(len(items))
	for i, item := range items {
		err := errors.New("is null")
		if item != nil {
			err = s.item.fill(v.Index(i), item)
		}
		if err != nil {
			return within(fmt.Sprintf("[%d]", i), err)
		}
	}
	return nil
}

func (s *shape) fillText(v reflect.Value, datum any) error {
	var value string
	switch d := datum.(type) {
	case string:
		value = d
	case []byte:
		value = string(d)
	case json.Number: // an id written as a number
		value = spelling.NumberAsText(string(d))
	case int32, int64:
		value = fmt.Sprint(d)
	case *big.Rat:
		value = decimalAsText(d)
	case time.Time: // a logical date or timestamp
		value = d.UTC().Format(time.RFC3339Nano)
	default:
		return mismatch(datum, "text")
	}
	switch {
	case !utf8.ValidString(value):
		return errors.New("is not UTF-8 text")
	case s.kind == text:
		v.SetString(value)
		return nil
	}
	return unspell(v, []byte(value))
}

// unspell reads what appendSpelling wrote.
func unspell(v reflect.Value, text []byte) error {
	if len(text) == 0 {
		return nil
	}
	return v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText(text)
}

func asNumber(datum any) (float64, error) {
	switch d := datum.(type) {
	case float64:
		return d, nil
	case float32:
		return float64(d), nil
	case int32:
		return float64(d), nil
	case int64:
		return float64(d), nil
	case *big.Rat: // a logical decimal
		x, _ := d.Float64()
		return x, nil
	case json.Number, string:
		x, err := strconv.ParseFloat(reflect.ValueOf(d).String(), 64)
		if err == nil || errors.Is(err, strconv.ErrRange) {
			return x, nil
		}
	}
	return 0, mismatch(datum, "a number")
}

func asWhole(datum any) (int64, error) {
	switch d := datum.(type) {
	case int64:
		return d, nil
	case *big.Rat:
		if d.IsInt() && d.Num().IsInt64() {
			return d.Num().Int64(), nil
		}
	case json.Number, string:
		if n, err := strconv.ParseInt(reflect.ValueOf(d).String(), 10, 64); err == nil {
			return n, nil
		}
	}
	if x, err := asNumber(datum); err == nil && x == math.Trunc(x) && math.Abs(x) <= 1<<53 {
		return int64(x), nil
	}
	return 0, mismatch(datum, "a whole number")
}

func asBool(datum any) (bool, error) {
	switch d := datum.(type) {
	case bool:
		return d, nil
	case map[string]any, []any:
		return false, mismatch(datum, "true or false")
	}
	b, ok := spelling.Truth(fmt.Sprint(datum))
	if !ok {
		return false, mismatch(datum, "true or false")
	}
	return b, nil
}

func asBytes(datum any) ([]byte, error) {
	switch d := datum.(type) {
	case []byte:
		return d, nil
	case string:
		return base64.StdEncoding.DecodeString(d)
	}
	return nil, mismatch(datum, "bytes")
}

func mismatch(datum any, want string) error {
	switch datum.(type) {
	case map[string]any:
		return fmt.Errorf("an object is not %s", want)
	case []any:
		return fmt.Errorf("a list is not %s", want)
	}
	return fmt.Errorf("%.60q is not %s", fmt.Sprint(datum), want)
}

// within prefixes the place of an error, as in bids[2].amount.
func within(place string, err error) error {
	var inner *tender.FieldError
	if !errors.As(err, &inner) {
		return &tender.FieldError{Field: place, Cause: err.Error()}
	}
	if inner.Field[0] != '[' {
		place += "."
	}
	return &tender.FieldError{Field: place + inner.Field, Cause: inner.Cause}
}
