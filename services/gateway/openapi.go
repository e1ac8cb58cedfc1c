package gateway

import (
	_ "embed"
	"encoding/json"
	"sync"

	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/schemas"
)

// outline is the OpenAPI document, less the events, which are defined once, in schemas/.
//
//go:embed openapi.json
var outline []byte

type object = map[string]any

var openAPI = sync.OnceValues(func() ([]byte, error) {
	var document object
	if err := json.Unmarshal(outline, &document); err != nil {
		return nil, err
	}
	models := document["components"].(object)["schemas"].(object)
	inputs := []wire.Spec{wire.Openings.Spec, wire.Notices.Spec, wire.Awards.Spec, wire.Companies.Spec, wire.Verdicts.Spec, wire.Links.Spec}
	for i, topic := range append(inputs, wire.Scores.Spec, wire.Recommendations.Spec) {
		var avro object
		source, err := schemas.Files.ReadFile(topic.Schema)
		if err == nil {
			err = json.Unmarshal(source, &avro)
		}
		if err != nil {
			return nil, err
		}
		models[avro["name"].(string)] = fromAvro(avro, i >= len(inputs))
	}
	return json.MarshalIndent(document, "", "  ")
})

// fromAvro gives the OpenAPI schema of the plain JSON of an Avro type. An output has all its fields, and no other.
func fromAvro(avro any, output bool) object {
	switch t := avro.(type) {
	case []any: // our only unions are of null and one type
		schema := fromAvro(t[1], output)
		schema["nullable"] = true
		return schema
	case object:
		if t["type"] == "array" {
			return object{"type": "array", "items": fromAvro(t["items"], output)}
		}
		return fromRecord(t, output)
	}
	switch avro {
	case "long":
		return object{"type": "integer", "format": "int64"}
	case "double":
		return object{"type": "number", "format": "double"}
	}
	return object{"type": avro}
}

func fromRecord(record object, output bool) object {
	properties, required := object{}, []string(nil)
	for _, f := range record["fields"].([]any) {
		field := f.(object)
		name, property := field["name"].(string), fromAvro(field["type"], output)
		property["description"], properties[name] = field["doc"], property
		_, optional := field["default"]
		if output || !optional {
			required = append(required, name)
		}
	}
	schema := object{"type": "object", "title": record["name"], "description": record["doc"], "properties": properties, "additionalProperties": !output}
	if required != nil {
		schema["required"] = required
	}
	return schema
}
