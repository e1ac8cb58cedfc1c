package wire

import (
	"cmp"
	"errors"
	"fmt"
)

// repeatFinder looks for the parts of a schema that repeat without reading a byte. goavro would follow them until
// the stack or the memory ran out, on an event of a few bytes.
type repeatFinder struct {
	sized   int             // the types so far that take at least a byte
	entered map[string]int  // sized at the start of each record that is being walked
	empty   map[string]bool // whether each record so far takes no byte
	err     error
}

// refuseUnbounded fails for a schema with which the work of reading is not bounded by the size of the event.
func refuseUnbounded(schema any) error {
	f := repeatFinder{entered: map[string]int{}, empty: map[string]bool{}}
	f.walk(schema, "", false)
	return f.err
}

// walk counts a type, and reports whether it takes no byte. A branch is a union's or a map's, so a byte precedes it.
func (f *repeatFinder) walk(schema any, space string, branch bool) (empty bool) {
	before := f.sized
	switch s := schema.(type) {
	case string:
		name := s // goavro looks outside the namespace first
		if _, declared := f.empty[name]; !declared {
			name = fullName(s, space)
		}
		start, open := f.entered[name]
		if open && start == f.sized || f.empty[name] && !branch {
			f.err = cmp.Or(f.err, fmt.Errorf("the type %.100q is repeated with no data in between", name))
		}
		if s != "null" && !f.empty[name] {
			f.sized++
		}
	case []any:
		f.sized++
		for _, inner := range s {
			f.walk(inner, space, true)
		}
	case map[string]any:
		f.walkObject(s, space, branch)
	}
	return f.sized == before
}

func (f *repeatFinder) walkObject(s map[string]any, space string, branch bool) {
	switch s["type"] {
	case "array":
		f.sized++
		if f.walk(s["items"], space, false) {
			f.err = cmp.Or(f.err, errors.New("it has a list whose items hold no data"))
		}
	case "map":
		f.sized++
		f.walk(s["values"], space, true)
	case "fixed":
		f.sized++
		if size, _ := s["size"].(float64); size < 1 {
			f.err = cmp.Or(f.err, errors.New("it has a fixed type of no data: its size must be a number from 1"))
		}
	case "record":
		name, inner := declaredName(s, space)
		f.entered[name], f.empty[name] = f.sized, false
		fields, _ := s["fields"].([]any)
		for _, field := range fields {
			f.walk(field, inner, false)
		}
		f.empty[name] = f.entered[name] == f.sized
		delete(f.entered, name)
	default:
		f.walk(s["type"], space, branch)
	}
}
