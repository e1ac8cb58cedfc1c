package wire

import (
	"encoding/binary"
	"math"
	"reflect"

	"github.com/bidscreen/bidscreen/pkg/screens"
)

// native is a value as goavro encodes it. It is kept from one event to the next and changed only where they differ,
// since making its maps and boxes costs several times as much as encoding them. The zero value is null.
type native struct {
	datum any            // what goavro is given: nil, bare or union
	bare  any            // the last value that was not null
	union map[string]any // holds bare
	parts []native       // a record's fields, or an array's items
	items []any
}

// set makes n stand for v. It reports whether datum has been replaced, which changes within a map or list do not need.
func (n *native) set(s *shape, v reflect.Value) (replaced bool) {
	v, ok := s.present(v)
	if !ok {
		replaced, n.datum = n.datum != nil, nil
		return replaced
	}
	replaced = n.setBare(s, v)
	if s.branch == "" {
		if replaced {
			n.datum = n.bare
		}
		return replaced
	}
	if n.union == nil {
		n.union = map[string]any{}
	}
	if replaced {
		n.union[s.branch] = n.bare
	}
	replaced, n.datum = n.datum == nil, n.union
	return replaced
}

func (n *native) setBare(s *shape, v reflect.Value) (replaced bool) {
	switch s.kind {
	case text:
		return box(n, v.String())
	case spelled:
		return box(n, spell(v))
	case long:
		return box(n, v.Int())
	case boolean:
		return box(n, v.Bool())
	case double:
		n.bare = v.Float() // equality would take one zero for the other
	case octets:
		n.bare = v.Bytes()
	case array:
		return n.setArray(s, v)
	case record:
		return n.setRecord(s, v)
	case predictors:
		replaced = n.bare == nil
		if replaced {
			n.bare = make([]byte, 8*screens.Count)
		}
		packed := n.bare.([]byte)
		for i, x := range predictorsOf(v) {
			binary.LittleEndian.PutUint64(packed[8*i:], math.Float64bits(x))
		}
		return replaced
	}
	return true
}

func box[V comparable](n *native, value V) (replaced bool) {
	if before, ok := n.bare.(V); ok && before == value {
		return false
	}
	n.bare = value
	return true
}

func (n *native) setArray(s *shape, v reflect.Value) (replaced bool) {
	count := v.Len()
	if missing := count - len(n.parts); missing > 0 {
		n.parts, n.items = append(n.parts, make([]native, missing)...), append(n.items, make([]any, missing)...)
	}
	for i := range count {
		if n.parts[i].set(s.item, v.Index(i)) {
			n.items[i] = n.parts[i].datum
		}
	}
	// The items move only when they grow, and then the length differs too.
	if before, ok := n.bare.([]any); ok && len(before) == count {
		return false
	}
	n.bare = n.items[:count]
	return true
}

func (n *native) setRecord(s *shape, v reflect.Value) (replaced bool) {
	replaced = n.bare == nil
	if replaced {
		n.bare, n.parts = make(map[string]any, len(s.fields)), make([]native, len(s.fields))
	}
	fields := n.bare.(map[string]any)
	for i := range s.fields {
		f, part := &s.fields[i], &n.parts[i]
		if part.set(f.shape, f.of(v)) || replaced {
			fields[f.name] = part.datum
		}
	}
	return replaced
}
