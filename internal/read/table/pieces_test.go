package table

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

var piecesSchema = Schema{
	Fields: []Field{{Name: "tender_id", Kind: Key, Bounded: true}, {Name: "title"}, {Name: "bidder_id", Kind: Firm}, {Name: "amount", Kind: Amount},
		{Name: "floor", Kind: Extra}},
	Required: [][]string{{"tender_id"}, {"amount"}},
}

const piecesHeader = "tender_id,title,bidder_id,amount,floor\n"

// awkwardFile is a file with all that makes a row depend on its neighbours, and the place and title of each of its rows.
type awkwardFile struct {
	text strings.Builder
	rows []string
}

func (f *awkwardFile) nextLine() int { return strings.Count(f.text.String(), "\n") + 1 }

func newAwkwardFile(random *rand.Rand, rows int) *awkwardFile {
	titles := [][2]string{ // as written, and as meant
		{"road", "road"}, {"", ""}, {"café", "café"}, {`"a, b"`, "a, b"}, {` spaced`, "spaced"}, {`12" pipe`, `12" pipe`}, {`"say ""x"""`, `say "x"`},
		{"\"two\nlines\"", "two\nlines"}, {"\"like\nT1,a row,F1,5.5,\n\nT2,\"\"\"", "like\nT1,a row,F1,5.5,\n\nT2,\""},
	}
	amounts := []string{"100.5", "100.5", "7", "", "none", `"8,25"`, "EUR 3.5"}
	f := new(awkwardFile)
	f.text.WriteString(piecesHeader + ",,,in euros,\n")
	id := "T0"
	for range rows {
		if random.IntN(3) == 0 {
			id = fmt.Sprint("T", random.IntN(rows/2))
		}
		title := titles[random.IntN(len(titles))]
		f.rows = append(f.rows, fmt.Sprintf("%d %s %q", f.nextLine(), id, title[1]))
		fmt.Fprintf(&f.text, "%s,%s,F%d,%s,%s\n", id, title[0], random.IntN(9), amounts[random.IntN(len(amounts))], amounts[random.IntN(5)])
		others := []string{"\n", ",,,,\n", "---,---\n", piecesHeader, id + " Total,,,9.5,\n"}
		if other := random.IntN(3 * len(others)); other < len(others) {
			f.text.WriteString(others[other])
		}
	}
	return f
}

// describe gives all that a table holds, after the place and title of each row.
func describe(t *Table) (rows []string, all string) {
	text := fmt.Appendf(nil, "%+v", t.Layout)
	for row := range t.Len() {
		rows = append(rows, fmt.Sprintf("%d %s %q", t.Row(row), t.Column("tender_id").Text(row), t.Column("title").Text(row)))
		text = fmt.Appendln(text, t.Ragged(row), t.Column("title").Code(row), t.Column("bidder_id").Text(row))
		for _, c := range []*Column{t.Column("amount"), t.Column("floor")} {
			x, currency := c.Number(row)
			text = fmt.Appendln(text, c.Code(row), x, currency, c.Flaw(row))
		}
	}
	return rows, string(text)
}

func readInPieces(from io.Reader, encoding string, pieceBytes int) (*Table, error) {
	in, err := input.Open("f.csv", from, encoding, 0)
	if err != nil {
		return nil, err
	}
	return Read(in, &piecesSchema, Options{pieceBytes: pieceBytes})
}

// disguise gives a text in one of the forms that mean the same.
func disguise(t *testing.T, form int, text string) (from io.Reader, encoding string) {
	var err error
	switch form % 6 {
	case 1:
		text = strings.ReplaceAll(text, "\n", "\r\n")
	case 2:
		text, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	case 3:
		encoding = "windows-1252"
		text, err = charmap.Windows1252.NewEncoder().String(text)
	case 4:
		text = zipped(t, text)
	case 5:
		return iotest.OneByteReader(strings.NewReader(strings.ReplaceAll(text, "\n", "\r"))), ""
	}
	testenv.Must(t, err)
	return strings.NewReader(text), encoding
}

func zipped(t *testing.T, text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, text)
	testenv.Must(t, err)
	testenv.Must(t, w.Close())
	return out.String()
}

func TestATableDoesNotDependOnWhereItIsCutIntoPieces(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 4 {
		file := newAwkwardFile(random, 120)
		whole, err := readInPieces(strings.NewReader(file.text.String()), "", 0)
		testenv.Must(t, err)
		_, want := describe(whole)
		for form := range 18 {
			size := 1 + random.IntN(1<<random.IntN(11))
			from, encoding := disguise(t, form, file.text.String())
			table, err := readInPieces(from, encoding, size)
			testenv.Must(t, err)
			if rows, got := describe(table); fmt.Sprint(rows) != fmt.Sprint(file.rows) || got != want {
				t.Fatalf("form %d in pieces of %d bytes gives\n%v\n%s\nand not\n%v\n%s", form, size, rows, got, file.rows, want)
			}
		}
	}
}

func TestAnErrorNamesItsRowWhereverTheTableIsCut(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for bad, cause := range map[string]string{
		"T1,\"open,F1,5.5,\nT2,\"a\",F1,5.5,\n": ": a quotation mark opens a value",
		"#REF!,a,F1,5.5,\n":                     `, column "tender_id": "#REF!" is a spreadsheet's error`,
		"T1,a,1.5E+11,5.5,\n":                   `, column "bidder_id": "1.5E+11" is an id that a spreadsheet has rounded`,
	} {
		for form := range 24 {
			file := newAwkwardFile(random, 2+random.IntN(100))
			want := fmt.Sprintf("f.csv, row %d%s", file.nextLine(), cause)
			from, encoding := disguise(t, form, file.text.String()+bad+"#NAME?,a later error,F1,5.5,\n")
			size := 1 + random.IntN(1<<random.IntN(11))
			if _, err := readInPieces(from, encoding, size); !strings.HasPrefix(fmt.Sprint(err), want) {
				t.Errorf("form %d in pieces of %d bytes gives %v, and not %s", form, size, err, want)
			}
		}
	}
}

func TestALimitNamesItsRowWhereverTheTableIsCut(t *testing.T) {
	const row = "T1,,,5,\n"
	long := strings.Repeat("x", input.MaxRowBytes)
	whole := zipped(t, piecesHeader+strings.Repeat(row+"T2,,,5,\n", 20_000))
	for want, text := range map[string]string{
		"row 3: the length of the row":     piecesHeader + row + "T2," + long + ",,5,\n" + row,
		"row 4: the length of the row":     piecesHeader + row + row + "T2,\"" + strings.Repeat(long[:1000]+"\n", 1100),
		"row 40002: the gzip data is dama": whole[:len(whole)-4],
		`row 200002, column "tender_id"`:   piecesHeader + strings.Repeat(row+"T2,,,5,\n", MaxTenderRows+1),
	} {
		for _, size := range []int{100_000, 3 * input.MaxRowBytes} {
			if _, err := readInPieces(strings.NewReader(text), "", size); !strings.HasPrefix(fmt.Sprint(err), "f.csv, "+want) {
				t.Errorf("pieces of %d bytes give %v, and not %s", size, err, want)
			}
		}
	}
}
