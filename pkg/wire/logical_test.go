package wire

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

// openingOf reads an Avro body that was written with a schema, and returns the event's JSON or the error's text.
func openingOf(t *testing.T, source, body string) string {
	codec := &Codec{}
	testenv.Must(t, codec.AddWriterSchema(source))
	value := binary.LittleEndian.AppendUint64([]byte(singleObjectMagic), must(newWriterSchema(source)).fingerprint)
	got, err := Openings.AppendAsJSON(t.Context(), codec, nil, append(value, body...))
	if err != nil {
		return err.Error()
	}
	return string(got)
}

// recordWith is an opening's schema that starts with the given fields. Its body ends in one zero, for no bids.
func recordWith(fields string) string {
	return `{"type": "record", "name": "O", "fields": [` + fields + `, {"name": "bids", "type": {"type": "array", "items": "int"}}]}`
}

const textID = `{"name": "tender_id", "type": "string"}`

func TestASchemaMayBeAUnionOfNullAndTheRecord(t *testing.T) {
	source := `["null", ` + recordWith(textID) + `]`
	for body, want := range map[string]string{"\x02\x02t\x00": `"tender_id":"t"`, "\x00": "the event is null"} {
		if got := openingOf(t, source, body); !strings.Contains(got, want) {
			t.Errorf("%q gave %s", body, got)
		}
	}
}

func TestAnIDMayBeADecimal(t *testing.T) {
	for _, c := range []struct {
		scale      int
		body, want string
	}{
		{0, "\x04\x30\x39", "12345"},
		{2, "\x04\x06\xa4", "17"},
		{2, "\x04\x30\x39", "123.45"},
		{0, "\x12\x01\x00\x00\x00\x00\x00\x00\x00\x01", "18446744073709551617"}, // 2^64 + 1
	} {
		field := fmt.Sprintf(`{"name": "tender_id", "type": {"type": "bytes", "logicalType": "decimal", "precision": 38, "scale": %d}}`, c.scale)
		if got := openingOf(t, recordWith(field), c.body+"\x00"); !strings.Contains(got, `"tender_id":"`+c.want+`"`) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestEveryTimestampIsADateAndStillANumber(t *testing.T) {
	const second = 1_709_251_199 // the last of 2024-02-29
	for unit, perSecond := range map[string]int64{"local-timestamp-millis": 1e3, "local-timestamp-micros": 1e6, "local-timestamp-nanos": 1e9, "timestamp-nanos": 1e9} {
		stamp := fmt.Sprintf(`{"type": "long", "logicalType": %q}`, unit)
		ticks := string(binary.AppendVarint(nil, (second+1)*perSecond-1))
		for kind, value := range map[string]string{stamp: ticks, `["null", ` + stamp + `]`: "\x02" + ticks} {
			source := recordWith(textID + `, {"name": "date", "type": ` + kind + `}, {"name": "revision", "type": ` + stamp + `}`)
			got := openingOf(t, source, "\x02t"+value+"\x0e\x00")
			if !strings.Contains(got, `"date":"2024-02-29"`) || !strings.Contains(got, `"revision":7`) {
				t.Errorf("%s gave %s", kind, got)
			}
		}
	}
}
