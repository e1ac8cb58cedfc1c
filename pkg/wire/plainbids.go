package wire

import (
	"slices"

	"github.com/linkedin/goavro/v2"
)

// A bid's fields from "fault" on are nearly always empty, and Avro then writes a zero byte for each. Read as one field they
// leave a bid with eight, the most that goavro's map holds cheaply, which saves five allocations for each bid.
const (
	firstRareField = "fault"
	rareFields     = "rare_fields"
)

// packRareFields rewrites a schema to read those fields as the bytes that they take when empty.
func packRareFields(schema any) {
	eachObject(schema, func(object map[string]any) {
		fields, _ := object["fields"].([]any)
		first := slices.IndexFunc(fields, func(f any) bool { return f.(map[string]any)["name"] == firstRareField })
		if object["name"] == "Bid" && first >= 0 {
			packed := map[string]any{"type": "fixed", "name": "RareFields", "size": len(fields) - first}
			object["fields"] = append(fields[:first], map[string]any{"name": rareFields, "type": packed})
		}
	})
}

// decodePlainBids decodes with a schema that packRareFields has rewritten. The result is right only if all those bytes
// are zero; otherwise it is not ok, and the event must be decoded in full.
func decodePlainBids(packed *goavro.Codec, body []byte) (datum any, ok bool) {
	datum, rest, err := packed.NativeFromBinary(body)
	if err != nil || len(rest) > 0 {
		return nil, false
	}
	bids, _ := datum.(map[string]any)["bids"].([]any)
	for _, bid := range bids {
		rare, _ := bid.(map[string]any)[rareFields].([]byte)
		if slices.ContainsFunc(rare, func(b byte) bool { return b != 0 }) {
			return nil, false
		}
	}
	return datum, true
}
