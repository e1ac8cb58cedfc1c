package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/schemas"
)

func TestSchemasStayCompatibleWithEveryReleasedOne(t *testing.T) {
	forEachSample(t, func(t *testing.T, sample fs.FS) {
		names, err := fs.Glob(sample, "schemas/*.avsc")
		if err != nil || len(names) == 0 {
			t.Fatalf("the sample holds no schema: %v", err)
		}
		for _, name := range names {
			released, err := fs.ReadFile(sample, name)
			testenv.Must(t, err)
			current, err := schemas.Files.ReadFile(path.Base(name))
			testenv.Must(t, err)
			if err := compatible(t, string(released), string(current)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

func TestBreakingChangesAreToldFromHarmlessOnes(t *testing.T) {
	const before = `{"type": "record", "name": "A", "fields": [{"name": "id", "type": "string"},
		{"name": "bids", "type": {"type": "array", "items": {"type": "record", "name": "B", "fields": [{"name": "amount", "type": ["null", "double"]}]}}}]}`
	for _, change := range []struct {
		from, to string
		breaks   bool
	}{
		{`{"name": "amount"`, `{"name": "note", "type": "string", "default": ""}, {"name": "amount"`, false},
		{`"name": "id"`, `"doc": "Text.", "name": "id"`, false},
		{`{"name": "amount"`, `{"name": "note", "type": "string"}, {"name": "amount"`, true},
		{`{"name": "id", "type": "string"},`, ``, true},
		{`"double"`, `"float"`, true},
		{`["null", "double"]`, `"double"`, true},
		{`"name": "B"`, `"name": "C"`, true},
	} {
		if err := compatible(t, before, strings.Replace(before, change.from, change.to, 1)); (err != nil) != change.breaks {
			t.Errorf("%s to %s: %v", change.from, change.to, err)
		}
	}
}

// compatible holds each of two schemas to reading what the other wrote.
func compatible(t *testing.T, released, current string) error {
	var a, b any
	testenv.Must(t, json.Unmarshal([]byte(released), &a))
	testenv.Must(t, json.Unmarshal([]byte(current), &b))
	if err := reads(a, b); err != nil {
		return fmt.Errorf("an old reader fails: %w", err)
	}
	if err := reads(b, a); err != nil {
		return fmt.Errorf("an old writer fails: %w", err)
	}
	return nil
}

// reads is Avro's schema resolution without promotions, which hold in one direction only.
func reads(reader, writer any) error {
	r, _ := reader.(map[string]any)
	w, _ := writer.(map[string]any)
	rs, _ := reader.([]any)
	ws, _ := writer.([]any)
	switch {
	case rs != nil && len(rs) == len(ws):
		for i := range rs {
			if err := reads(rs[i], ws[i]); err != nil {
				return err
			}
		}
	case r["type"] == "array" && w["type"] == "array":
		return reads(r["items"], w["items"])
	case r["type"] == "record" && w["type"] == "record" && r["name"] == w["name"] && r["namespace"] == w["namespace"]:
		written := fieldsOf(w)
		for name, field := range fieldsOf(r) {
			if theirs, ok := written[name]; ok {
				if err := reads(field["type"], theirs["type"]); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
			} else if _, ok := field["default"]; !ok {
				return fmt.Errorf("%s is not written and has no default", name)
			}
		}
	case !reflect.DeepEqual(reader, writer):
		return fmt.Errorf("%v is not %v", writer, reader)
	}
	return nil
}

func fieldsOf(record map[string]any) map[any]map[string]any {
	fields := map[any]map[string]any{}
	for _, f := range record["fields"].([]any) {
		fields[f.(map[string]any)["name"]] = f.(map[string]any)
	}
	return fields
}
