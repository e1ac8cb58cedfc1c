package wire

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func FuzzJSONIsReadAsTheStandardLibraryReadsIt(f *testing.F) {
	for _, seed := range []string{`{"a": [1.5e3, -0, true, null, {"b": "\u00e9\n"}, []], "a2": {}}`, `{"a": 1, "a": 01}`, `{"a": "\ud83d\ude00 \ud83d"} `, `{"a": 1} 2`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		text = bytes.TrimSpace(text)
		if !bytes.HasPrefix(text, []byte("{")) || !utf8.Valid(text) {
			return
		}
		var want map[string]any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		valid := json.Valid(text) && decoder.Decode(&want) == nil
		if got, err := jsonDatum(text); valid != (err == nil) || !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v and %v, want %#v", got, err, want)
		}
	})
}

func TestTheConfluentFormatMayCarryJSON(t *testing.T) {
	registry := fakeRegistry(t)
	id := must(registry.RegisterSchema(t.Context(), "tenders.opened-value", sr.Schema{Schema: `{"type": "object"}`, Type: sr.TypeJSON}, -1, -1))
	value := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(id)), `{"tender_id": "t", "bids": [{"amount": 5}]}`...)
	var got tender.Opening
	if err := Openings.Decode(t.Context(), &Codec{Registry: registry}, value, &got); err != nil || got.Stake() != 5 {
		t.Errorf("got %+v and %v", got, err)
	}
}

// Each case is a field that a platform's schema may have, as Java's and Python's tools write it, and a value of it.
func TestOtherWritersFieldsAreReadOrPassedOver(t *testing.T) {
	for field, c := range map[string]struct{ value, want string }{
		`"title", "type": ["null", {"type": "string", "avro.java.string": "String"}]`:                                                   {"\x02\x02x", `"title":"x"`},
		`"lot_id", "type": ["null", {"type": "string", "logicalType": "uuid"}]`:                                                         {"\x02\x02x", `"lot_id":"x"`},
		`"title", "type": ["string", "null"], "default": null`:                                                                          {"\x00\x02x", `"title":"x"`},
		`"date", "type": {"type": "long", "logicalType": "timestamp-millis"}, "default": 0`:                                             {"\x80\xf0\xb2\x52", `"date":"1970-01-02"`},
		`"date", "type": {"type": "int", "logicalType": "date"}, "default": 0`:                                                          {"\x02", `"date":"1970-01-02"`},
		`"estimate", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}, "default": "\u0000"`:              {"\x04\x30\x39", `"estimate":123.45`},
		`"estimate", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9}`:                                               {"\x04\x30\x39", `"estimate":12345`},
		`"estimate", "type": ["null", {"type": "fixed", "name": "M", "size": 2, "logicalType": "decimal", "precision": 4, "scale": 1}]`: {"\x02\x04\xd2", `"estimate":123.4`},
		`"fee", "type": {"type": "bytes", "logicalType": "decimal", "precision": 4, "scale": 2}},
			{"name": "estimate", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9}`: {"\x02\x01\x04\x30\x39", `"estimate":12345`},
		`"estimate", "type": "float", "default": "NaN"`:                                                                          {"\x00\x00\x80\x3f", `"estimate":1`},
		`"revision", "type": ["null", "int"]`:                                                                                    {"\x02\x06", `"revision":3`},
		`"seen", "type": {"type": "long", "logicalType": "local-timestamp-micros"}`:                                              {"\x02", `"tender_id":"t"`},
		`"seen", "type": {"type": "long", "logicalType": "timestamp-nanos"}`:                                                     {"\x02", `"tender_id":"t"`},
		`"next", "type": ["null", "O"], "default": null`:                                                                         {"\x00", `"tender_id":"t"`},
		`"desk", "type": {"type": "record", "name": "D", "fields": [{"name": "a", "type": "int", "default": 1}]}, "default": {}`: {"\x02", `"tender_id":"t"`},
	} {
		source := `{"type": "record", "name": "O", "namespace": "org.example", "fields": [{"name": "tender_id", "type": "string"},
			{"name": "bids", "type": {"type": "array", "items": "int"}}, {"name": ` + field + `}]}`
		codec := &Codec{}
		if err := codec.AddWriterSchema(source); err != nil {
			t.Errorf("%s: %v", field, err)
			continue
		}
		value := binary.LittleEndian.AppendUint64([]byte(singleObjectMagic), must(newWriterSchema(source)).fingerprint)
		if got, err := Openings.AppendAsJSON(t.Context(), codec, nil, append(value, "\x02t\x00"+c.value...)); !bytes.Contains(got, []byte(c.want)) {
			t.Errorf("%s: got %s and %v", field, got, err)
		}
	}
}
