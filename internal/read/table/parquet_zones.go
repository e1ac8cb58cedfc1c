package table

import (
	"encoding/base64"
	"time"
	_ "time/tzdata" // so that a file gives the same days on a machine without zones

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go"
)

// The slots of what is read of Arrow's Message.fbs and Schema.fbs.
const (
	messageHeaderSlot = 8
	schemaFieldsSlot  = 6
	fieldNameSlot     = 4
	fieldKindSlot     = 8
	fieldTypeSlot     = 10
	timestampZoneSlot = 6

	arrowTimestampKind = 10
	// arrowPrefixBytes are a marker and a length, which stand before the message.
	arrowPrefixBytes = 8
)

// arrowZones gives the time zones of columns by their names. Parquet keeps a moment in UTC, where midnight in Madrid is
// the day before, so pandas, Polars and R note the zone in an Arrow schema.
func arrowZones(file *parquet.File) map[string]string {
	text, _ := file.Lookup("ARROW:schema")
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil || len(data) <= arrowPrefixBytes || data[0] != 0xff {
		return nil
	}
	data = data[arrowPrefixBytes:]
	schema := tableIn(flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}, messageHeaderSlot)
	fields := flatbuffers.UOffsetT(schema.Offset(schemaFieldsSlot))
	zones := map[string]string{}
	for i := range min(schema.VectorLen(fields), len(file.Root().Columns())) {
		place := schema.Vector(fields) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT)
		field := flatbuffers.Table{Bytes: data, Pos: schema.Indirect(place)}
		if field.GetByteSlot(fieldKindSlot, 0) == arrowTimestampKind {
			zones[textIn(field, fieldNameSlot)] = textIn(tableIn(field, fieldTypeSlot), timestampZoneSlot)
		}
	}
	return zones
}

func tableIn(t flatbuffers.Table, slot flatbuffers.VOffsetT) (inner flatbuffers.Table) {
	t.Union(&inner, flatbuffers.UOffsetT(t.Offset(slot)))
	return inner
}

func textIn(t flatbuffers.Table, slot flatbuffers.VOffsetT) string {
	if offset := t.Offset(slot); offset != 0 {
		return t.String(t.Pos + flatbuffers.UOffsetT(offset))
	}
	return ""
}

// locationOf reads a zone such as "Asia/Tokyo" or "+09:00". Any other is UTC.
func locationOf(zone string) *time.Location {
	if t, err := time.Parse("-07:00", zone); err == nil {
		_, offset := t.Zone()
		return time.FixedZone(zone, offset)
	}
	if location, err := time.LoadLocation(zone); err == nil && location != time.Local {
		return location
	}
	return time.UTC
}
