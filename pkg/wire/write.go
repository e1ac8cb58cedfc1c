package wire

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"encoding/json/jsontext"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/screens"
)

// present follows a pointer, and reports false for what a union writes as null.
func (s *shape) present(v reflect.Value) (reflect.Value, bool) {
	switch {
	case !s.nullable:
		return v, true
	case v.Kind() == reflect.Pointer:
		return v.Elem(), !v.IsNil()
	}
	return v, s.kind != double || !math.IsNaN(v.Float())
}

// silent reports whether a value says nothing: it is null, zero or empty.
func (s *shape) silent(v reflect.Value) bool {
	v, known := s.present(v)
	return !known || v.IsZero() || s.kind == array && v.Len() == 0
}

var unknown = reflect.ValueOf(math.NaN())

// of is the field's value in a record. A program that predates a number leaves it zero, which means unknown.
func (f *field) of(record reflect.Value) reflect.Value {
	v := record.FieldByIndex(f.index)
	if f.added() && f.shape.kind == double && v.IsZero() {
		return unknown
	}
	return v
}

func predictorsOf(v reflect.Value) *screens.Predictors {
	return v.Addr().Interface().(*screens.Predictors)
}

// spell gives the text of a date, a time or a version. An unknown time is empty.
func spell(v reflect.Value) []byte {
	value := v.Addr().Interface()
	if t, ok := value.(interface{ IsZero() bool }); ok && t.IsZero() {
		return nil
	}
	text, _ := value.(encoding.TextMarshaler).MarshalText() // fails only for a year past 9999, which nothing parses
	return text
}

// appendJSON writes v as plain JSON: unions are bare, undefined numbers null, and bytes in base64.
func (s *shape) appendJSON(buf []byte, v reflect.Value) []byte {
	v, ok := s.present(v)
	if !ok {
		return append(buf, "null"...)
	}
	switch s.kind {
	case text:
		return appendString(buf, v.String())
	case spelled:
		return appendString(buf, string(spell(v)))
	case double:
		return appendNumber(buf, v.Float())
	case long:
		return strconv.AppendInt(buf, v.Int(), 10)
	case boolean:
		return strconv.AppendBool(buf, v.Bool())
	case octets:
		return append(base64.StdEncoding.AppendEncode(append(buf, '"'), v.Bytes()), '"')
	case array:
		buf = append(buf, '[')
		for i := range v.Len() {
			buf = s.item.appendJSON(comma(buf, i), v.Index(i))
		}
		return append(buf, ']')
	case predictors:
		for i, x := range predictorsOf(v) {
			buf = appendNumber(member(comma(buf, i), screens.Name(i)), x)
		}
		return buf
	}
	buf = append(buf, '{')
	for i := range s.fields {
		f := &s.fields[i]
		value := f.of(v)
		if s.sparse && f.added() && f.shape.silent(value) {
			continue
		}
		buf = comma(buf, i)
		if f.shape.kind != predictors {
			buf = member(buf, f.name)
		}
		buf = f.shape.appendJSON(buf, value)
	}
	return append(buf, '}')
}

// appendString escapes & < and > only in a text that is not plain ASCII. The hashes in case files rest on these bytes.
func appendString(buf []byte, s string) []byte {
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		quoted, _ := json.Marshal(s) // a string always marshals
		return append(buf, quoted...)
	}
	buf, _ = jsontext.AppendQuote(buf, s) // the error only tells that invalid UTF-8 was replaced
	return buf
}

func appendNumber(buf []byte, x float64) []byte {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return append(buf, "null"...)
	}
	return wording.AppendExact(buf, x)
}

func comma(buf []byte, i int) []byte {
	if i > 0 {
		return append(buf, ',')
	}
	return buf
}

func member(buf []byte, name string) []byte { return append(appendString(buf, name), ':') }
