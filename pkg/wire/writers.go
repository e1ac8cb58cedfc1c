package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/linkedin/goavro/v2"
	"github.com/twmb/franz-go/pkg/sr"
)

// The reasons why an event is malformed that a Codec with more schemas would read.
var (
	ErrUnknownSchema = errors.New("written with an unknown Avro schema")
	ErrNoRegistry    = errors.New("needs a schema registry")
)

// limitGoavro bounds what a length in an event can make goavro allocate. goavro has these limits only for the whole
// process. They are set when the first schema is used, and not left to main, since without them an event of a few bytes
// can exhaust the memory.
var limitGoavro = sync.OnceFunc(func() {
	goavro.MaxBlockCount = mostBlockItems
	goavro.MaxBlockSize = 2 * MaxDeadLetterBytes
})

// writerSchema is a schema that some events were written with.
type writerSchema struct {
	avro        *goavro.Codec // nil for a JSON Schema, whose events are plain JSON
	fingerprint uint64
}

var plainJSON = &writerSchema{}

// newWriterSchema gives goavro the schema with changes that leave it encoded alike.
func newWriterSchema(source string) (*writerSchema, error) {
	limitGoavro()
	var tree any
	if err := json.Unmarshal([]byte(source), &tree); err != nil {
		return nil, fmt.Errorf("not an Avro schema: %w", err)
	}
	for _, check := range []func(schema any) error{refuseUnbounded, completeDecimals} {
		if err := check(tree); err != nil {
			return nil, fmt.Errorf("the Avro schema cannot be read safely: %w", err)
		}
	}
	w := &writerSchema{fingerprint: fingerprint(tree)}
	markTimestamps(tree)
	dropDefaults(tree)
	packed, err := json.Marshal(packPredictors(tree))
	if err == nil {
		w.avro, err = goavro.NewCodec(string(packed))
	}
	if err != nil {
		return nil, fmt.Errorf("not an Avro schema: %w", err)
	}
	return w, nil
}

// dropDefaults removes what only a reader's schema needs. goavro would refuse the whole schema over a default
// that other libraries let pass, such as null in a union that starts with another type.
func dropDefaults(schema any) {
	eachObject(schema, func(object map[string]any) { delete(object, "default") })
}

// maxScale bounds a decimal's places, as goavro raises ten to that power for each value.
const maxScale = 1000

// completeDecimals gives each decimal the scale that Avro lets it leave out. Without one goavro panics.
func completeDecimals(schema any) (err error) {
	eachObject(schema, func(object map[string]any) {
		if object["logicalType"] != "decimal" {
			return
		}
		if object["scale"] == nil {
			object["scale"] = 0.0
		}
		_, hasPrecision := object["precision"].(float64)
		if scale, ok := object["scale"].(float64); !hasPrecision || !ok || scale > maxScale {
			err = fmt.Errorf("a decimal needs a precision, and a scale of at most %d, both as numbers", maxScale)
		}
	})
	return err
}

func eachObject(tree any, visit func(map[string]any)) {
	switch t := tree.(type) {
	case []any:
		for _, inner := range t {
			eachObject(inner, visit)
		}
	case map[string]any:
		visit(t)
		for _, inner := range t {
			eachObject(inner, visit)
		}
	}
}

func (w *writerSchema) decode(body []byte) (any, error) {
	if w.avro == nil {
		return jsonDatum(body)
	}
	datum, rest, err := w.avro.NativeFromBinary(body)
	if err != nil {
		return nil, malformed("broken Avro: %w", err)
	}
	if len(rest) > 0 {
		return nil, malformed("broken Avro: %d bytes are left over", len(rest))
	}
	return datum, nil
}

// AddWriterSchema lets the codec read single-object events that were written with another schema.
func (c *Codec) AddWriterSchema(source string) error {
	w, err := newWriterSchema(source)
	if err == nil {
		c.byFingerprint.Store(w.fingerprint, w)
	}
	return err
}

func (c *Codec) subject(topic string) string { return c.Prefix + topic + "-value" }

// writerByFingerprint looks among the schemas added, then among those of the topic's subject.
func (c *Codec) writerByFingerprint(ctx context.Context, topic string, print uint64) (*writerSchema, error) {
	w, ok := c.byFingerprint.Load(print)
	if !ok && c.Registry != nil {
		versions, err := c.Registry.Schemas(ctx, c.subject(topic))
		if err != nil && !notFound(err) {
			return nil, fmt.Errorf("schema registry: %w", err)
		}
		for _, version := range versions {
			_ = c.AddWriterSchema(version.Schema.Schema) // one that is not Avro cannot be the one sought
		}
		w, ok = c.byFingerprint.Load(print)
	}
	if !ok {
		return nil, malformed("%w (fingerprint %016x)", ErrUnknownSchema, print)
	}
	return w.(*writerSchema), nil
}

func (c *Codec) writerByID(ctx context.Context, id int) (*writerSchema, error) {
	if w, ok := c.byID.Load(id); ok {
		return w.(*writerSchema), nil
	}
	if c.Registry == nil {
		return nil, malformed("looks like the Confluent wire format (schema id %d), which %w", id, ErrNoRegistry)
	}
	schema, err := c.Registry.SchemaByID(ctx, id)
	switch {
	case notFound(err):
		return nil, malformed("the schema registry has no schema %d", id)
	case err != nil:
		return nil, fmt.Errorf("schema registry: %w", err)
	case schema.Type == sr.TypeJSON:
		c.byID.Store(id, plainJSON)
		return plainJSON, nil
	case schema.Type != sr.TypeAvro:
		return nil, malformed("schema %d is %v; only Avro and JSON are read in the Confluent wire format", id, schema.Type)
	}
	w, err := newWriterSchema(schema.Schema)
	if err != nil {
		return nil, malformed("schema %d: %w", id, err)
	}
	c.byID.Store(id, w)
	return w, nil
}

// schemaID registers our schema under the topic's subject, once.
func (c *Codec) schemaID(ctx context.Context, topic string, b *binding) (int, error) {
	if id, ok := c.ownIDs.Load(topic); ok {
		return id.(int), nil
	}
	id, err := c.Registry.RegisterSchema(ctx, c.subject(topic), sr.Schema{Schema: b.text}, -1, -1)
	if err != nil {
		return 0, fmt.Errorf("schema registry: %w", err)
	}
	c.ownIDs.Store(topic, id)
	c.byID.Store(id, b.writer)
	return id, nil
}

// notFound holds only for the registry's own answer. A bare 404 may come from a proxy or a wrong address,
// which is no fault of the event.
func notFound(err error) bool {
	var response *sr.ResponseError
	return errors.As(err, &response) && response.StatusCode == http.StatusNotFound && response.ErrorCode > 40400
}
