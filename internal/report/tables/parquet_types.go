package tables

import (
	"strconv"
	"time"

	"github.com/go-faster/jx"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// columnType is a type of Parquet, and how a value of it is made from its spelling in JSON.
type columnType struct {
	node  parquet.Node
	parse func(text []byte) (parquet.Value, error)
}

var (
	texts      = &columnType{parquet.Optional(parquet.String()), parseText}
	lists      = &columnType{parquet.List(parquet.String()), parseText}
	numbers    = &columnType{parquet.Optional(parquet.Leaf(parquet.DoubleType)), parseNumber}
	integers   = &columnType{parquet.Optional(parquet.Int(64)), parseInteger}
	booleans   = &columnType{parquet.Optional(parquet.Leaf(parquet.BooleanType)), parseBoolean}
	dates      = &columnType{parquet.Optional(parquet.Date()), parseDate}
	timestamps = &columnType{parquet.Optional(parquet.Timestamp(parquet.Millisecond)), parseTimestamp}
	nulls      = &columnType{node: parquet.Optional(parquet.Leaf(nullType{parquet.Int32Type}))}
)

// typeOf gives a column the type of its JSON. JSON has no dates and no integers, so those go by the column's name,
// which means the same in every command.
func typeOf(name string, kind jx.Type) *columnType {
	switch kind {
	case jx.Array:
		return lists
	case jx.Bool:
		return booleans
	}
	switch name {
	case "date", "from", "to", "opened", "began", "ended":
		return dates
	case "at", "published":
		return timestamps
	case "bids", "tenders", "flagged_tenders", "wins", "size", "rank", "partition", "offset", "runs", "awards":
		return integers
	}
	if kind == jx.String {
		return texts
	}
	return numbers // only a number is ever null
}

// appendTo reads a cell into a row. An empty text is null.
func (c *columnType) appendTo(row parquet.Row, column int, d *jx.Decoder) (parquet.Row, error) {
	start := len(row)
	add := func(d *jx.Decoder) error {
		text, err := scalar(d)
		if err != nil || len(text) == 0 && c != lists {
			return err
		}
		value, err := c.parse(text)
		repeated := min(len(row)-start, 1)
		row = append(row, value.Level(repeated, 1, column))
		return err
	}
	var err error
	if c == lists {
		err = d.Arr(add)
	} else {
		err = add(d)
	}
	if len(row) == start {
		row = append(row, parquet.NullValue().Level(0, 0, column))
	}
	return row, err
}

// scalar reads a string without its quotes, null as nothing, and any other value as it is written.
func scalar(d *jx.Decoder) ([]byte, error) {
	switch d.Next() {
	case jx.String:
		return d.StrBytes()
	case jx.Null:
		return nil, d.Null()
	}
	return d.Raw()
}

func parseText(text []byte) (parquet.Value, error) { return parquet.ByteArrayValue(text), nil }

func parseNumber(text []byte) (parquet.Value, error) {
	x, err := strconv.ParseFloat(string(text), 64)
	return parquet.DoubleValue(x), err
}

func parseInteger(text []byte) (parquet.Value, error) {
	n, err := strconv.ParseInt(string(text), 10, 64)
	return parquet.Int64Value(n), err
}

func parseBoolean(text []byte) (parquet.Value, error) {
	return parquet.BooleanValue(string(text) == "true"), nil
}

func parseDate(text []byte) (parquet.Value, error) {
	const secondsPerDay = 24 * 60 * 60
	t, err := time.Parse(time.DateOnly, string(text))
	return parquet.Int32Value(int32(t.Unix() / secondsPerDay)), err
}

func parseTimestamp(text []byte) (parquet.Value, error) {
	t, err := time.Parse(time.RFC3339, string(text))
	return parquet.Int64Value(t.UnixMilli()), err
}

// nullType is Parquet's type of a column without values, which parquet-go reads but does not offer.
type nullType struct{ parquet.Type }

func (nullType) LogicalType() *format.LogicalType {
	return &format.LogicalType{Value: &format.NullType{}}
}

func (nullType) ConvertedType() *deprecated.ConvertedType { return nil }
