package wire

import (
	"encoding/base64"
	"encoding/json"
	"encoding/json/jsontext"
	"math"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/screens"
)

// appendJSON writes a value as plain JSON: unions are bare, undefined numbers null, and bytes in base64.
func (s *shape) appendJSON(buf []byte, p address) []byte {
	p, ok := s.present(p)
	if !ok {
		return append(buf, "null"...)
	}
	switch s.kind {
	case text:
		return appendString(buf, *at[string](p))
	case spelled:
		return appendString(buf, string(s.appendSpelling(nil, p)))
	case double:
		return appendNumber(buf, *at[float64](p))
	case long:
		return strconv.AppendInt(buf, s.wholeAt(p), 10)
	case boolean:
		return strconv.AppendBool(buf, *at[bool](p))
	case octets:
		return append(base64.StdEncoding.AppendEncode(append(buf, '"'), *at[[]byte](p)), '"')
	case array:
		buf = append(buf, '[')
		for i := range length(p) {
			buf = s.item.appendJSON(comma(buf, i), s.itemAt(p, i))
		}
		return append(buf, ']')
	case predictors:
		for i, x := range at[screens.Predictors](p) {
			buf = appendNumber(member(comma(buf, i), screens.Name(i)), x)
		}
		return buf
	}
	buf = append(buf, '{')
	for i := range s.fields {
		f := &s.fields[i]
		value := f.of(p)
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
