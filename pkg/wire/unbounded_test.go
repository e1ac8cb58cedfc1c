package wire

import (
	"fmt"
	"strings"
	"testing"
)

func TestASchemaThatRepeatsWithoutDataIsRefused(t *testing.T) {
	record := func(name string, types ...string) string {
		for i := range types {
			types[i] = fmt.Sprintf(`{"name": "f%d", "type": %s}`, i, types[i])
		}
		return fmt.Sprintf(`{"type": "record", "name": %q, "fields": [%s]}`, name, strings.Join(types, ","))
	}
	list := func(items string) string { return `{"type": "array", "items": ` + items + "}" }
	for schema, refused := range map[string]bool{
		record("A", `"A"`): true,
		record("x.A", `"null"`, record("B", `"x.A"`)):                    true,
		record("x.A", record("y.B", `{"type": "B"}`)):                    true,
		record("A", record("x.B", `"A"`)):                                true,
		record("A", list(`{"type": "fixed", "name": "F", "size": "0"}`)): true,
		record("A", list(`"null"`)):                                      true,
		record("A", list(record("B", `"null"`))):                         true,
		record("A", record("B", `"null"`), `"B"`):                        true, // thirty such steps make a billion records
		record("A", `["null", "A"]`, list(`"A"`)):                        false,
		record("A", `["null", `+record("B", `"A"`)+`]`):                  false,
		record("A", record("B", `"null"`), `["null", "B"]`):              false,
		record("A", record("B", `"int"`), list(`"B"`)):                   false,
	} {
		if err := new(Codec).AddWriterSchema(schema); refused != (err != nil) || refused && !strings.Contains(err.Error(), "no data") {
			t.Errorf("%s: %v", schema, err)
		}
	}
}
