package table

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"uuid"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/bidscreen/bidscreen/internal/read/input"
)

// parquetColumn is a column that holds values, and not other columns.
type parquetColumn struct {
	header string
	isList bool
	spell  func(parquet.Value) cell

	// Neighbours are often equal, and are then spelled once.
	last     parquet.Value
	lastCell cell
}

// parquetColumns names the members of a struct "struct.member", as those of a JSON object are.
func parquetColumns(file *parquet.File) ([]parquetColumn, error) {
	var columns []parquetColumn
	zones := arrowZones(file)
	for _, top := range file.Root().Columns() {
		leaves := appendLeaves(nil, top)
		for _, leaf := range leaves {
			c := parquetColumn{header: strings.Join(leaf.Path(), "."), isList: leaf.MaxRepetitionLevel() > 0}
			if c.isList && len(leaves) == 1 {
				c.header = top.Name()
			}
			c.spell = spellerOf(leaf.Type(), zones[top.Name()])
			columns = append(columns, c)
		}
	}
	if len(columns) > maxParquetColumns {
		return nil, &input.LimitError{What: "the width of the Parquet file", Limit: maxParquetColumns, Unit: "columns"}
	}
	return columns, nil
}

func appendLeaves(leaves []*parquet.Column, c *parquet.Column) []*parquet.Column {
	if c.Leaf() {
		return append(leaves, c)
	}
	for _, child := range c.Columns() {
		leaves = appendLeaves(leaves, child)
	}
	return leaves
}

// cell spells a row's value, or the values of its list.
func (c *parquetColumn) cell(values []parquet.Value) cell {
	if c.isList {
		return c.list(values)
	}
	value := values[0]
	switch {
	case value.IsNull():
		return cell{}
	case c.last.IsNull() || !parquet.Equal(value, c.last):
		c.last, c.lastCell = value.Clone(), c.spell(value)
	}
	return c.lastCell
}

func (c *parquetColumn) list(values []parquet.Value) cell {
	var items strings.Builder
	for _, value := range values {
		if !value.IsNull() && items.Len() <= input.MaxCellBytes { // past it, the column refuses the cell
			items.WriteString(listMark + c.spell(value).text)
		}
	}
	return cell{text: items.String()}
}

// spellerOf goes by what a column's type means, or else by how it is stored. Zone is empty where none is known.
func spellerOf(t parquet.Type, zone string) func(parquet.Value) cell {
	var meaning format.LogicalTypeValue
	if logical := t.LogicalType(); logical != nil {
		meaning = logical.Value
	}
	switch meaning := meaning.(type) {
	case *format.DecimalType:
		return func(v parquet.Value) cell { return spellDecimal(v, meaning.Scale) }
	case *format.DateType:
		return func(v parquet.Value) cell {
			return cell{text: time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int32())).Format(time.DateOnly)}
		}
	case *format.TimestampType:
		unit, location := meaning.Unit.Value.Duration(), locationOf(zone)
		return func(v parquet.Value) cell { return spellMoment(momentOf(v.Int64(), unit).In(location)) }
	case *format.UUIDType:
		return func(v parquet.Value) cell { return cell{text: uuid.UUID(v.ByteArray()).String()} }
	case *format.IntType:
		if !meaning.IsSigned {
			return spellUnsigned
		}
	}
	if t.Kind() == parquet.Int96 {
		location := locationOf(zone)
		return func(v parquet.Value) cell { return spellMoment(julianMoment(v).In(location)) }
	}
	return spellStored
}

func spellStored(v parquet.Value) cell {
	switch v.Kind() {
	case parquet.Boolean:
		return cell{text: strconv.FormatBool(v.Boolean())}
	case parquet.Int32:
		return cell{text: strconv.Itoa(int(v.Int32())), exact: true}
	case parquet.Int64:
		return cell{text: strconv.FormatInt(v.Int64(), 10), exact: true}
	case parquet.Float:
		return spellFloat(float64(v.Float()), 32)
	case parquet.Double:
		return spellFloat(v.Double(), 64)
	}
	return cell{text: string(v.ByteArray())}
}

func spellUnsigned(v parquet.Value) cell {
	n := v.Uint64()
	if v.Kind() == parquet.Int32 {
		n = uint64(v.Uint32())
	}
	return cell{text: strconv.FormatUint(n, 10), exact: true}
}

// spellFloat takes NaN for a missing value, as pandas does.
func spellFloat(x float64, bits int) cell {
	if math.IsNaN(x) {
		return cell{}
	}
	return cell{text: strconv.FormatFloat(x, 'f', -1, bits), exact: true}
}

// The widest decimal of any writer has 256 bits, which hold 76 digits.
const maxDecimalBytes, maxDecimalDigits = 32, 76

func spellDecimal(v parquet.Value, scale int32) cell {
	unscaled := new(big.Int)
	switch v.Kind() {
	case parquet.Int32:
		unscaled.SetInt64(int64(v.Int32()))
	case parquet.Int64:
		unscaled.SetInt64(v.Int64())
	default: // two's complement, the highest byte first
		raw := v.ByteArray()
		if len(raw) > maxDecimalBytes {
			return unshowable
		}
		unscaled.SetBytes(raw)
		if len(raw) > 0 && int8(raw[0]) < 0 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
	}
	if scale < 0 || scale > maxDecimalDigits {
		return unshowable
	}
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return cell{text: new(big.Rat).SetFrac(unscaled, divisor).FloatString(int(scale)), exact: true}
}

func momentOf(count int64, unit time.Duration) time.Time {
	perSecond := int64(time.Second / unit)
	return time.Unix(count/perSecond, count%perSecond*int64(unit))
}

// julianMoment reads the timestamp of Spark and Hive: the nanoseconds of a day, and its Julian number.
func julianMoment(v parquet.Value) time.Time {
	const julianDayOf1970 = 2440588
	parts := v.Int96()
	nanoseconds := int64(parts[1])<<32 | int64(parts[0])
	return time.Unix(0, nanoseconds).UTC().AddDate(0, 0, int(parts[2])-julianDayOf1970)
}

func spellMoment(t time.Time) cell { return cell{text: t.Format(time.RFC3339Nano)} }
