package table_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

type pricedRow struct {
	Item  string   `parquet:"item,dict"`
	Cents int64    `parquet:"price,decimal(3:18)"`
	Parts []string `parquet:"parts,list"`
}

var pricedSchema = table.Schema{
	Fields:   []table.Field{{Name: "item", Kind: table.Key}, {Name: "price", Kind: table.Number}, {Name: "parts"}},
	Required: [][]string{{"item"}},
}

func parquetOf(t *testing.T, rows ...pricedRow) []byte {
	var file bytes.Buffer
	testenv.Must(t, parquet.Write(&file, rows, parquet.Compression(&parquet.Zstd)))
	return file.Bytes()
}

func readPriced(file []byte, maxBytes int64) (*table.Table, error) {
	in, err := input.Open("prices", bytes.NewReader(file), "", maxBytes)
	if err != nil {
		return nil, err
	}
	return table.Read(in, &pricedSchema, table.Options{})
}

func TestParquetValuesAreNeverAmbiguous(t *testing.T) {
	read, err := readPriced(parquetOf(t, pricedRow{"salt", -1234, []string{"a|b", "c"}}), 0)
	testenv.Must(t, err)
	price, _ := read.Column("price").Number(0)
	if parts := read.Column("parts").List(0); price != -1.234 || !slices.Equal(parts, []string{"a|b", "c"}) || read.Row(0) != 1 {
		t.Errorf("got %v and %q in row %d", price, parts, read.Row(0))
	}
}

func TestATextThatStartsLikeParquetIsText(t *testing.T) {
	read, err := readPriced([]byte("PAR1,item\n1,salt\n"), 0)
	testenv.Must(t, err)
	testenv.Contains(t, read.Column("item").Text(0), "salt")
}

func TestParquetIsBoundedByWhatItExpandsTo(t *testing.T) {
	const limit = 100_000
	for name, rows := range map[string][]pricedRow{
		"a large page":    {{Parts: slices.Repeat([]string{strings.Repeat("x", 100)}, limit/50)}},
		"many rows":       make([]pricedRow, limit),
		"a repeated text": slices.Repeat([]pricedRow{{Item: strings.Repeat("x", limit/10)}}, 20),
	} {
		_, err := readPriced(parquetOf(t, rows...), limit)
		if past, ok := errors.AsType[*input.LimitError](err); !ok || !strings.Contains(past.What, "expanded") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestDamagedParquetIsAnErrorThatNamesTheFile(t *testing.T) {
	file := parquetOf(t, pricedRow{"salt", 1, []string{"a"}}, pricedRow{"sand", 2, nil})
	_, err := readPriced(file[:len(file)-9], 0)
	if err == nil || !strings.HasPrefix(err.Error(), "prices: the Parquet file is damaged or cut short") {
		t.Errorf("got %v", err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		damaged := bytes.Clone(file)
		damaged[random.IntN(len(file))] = byte(random.Uint32())
		if _, err := readPriced(damaged, 1<<20); err != nil && !strings.HasPrefix(err.Error(), "prices") {
			t.Errorf("got %v", err)
		}
	}
}
