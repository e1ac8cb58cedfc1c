package columns_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
)

// One function describes a format for both writing and reading.
func Example() {
	format := func(l *columns.Lists[int32]) func(*columns.Coder) {
		return func(c *columns.Coder) { columns.Nested(c, l) }
	}
	var written, read columns.Lists[int32]
	written.Append(1, 2)
	written.Append()
	written.Append(3)
	payload, _ := columns.Encode(format(&written))
	err := columns.Decode(payload, format(&read))
	fmt.Println(read.At(0), read.At(1), read.At(2), err)
	// Output: [1 2] [] [3] <nil>
}

func TestColumnsThatContradictTheirFormatAreCorrupt(t *testing.T) {
	numbers := []int32{0, 5}
	payload, err := columns.Encode(func(c *columns.Coder) {
		columns.Numbers(c, &numbers)
		columns.Numbers(c, &numbers)
	})
	testenv.Must(t, err)
	var a, b []int32
	for name, format := range map[string]func(*columns.Coder){
		"too few rows":     func(c *columns.Coder) { columns.Rows(c, 3, &a, &b) },
		"a column over":    func(c *columns.Coder) { columns.Rows(c, 2, &a) },
		"a column short":   func(c *columns.Coder) { columns.Rows(c, 2, &a, &b, &a) },
		"a list too long":  func(c *columns.Coder) { columns.Nested(c, &columns.Lists[int32]{}) },
		"a wild reference": func(c *columns.Coder) { columns.Rows(c, 2, &a, &b); c.References(a, 5) },
	} {
		if err := columns.Decode(payload, format); !errors.Is(err, envelope.ErrCorrupt) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
