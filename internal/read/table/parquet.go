package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/bidscreen/bidscreen/internal/read/input"
)

// parquetBatch is how many rows are decoded at once.
const parquetBatch = 64

// readParquet spells each value as a CSV file would, and hands the rows to the same grid, so that both mean the same.
func readParquet(t *Table, in *input.Stream, m *matcher) error {
	file, err := openParquet(in)
	if err != nil {
		return err
	}
	header := m.candidate(file.headers())
	if err := checkHeader(t, &header, 0); err != nil {
		return err
	}
	return newGrid(t, m, &header.match, 0).fill(file.eachRow)
}

// parquetFile is a file whose pages are within the limits.
type parquetFile struct {
	groups  []parquet.RowGroup
	columns []parquetColumn
	text    parquetBudget
}

func openParquet(in *input.Stream) (f *parquetFile, err error) {
	meter := input.NewMeter(in, "the size of the Parquet file")
	meter.Allow(maxParquetBytes)
	data, err := io.ReadAll(meter)
	if err != nil {
		return nil, err
	}
	f = &parquetFile{text: newParquetBudget(len(data), in.MaxBytes)}
	return f, decodeParquet(func() error {
		file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		if err != nil {
			return err
		}
		f.groups = file.RowGroups()
		if f.columns, err = parquetColumns(file); err != nil {
			return err
		}
		return checkParquetPages(data, file.Metadata(), f.text)
	})
}

// decodeParquet calls the decoders, which panic on some damaged files, and words their errors.
func decodeParquet(decode func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if _, isLimit := errors.AsType[*input.LimitError](err); err != nil && !isLimit {
			err = fmt.Errorf("the Parquet file is damaged or cut short: %s", input.Plain(err.Error()))
		}
	}()
	return decode()
}

func (f *parquetFile) headers() []string {
	headers := make([]string, len(f.columns))
	for i := range f.columns {
		headers[i] = f.columns[i].header
	}
	return headers
}

// eachRow numbers the rows from 1. The cells are valid until take returns.
func (f *parquetFile) eachRow(take func(number int, cells []cell) error) error {
	number := 0
	for _, group := range f.groups {
		err := f.eachRowOf(group, func(cells []cell) error {
			number++
			return take(number, cells)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *parquetFile) eachRowOf(group parquet.RowGroup, take func([]cell) error) error {
	rows := group.Rows()
	defer rows.Close()
	batch := make([]parquet.Row, parquetBatch)
	var cells []cell
	for left := group.NumRows(); left > 0; {
		var count int
		err := decodeParquet(func() (err error) {
			count, err = rows.ReadRows(batch[:min(left, parquetBatch)])
			if err != nil && (count == 0 || !errors.Is(err, io.EOF)) {
				return err
			}
			cells, err = f.appendCells(cells[:0], batch[:count])
			return err
		})
		if err != nil {
			return err
		}
		for i := range count {
			if err := take(cells[i*len(f.columns):][:len(f.columns)]); err != nil {
				return err
			}
		}
		left -= int64(count)
	}
	return nil
}

// appendCells gives each row a cell for every column.
func (f *parquetFile) appendCells(cells []cell, rows []parquet.Row) (_ []cell, err error) {
	for _, row := range rows {
		start := len(cells)
		for column, values := range row.Range {
			value := f.columns[column].cell(values)
			if err := f.text.spend(int64(len(value.text))); err != nil {
				return nil, err
			}
			cells = append(cells, value)
		}
		if len(cells)-start != len(f.columns) {
			return nil, errors.New("its columns differ in length")
		}
	}
	return cells, nil
}
