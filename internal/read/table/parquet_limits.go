package table

import (
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/bidscreen/bidscreen/internal/read/input"
)

// The limits on a Parquet file.
const (
	// maxParquetBytes bounds the file, which is held in memory.
	maxParquetBytes = 2 << 30
	// maxParquetColumns is that of a spreadsheet.
	maxParquetColumns = 1 << 14
	// maxHeldPageBytes bounds the pages that are open at once: the largest of each column, and its dictionary.
	maxHeldPageBytes = 1 << 30
	// A file may grow to maxParquetGrowth times its size, beyond the first freeParquetBytes. That is more than
	// input.MaxExpansion, since Parquet keeps a value that rows repeat in next to nothing.
	maxParquetGrowth = 2000
	freeParquetBytes = 256 << 20
	// parquetValueBytes is what a value takes once decoded, however few bits it has in the file.
	parquetValueBytes = 4
)

// parquetBudget bounds what a file becomes.
type parquetBudget struct{ limit, spent int64 }

func newParquetBudget(fileBytes int, maxBytes int64) parquetBudget {
	return parquetBudget{limit: min(maxBytes, freeParquetBytes+maxParquetGrowth*int64(fileBytes))}
}

func (b *parquetBudget) spend(bytes int64) error {
	b.spent += bytes
	if b.spent > b.limit {
		return &input.LimitError{What: "the expanded size of the Parquet file", Limit: b.limit, Unit: "bytes"}
	}
	return nil
}

// checkParquetPages adds up the pages before any is decompressed. It goes by their own headers, to which the decoder
// holds them, and not by the footer's totals, which nothing checks.
func checkParquetPages(data []byte, footer *format.FileMetaData, budget parquetBudget) error {
	for _, group := range footer.RowGroups {
		var held int64
		for i := range group.Columns {
			largest, err := checkParquetChunk(data, &group.Columns[i].MetaData, &budget)
			if err != nil {
				return err
			}
			held += largest
		}
		if held > maxHeldPageBytes {
			return &input.LimitError{What: "the size of the Parquet pages that hold one row", Limit: maxHeldPageBytes, Unit: "bytes"}
		}
	}
	return nil
}

var errPageOutside = errors.New("a page lies outside the file")

// checkParquetChunk spends the pages of one column in one group of rows, and says how much of them is held at once.
func checkParquetChunk(data []byte, chunk *format.ColumnMetaData, budget *parquetBudget) (held int64, err error) {
	if chunk.NumValues == 0 {
		return 0, nil
	}
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset > 0 && chunk.DictionaryPageOffset < start {
		start = chunk.DictionaryPageOffset
	}
	if start < 0 || chunk.TotalCompressedSize < 0 || chunk.TotalCompressedSize > int64(len(data))-start {
		return 0, errPageOutside
	}
	var dictionary, largest int64
	for rest := data[start:][:chunk.TotalCompressedSize]; len(rest) > 0; {
		var page format.PageHeader
		reader := new(thrift.CompactProtocol).NewReaderFromBytes(rest)
		if err := thrift.NewDecoder(reader).Decode(&page); err != nil {
			return 0, err
		}
		rest = rest[reader.BytesRead():]
		if page.CompressedPageSize < 0 || int(page.CompressedPageSize) > len(rest) {
			return 0, errPageOutside
		}
		rest = rest[page.CompressedPageSize:]
		size := decodedBytes(&page)
		if err := budget.spend(size); err != nil {
			return 0, err
		}
		if page.Type == format.DictionaryPage {
			dictionary += size
		} else {
			largest = max(largest, size)
		}
	}
	return dictionary + largest, nil
}

func decodedBytes(page *format.PageHeader) int64 {
	values := max(page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues, page.DictionaryPageHeader.V.NumValues)
	return max(int64(page.UncompressedPageSize), int64(values)*parquetValueBytes, 1)
}
