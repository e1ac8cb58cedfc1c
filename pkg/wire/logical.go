package wire

import (
	"math/big"
	"strconv"
	"time"
)

// timestampUnits holds the logical types of Avro that goavro reads as bare numbers, each with its ticks in a second. A
// local timestamp is taken as UTC, which keeps its date.
var timestampUnits = map[string]int64{
	"local-timestamp-millis": 1e3,
	"local-timestamp-micros": 1e6,
	"local-timestamp-nanos":  1e9,
	"timestamp-nanos":        1e9,
}

// ticksField is the field of the record that markTimestamps makes. The record's other field is named for its unit.
const ticksField = "bidscreenTicks"

// markTimestamps turns each such timestamp into a record that is encoded alike, and whose value shows its unit.
func markTimestamps(schema any) {
	marked := 0
	eachObject(schema, func(object map[string]any) {
		unit, _ := object["logicalType"].(string)
		if object["type"] != "long" || timestampUnits[unit] == 0 {
			return
		}
		marked++
		delete(object, "logicalType")
		object["type"] = map[string]any{
			"type": "record", "name": "bidscreen.Timestamp" + strconv.Itoa(marked),
			"fields": []any{
				map[string]any{"name": ticksField, "type": "long"},
				map[string]any{"name": unitField(unit), "type": "null"},
			},
		}
	})
}

func unitField(unit string) string { return "per" + strconv.FormatInt(timestampUnits[unit], 10) }

// unmark gives a marked timestamp as a time where a date is wanted, and elsewhere as its number.
func (s *shape) unmark(datum any) any {
	marked, _ := datum.(map[string]any)
	ticks, ok := marked[ticksField].(int64)
	if !ok {
		return datum
	}
	for unit, perSecond := range timestampUnits {
		if _, has := marked[unitField(unit)]; has && s.kind == spelled {
			return time.Unix(ticks/perSecond, ticks%perSecond*(1e9/perSecond))
		}
	}
	return ticks
}

// decimalAsText spells a logical decimal exactly, with no zeros at the end of its fraction.
func decimalAsText(d *big.Rat) string {
	places, _ := d.FloatPrec()
	return d.FloatString(places)
}

// event decodes a record's body. Where the whole schema is a union, as ["null", record] is, the event is its branch.
func (w *writerSchema) event(body []byte) (any, error) {
	datum, err := w.decode(body)
	if err != nil || w.avro == nil || w.avro.Schema()[0] != '[' {
		return datum, err
	}
	union, _ := datum.(map[string]any)
	for _, branch := range union {
		return branch, nil
	}
	return nil, malformed("the event is null")
}
