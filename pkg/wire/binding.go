package wire

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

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
	kind     kind
	goType   reflect.Type
	size     uintptr // of goType
	indirect bool    // Go holds a pointer to goType
	nullable bool    // the type is a union of null and one other
	required bool    // it is that of a field with no default
	usual    string  // the default of a text, which most events can share
	item     *shape
	fields   []field
	// sparse is true throughout an opening, whose JSON leaves out the added fields that say nothing, so that a case's hash holds.
	sparse bool
	// restate, if not nil, rewrites what a producer has put in another way into the schema's own fields.
	restate func(object map[string]any)
}

type field struct {
	name     string
	index    []int
	offset   uintptr
	shape    *shape
	fallback any // the schema's default
	// since is the version of the schemas that added the field. It is 0 for one of the first release.
	since int
	// zeroIsUnknown is true of an added number.
	zeroIsUnknown bool
}

// added is true of a field that the first release lacked. Producers were free to use its name for anything, so a value
// of another type is passed over.
func (f *field) added() bool { return f.since > 0 }

// binding is a topic's own schema, tied to its Go type.
type binding struct {
	text   string
	shape  *shape
	writer *writerSchema
	forms  map[uint64]form // writer and its earlier forms, by fingerprint
}

// form is a topic's own schema as it was in one version.
type form struct {
	*writerSchema
	version int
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
	b := &binding{text: string(source), forms: map[uint64]form{}}
	if err := b.addForms(); err != nil {
		return nil, err
	}
	var tree map[string]any
	if err := json.Unmarshal(source, &tree); err != nil {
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

// addForms derives the schemas of earlier releases, by taking away the newest fields until none was added.
func (b *binding) addForms() error {
	var schema any
	if err := json.Unmarshal([]byte(b.text), &schema); err != nil {
		return err
	}
	for {
		source, err := json.Marshal(schema)
		if err != nil {
			return err
		}
		w, err := newWriterSchema(string(source))
		if err != nil {
			return err
		}
		b.writer = cmp.Or(b.writer, w)
		version := dropNewestFields(schema)
		b.forms[w.fingerprint] = form{w, version}
		if version == 0 {
			return nil
		}
	}
}

// dropNewestFields removes the fields of the latest version from every record. It returns that version, or 0.
func dropNewestFields(schema any) int {
	newest := 0
	eachObject(schema, func(object map[string]any) { newest = max(newest, sinceOf(object)) })
	eachObject(schema, func(object map[string]any) {
		if fields, ok := object["fields"].([]any); ok && newest > 0 {
			object["fields"] = slices.DeleteFunc(fields, func(f any) bool { return sinceOf(f.(map[string]any)) == newest })
		}
	})
	return newest
}

func sinceOf(declared map[string]any) int {
	since, _ := declared[sinceKey].(float64)
	return int(since)
}

func shapeOf(schema any, goType reflect.Type) (*shape, error) {
	union, nullable := schema.([]any)
	if nullable {
		schema = union[1]
	}
	indirect := nullable && goType.Kind() == reflect.Pointer
	if indirect {
		goType = goType.Elem()
	}
	s, err := bareShape(schema, goType)
	if err != nil {
		return nil, err
	}
	s.nullable, s.indirect = nullable, indirect
	s.goType, s.size = goType, goType.Size()
	return s, nil
}

// bareShape is for a type that is no union.
func bareShape(schema any, goType reflect.Type) (*shape, error) {
	declared, compound := schema.(map[string]any)
	switch {
	case !compound:
		return plainShape(schema.(string), goType)
	case declared["type"] == "fixed" && goType == reflect.TypeFor[screens.Predictors]():
		return &shape{kind: predictors}, nil
	case declared["type"] == "array" && goType.Kind() == reflect.Slice:
		item, err := shapeOf(declared["items"], goType.Elem())
		if err == nil && item.indirect {
			err = fmt.Errorf("cannot hold a list in %v, whose items are pointers", goType)
		}
		return &shape{kind: array, item: item}, err
	case declared["type"] == "record" && goType.Kind() == reflect.Struct:
		return recordShape(declared["fields"].([]any), goType)
	}
	return nil, fmt.Errorf("cannot hold %s in %v", declared["type"], goType)
}

func plainShape(name string, goType reflect.Type) (*shape, error) {
	switch k := goType.Kind(); {
	case name == "string" && goType.Implements(reflect.TypeFor[encoding.TextAppender]()):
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
		inner.required = !optional
		bound := field{name: name, index: goField.Index, offset: offsetOf(goType, goField.Index), shape: inner, fallback: fallback, since: sinceOf(declared)}
		bound.zeroIsUnknown = bound.added() && goField.Type.Kind() == reflect.Float64
		s.fields = append(s.fields, bound)
	}
	for name := range unbound {
		return nil, fmt.Errorf("the schema has no field %s of %v", name, goType)
	}
	return s, nil
}

// offsetOf panics at an embedded pointer, whose fields are not in the struct.
func offsetOf(goType reflect.Type, index []int) (offset uintptr) {
	for _, i := range index {
		offset += goType.Field(i).Offset
		goType = goType.Field(i).Type
	}
	return offset
}

const packedField = "predictors"

// packPredictors replaces a run of the 81 predictors by one fixed of as many bytes. Avro writes both alike,
// and they are one array in Go.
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
