package tables

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/go-faster/jx"
	"github.com/parquet-go/parquet-go"
)

// rowsPerGroup bounds what is held in memory: a group of rows is written only once it is whole.
const rowsPerGroup = 1 << 16

// ParquetWriter makes a Parquet file of what one Layout of that format writes: a JSON array of the columns' names, and
// then JSON Lines. So rows can be made on all cores and sent in any pieces, as in the other formats.
type ParquetWriter struct {
	out     io.Writer
	partial []byte // the start of a line
	names   []string
	types   []*columnType
	file    *parquet.GenericWriter[any] // nil until the first row shows the types
	decoder jx.Decoder
	row     parquet.Row
}

// NewParquetWriter returns a writer whose file is whole only after Close.
func NewParquetWriter(out io.Writer) *ParquetWriter { return &ParquetWriter{out: out} }

func (w *ParquetWriter) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		w.partial = append(w.partial, line...)
		if line[len(line)-1] != '\n' {
			break
		}
		if err := w.takeLine(w.partial); err != nil {
			return 0, fmt.Errorf("writing Parquet: %w", err)
		}
		w.partial = w.partial[:0]
	}
	return len(p), nil
}

func (w *ParquetWriter) takeLine(line []byte) error {
	if w.names == nil {
		return json.Unmarshal(line, &w.names)
	}
	if w.file == nil {
		err := w.eachCell(line, func(column int, d *jx.Decoder) error {
			w.types = append(w.types, typeOf(w.names[column], d.Next()))
			return d.Skip()
		})
		if err != nil {
			return err
		}
		w.open()
	}
	w.row = w.row[:0]
	err := w.eachCell(line, func(column int, d *jx.Decoder) (err error) {
		w.row, err = w.types[column].appendTo(w.row, column, d)
		return err
	})
	if err != nil {
		return err
	}
	_, err = w.file.WriteRows([]parquet.Row{w.row})
	return err
}

func (w *ParquetWriter) eachCell(line []byte, take func(column int, d *jx.Decoder) error) error {
	column := 0
	w.decoder.ResetBytes(line)
	return w.decoder.ObjBytes(func(d *jx.Decoder, name []byte) error {
		if err := take(column, d); err != nil {
			return fmt.Errorf("column %s: %w", name, err)
		}
		column++
		return nil
	})
}

func (w *ParquetWriter) open() {
	columns := orderedGroup{Group: parquet.Group{}}
	for i, name := range w.names {
		columns.Group[name] = w.types[i].node
		columns.fields = append(columns.fields, parquet.Group{name: w.types[i].node}.Fields()...)
	}
	w.file = parquet.NewGenericWriter[any](w.out, parquet.NewSchema("bidscreen", columns),
		parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowsPerGroup), parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.RLEDictionary))
}

// Close ends the file. Without rows to show their types, the columns have the type null, which merges with any other.
func (w *ParquetWriter) Close() error {
	if w.names == nil {
		return errors.New("there is no table to write as Parquet")
	}
	if w.file == nil {
		for range w.names {
			w.types = append(w.types, nulls)
		}
		w.open()
	}
	return w.file.Close()
}

// orderedGroup keeps columns in their order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }
