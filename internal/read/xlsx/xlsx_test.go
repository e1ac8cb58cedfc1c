package xlsx_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/xlsx"
)

// workbook has one sheet, counts days from 1904, and has the styles 1 (a date) and 2 (a custom format).
func workbook(sheet, shared, format string) *bytes.Buffer {
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	for name, content := range map[string]string{
		"xl/workbook.xml": `<workbook><workbookPr date1904="1"/><sheets><sheet name="Bids" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="/xl/one.xml"/>
			<Relationship Id="b" Type="x/sharedStrings" Target="texts.xml"/><Relationship Id="c" Type="x/styles" Target="styles.xml"/></Relationships>`,
		"xl/one.xml":   sheet,
		"xl/texts.xml": "<sst>" + shared + "</sst>",
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="` + format + `"/></numFmts>
			<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
	} {
		header := &zip.FileHeader{Name: name}
		if len(content) > 1<<20 {
			header.Method = zip.Deflate
		}
		part, _ := archive.CreateHeader(header)
		_, _ = part.Write([]byte(content))
	}
	archive.Close()
	return &b
}

func rows(file *bytes.Buffer, take func(number int, cells []xlsx.Cell)) error {
	book, err := xlsx.Open(file, 1<<30)
	if err != nil {
		return err
	}
	return book.Rows(book.Sheets[0], func(number int, cells []xlsx.Cell) error {
		take(number, cells)
		return nil
	})
}

const sample = `<worksheet><sheetData>
	<row r="2"><c r="A2" t="s"><v>0</v></c><c r="C2" s="1"><v>42818</v></c></row>
	<row><c s="2"><v>7</v></c><c><f>1+0.234</f><v>1.2340000000000002</v></c><c t="inlineStr"><is><t>1.234</t></is></c></row>
	</sheetData></worksheet>`

const sampleText = `<si><r><t>Ac</t></r><r><t>me</t></r><rPh><t>guide</t></rPh></si>`

func ExampleBook_Rows() {
	fmt.Println(rows(workbook(sample, sampleText, "000"), func(number int, cells []xlsx.Cell) { fmt.Println(number, cells) }))
	// Output:
	// 2 [{Acme false} { false} {2021-03-25 false}]
	// 3 [{007 true} {1.2340000000000002 true} {1.234 false}]
	// <nil>
}

func TestADamagedSheetNeverEndsSilently(t *testing.T) {
	for _, sheet := range []string{sample[:strings.LastIndex(sample, "<row>")], strings.Replace(sample, "<v>7", "<v>&", 1), strings.Replace(sample, "<v>0", "<v>1", 1)} {
		if err := rows(workbook(sheet, sampleText, "0"), func(int, []xlsx.Cell) {}); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("got %v for %s", err, sheet)
		}
	}
}

func TestASmallFileCannotMakeMuchWork(t *testing.T) {
	for name, file := range map[string]*bytes.Buffer{
		"compression": workbook(strings.Repeat(" ", 24<<20), "", "0"),
		"long value":  workbook("<v>"+strings.Repeat("a", 2<<20)+"</v>", "", "0"),
		"shared text": workbook(strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 2000), "<si><t>"+strings.Repeat("a", 60_000)+"</t></si>", "0"),
		"far column":  workbook(strings.Repeat(`<row><c r="XFD1"><v>0</v></c></row>`, 5000), "", "0"),
	} {
		err := rows(file, func(int, []xlsx.Cell) {})
		if _, ok := errors.AsType[*input.LimitError](err); !ok {
			t.Errorf("%s: got %v, want a limit", name, err)
		}
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(sample+`<mergeCell ref="A2:A3"/>`, sampleText, `0.00\ [$€-407]`)
	f.Fuzz(func(t *testing.T, sheet, shared, format string) {
		_ = rows(workbook(sheet, shared, format), func(number int, cells []xlsx.Cell) {
			if number < 0 || len(cells) == 0 || len(cells) > 1<<14 {
				t.Errorf("row %d has %d cells", number, len(cells))
			}
		})
	})
}
