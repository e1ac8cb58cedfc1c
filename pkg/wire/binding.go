package wire

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/schemas"
)

type kind int

const (
	text    kind = iota
	spelled      // a Go type that marshals itself as text
	double
	long
	boolean
	octets
	array
	record
	predictors // 81 fields of the schema, one array in Go
)

// shape ties a type of a schema to a type of Go.
type shape struct {
	kind   kind
	branch string // the name of the branch that is not null, where the type is a union with null
	usual  string // the default of a text, which most events can share
	item   *shape
	empty  reflect.Value // an array with no items, which is not nil
	fields []field
	// sparse is true throughout an opening, whose JSON leaves out the added fields that say nothing, so that a case's hash holds.
	sparse bool
	// restate, if not nil, rewrites what a producer has put in another way into the schema's own fields.
	restate func(object map[string]any)
}

type field struct {
	name     string
	index    []int
	shape    *shape
	required bool
	fallback any // the schema's default
	// added is true of a field that the first release lacked. Producers were free to use its name for anything, so a
	// value of another type is passed over.
	added bool
}

// binding is a topic's own schema, tied to its Go type.
type binding struct {
	text    string
	shape   *shape
	writer  *writerSchema
	forms   map[uint64]*writerSchema // writer and its earlier forms, by fingerprint
	natives sync.Pool
}

// bound panics where schema and struct disagree. Both are compiled in, and a test binds them all.
func (t *Topic[T]) bound() *binding {
	t.once.Do(func() {
		var err error
		if t.binding, err = bind(t.Schema, reflect.TypeFor[T]()); err != nil {
			panic(fmt.Sprintf("wire: %s: %v", t.Schema, err))
		}
	})
	return t.binding
}

func bind(file string, goType reflect.Type) (*binding, error) {
	source, err := schemas.Files.ReadFile(file)
	if err != nil {
		return nil, err
	}
	b := &binding{text: string(source), natives: sync.Pool{New: func() any { return new(native) }}}
	if b.writer, err = newWriterSchema(b.text, textAsBytes); err != nil {
		return nil, err
	}
	if bids, _ := goType.FieldByName("Bids"); bids.Type == reflect.TypeFor[[]tender.Bid]() {
		packed, err := newWriterSchema(b.text, packRareFields, textAsBytes)
		if err != nil {
			return nil, err
		}
		b.writer.plainBids = packed.avro
	}
	b.forms = map[uint64]*writerSchema{b.writer.fingerprint: b.writer}
	var tree map[string]any
	if err := json.Unmarshal(source, &tree); err != nil {
		return nil, err
	}
	if err := b.addEarlierForms(); err != nil {
		return nil, err
	}
	b.shape, err = shapeOf(packPredictors(tree), goType)
	if err == nil && goType == reflect.TypeFor[tender.Opening]() {
		b.shape.makeSparse()
	}
	return b, err
}

func (s *shape) makeSparse() {
	s.sparse = true
	if s.item != nil {
		s.item.makeSparse()
	}
	for _, f := range s.fields {
		f.shape.makeSparse()
	}
}

// sinceKey is the attribute of a field that names the version of the schemas that added it.
const sinceKey = "since"

// addEarlierForms derives the schemas of earlier releases, by taking away the newest fields until none was added.
func (b *binding) addEarlierForms() error {
	var schema any
	if err := json.Unmarshal([]byte(b.text), &schema); err != nil {
		return err
	}
	for dropNewestFields(schema) {
		source, err := json.Marshal(schema)
		if err != nil {
			return err
		}
		w, err := newWriterSchema(string(source), textAsBytes)
		if err != nil {
			return err
		}
		b.forms[w.fingerprint] = w
	}
	return nil
}

// dropNewestFields removes the fields of the latest version from every record, and reports whether there were any.
func dropNewestFields(schema any) bool {
	newest := 0.0
	eachObject(schema, func(object map[string]any) {
		since, _ := object[sinceKey].(float64)
		newest = max(newest, since)
	})
	eachObject(schema, func(object map[string]any) {
		if fields, ok := object["fields"].([]any); ok {
			object["fields"] = slices.DeleteFunc(fields, func(f any) bool { return f.(map[string]any)[sinceKey] == newest })
		}
	})
	return newest > 0
}

const namespace = "bidscreen"

func shapeOf(schema any, goType reflect.Type) (*shape, error) {
	switch s := schema.(type) {
	case []any:
		if goType.Kind() == reflect.Pointer {
			goType = goType.Elem()
		}
		inner, err := shapeOf(s[1], goType)
		if err != nil {
			return nil, err
		}
		if named, ok := s[1].(map[string]any); ok {
			inner.branch = fmt.Sprintf("%s.%s", namespace, named["name"])
		} else {
			inner.branch = s[1].(string)
		}
		return inner, nil
	case map[string]any:
		switch s["type"] {
		case "fixed":
			return &shape{kind: predictors}, nil
		case "array":
			item, err := shapeOf(s["items"], goType.Elem())
			return &shape{kind: array, item: item, empty: reflect.MakeSlice(goType, 0, 0)}, err
		}
		return recordShape(s["fields"].([]any), goType)
	}
	return plainShape(schema.(string), goType)
}

func plainShape(name string, goType reflect.Type) (*shape, error) {
	switch k := goType.Kind(); {
	case name == "string" && goType.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return &shape{kind: spelled}, nil
	case name == "string" && k == reflect.String:
		return &shape{kind: text}, nil
	case name == "double" && k == reflect.Float64:
		return &shape{kind: double}, nil
	case name == "long" && (k == reflect.Int || k == reflect.Int64):
		return &shape{kind: long}, nil
	case name == "boolean" && k == reflect.Bool:
		return &shape{kind: boolean}, nil
	case name == "bytes" && goType == reflect.TypeFor[[]byte]():
		return &shape{kind: octets}, nil
	}
	return nil, fmt.Errorf("cannot hold %s in %v", name, goType)
}

func recordShape(fields []any, goType reflect.Type) (*shape, error) {
	unbound := map[string]reflect.StructField{}
	for _, f := range reflect.VisibleFields(goType) {
		if f.Type == reflect.TypeFor[screens.Predictors]() {
			unbound[packedField] = f
		} else if name := f.Tag.Get("json"); name != "" && name != "-" {
			unbound[name] = f
		}
	}
	s := &shape{kind: record}
	if goType == reflect.TypeFor[tender.Bid]() {
		s.restate = restateBid
	}
	for _, f := range fields {
		declared := f.(map[string]any)
		name := declared["name"].(string)
		goField, ok := unbound[name]
		if !ok {
			return nil, fmt.Errorf("%v has no field for %s", goType, name)
		}
		delete(unbound, name)
		inner, err := shapeOf(declared["type"], goField.Type)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		fallback, optional := declared["default"]
		if inner.kind == array {
			fallback = nil // so that an absent list can be told from an empty one
		}
		if inner.kind == long && fallback == 0.0 {
			fallback = nil // it is zero already
		}
		inner.usual, _ = fallback.(string)
		s.fields = append(s.fields, field{name, goField.Index, inner, !optional, fallback, declared[sinceKey] != nil})
	}
	for name := range unbound {
		return nil, fmt.Errorf("the schema has no field %s of %v", name, goType)
	}
	return s, nil
}

const packedField = "predictors"

// packPredictors replaces a run of the 81 predictors by one fixed of as many bytes. Avro writes both alike,
// and goavro then handles one value where it would box 81.
func packPredictors(schema any) any {
	top, _ := schema.(map[string]any)
	fields, _ := top["fields"].([]any)
	isPredictor := func(f any, i int) bool {
		declared, _ := f.(map[string]any)
		return declared["name"] == screens.Name(i) && declared["type"] == "double"
	}
	start := slices.IndexFunc(fields, func(f any) bool { return isPredictor(f, 0) })
	if start < 0 || start+screens.Count > len(fields) {
		return schema
	}
	for i := range screens.Count {
		if !isPredictor(fields[start+i], i) {
			return schema
		}
	}
	top["fields"] = slices.Replace(fields, start, start+screens.Count, any(map[string]any{
		"name": packedField,
		"type": map[string]any{"type": "fixed", "name": "Predictors", "size": 8 * screens.Count},
	}))
	return top
}

// textAsBytes declares the strings of records and arrays as bytes. Avro writes both alike, and goavro then neither
// copies a text nor boxes it twice.
func textAsBytes(schema any) {
	eachObject(schema, func(object map[string]any) {
		for _, key := range []string{"type", "items"} {
			if object[key] == "string" {
				object[key] = "bytes"
			}
		}
	})
}
