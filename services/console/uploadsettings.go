package console

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/internal/wording"
)

// settingNames are the fields of the form that say how to read a file.
var settingNames = []string{"kind", "market", "column", "shape", "sheet", "encoding", "decimal", "date-order"}

// settingsIn returns earlier settings, with those that a form has in their place. Each is one text, and the columns are its lines.
func settingsIn(form, earlier url.Values) (url.Values, error) {
	settings := url.Values{"kind": {string(read.KindBids)}}
	maps.Copy(settings, earlier)
	for _, name := range settingNames {
		if !form.Has(name) {
			continue
		}
		value := strings.TrimSpace(strings.Join(slices.DeleteFunc(slices.Clone(form[name]), func(v string) bool { return v == "" }), "\n"))
		if len(value) > noteRunes {
			return settings, fmt.Errorf("the setting %s is longer than %d bytes", name, noteRunes)
		}
		settings.Set(name, value)
		if value == "" {
			settings.Del(name)
		}
	}
	return settings, nil
}

func (u *upload) kind() read.Kind { return cmp.Or(read.Kind(u.form.Get("kind")), read.KindBids) }

func (u *upload) source() read.Source {
	return read.Source{Name: u.name, Reader: bytes.NewReader(u.content)}
}

// options has all the settings that can be used, even with an error.
func (u *upload) options() (o read.Options, err error) {
	get := u.form.Get
	o = read.Options{
		Market: get("market"), Columns: map[string]string{}, Sheet: get("sheet"), Encoding: get("encoding"), Decimal: get("decimal"), DateOrder: get("date-order"),
		Shape: read.Shape(get("shape")), Labels: true, SkipBadRows: true, MaxBytes: expandedBytes, Report: &read.Report{}, Advise: adviseOnForm,
	}
	for line := range strings.Lines(get("column")) {
		field, header, found := strings.Cut(line, "=")
		field, header = strings.TrimSpace(field), strings.TrimSpace(header)
		switch other := o.Columns[field]; {
		case !found:
			err = fmt.Errorf("%.80q does not give a field its column", field)
		case other != "" && header != "":
			err = fmt.Errorf("the columns %s and %s cannot both be %s", input.Quote(other), input.Quote(header), input.Plain(field))
		default:
			o.Columns[field] = cmp.Or(header, other)
		}
	}
	return o, err
}

// read gives the same batch each time, so what is published is what was checked.
func (u *upload) read() (*read.Batch, *read.Report, error) {
	options, err := u.options()
	if err != nil {
		return nil, nil, err
	}
	batch, err := read.ReadBatch(u.kind(), []read.Source{u.source()}, options)
	return batch, options.Report, err
}

// adviseOnForm names the part of the upload form that mends a trouble.
func adviseOnForm(e *input.SettingError) string {
	const pick = "; under Read as, "
	switch e.Trouble {
	case input.DecimalUnclear, input.AmountUnclear:
		return e.Cause + "; choose the Decimal mark"
	case input.DateOrderUnclear:
		return e.Cause + "; choose the Order of dates"
	case input.EncodingUnclear, input.EncodingInvalid:
		return e.Cause + "; choose the Encoding in which its letters look right"
	case input.ColumnsMissing, input.ColumnUnclear:
		advice := pick + "pick the column for " + strings.Join(e.Fields, " and for ")
		if e.Sheets != "" {
			advice += ", or choose another Sheet"
		}
		if e.MayBeWide {
			advice += "; if each bidder has its own columns, choose the Shape wide instead"
		}
		return e.Cause + advice
	case input.ShapeUnclear:
		return e.Cause + pick + "pick the column for item, lot_id, round or variant, or choose the Shape"
	case input.PriceUnclear:
		return e.Cause + pick + "pick unit_price or amount for it"
	case input.ColumnUnreadable:
		return e.Cause + pick + "it can be left unread"
	case input.LotsUnnamed:
		return e.Cause + "; if these are lots, pick their column as lot_id"
	case input.SheetUnclear, input.SheetInvalid:
		return e.Cause + "; choose the Sheet"
	}
	return e.Cause
}

// option is one of a list to pick from.
type option struct {
	Value, Label string
	Picked       bool
}

// pickers are the lists from which a file's columns, sheet and encoding are picked.
type pickers struct {
	Columns []columnPicker
	// Unlisted counts the columns past mostPickers.
	Unlisted  int
	Sheets    []string
	Encodings []option
}

type columnPicker struct {
	table.PreviewColumn
	Options []option
}

// mostPickers keeps the page small. A table of bids has a few dozen columns.
const mostPickers = 100

func (u *upload) pickers() (p pickers) {
	options, _ := u.options() // the check says what is wrong with them
	preview := read.Preview(u.kind(), u.source(), options)
	picked := strings.Split(u.form.Get("column"), "\n")
	for _, column := range preview.Columns[:min(len(preview.Columns), mostPickers)] {
		p.Columns = append(p.Columns, columnPicker{column, fieldOptions(column, read.Fields(u.kind()), picked)})
	}
	p.Unlisted = len(preview.Columns) - len(p.Columns)
	p.Sheets = preview.Sheets
	p.Encodings = u.encodingOptions()
	return p
}

// fieldOptions lists what a column can be read as. Their values are as the option --column takes them.
func fieldOptions(c table.PreviewColumn, fields, picked []string) []option {
	options := []option{{}}
	if c.Recognized != "" {
		options = append(options, option{Value: c.Recognized + "=", Label: "Leave unread"})
	}
	for _, field := range fields {
		options = append(options, option{Value: field + "=" + c.Header, Label: field})
	}
	automatic := c.Field
	for i, o := range slices.Backward(options[1:]) {
		if slices.Contains(picked, o.Value) {
			options[1+i].Picked = true
			automatic = c.Recognized
			break
		}
	}
	options[0].Label = "Not read"
	if automatic != "" {
		options[0].Label = automatic + " (recognised)"
	}
	return options
}

// encodings are those in which spreadsheets save text, by the names that the reader takes.
var encodings = []struct{ name, of string }{
	{"", "UTF-8"}, {"windows-1252", "Western European"}, {"windows-1250", "Central European"}, {"iso-8859-2", "Central European"},
	{"windows-1257", "Baltic"}, {"windows-1254", "Turkish"}, {"windows-1251", "Cyrillic"}, {"koi8-r", "Cyrillic"}, {"windows-1253", "Greek"},
	{"windows-1255", "Hebrew"}, {"windows-1256", "Arabic"}, {"windows-1258", "Vietnamese"}, {"windows-874", "Thai"},
	{"shift_jis", "Japanese"}, {"euc-jp", "Japanese"}, {"euc-kr", "Korean"}, {"gb18030", "Simplified Chinese"}, {"big5", "Traditional Chinese"},
	{"macintosh", "Mac OS Roman"}, {"utf-16le", "Unicode"}, {"utf-16be", "Unicode"},
}

// sampleRunes is as much of a cell as fits beside an encoding's name.
const sampleRunes = 24

// encodingOptions shows, beside each encoding, what it makes of a cell that goes beyond ASCII. A workbook or Parquet has none to pick.
func (u *upload) encodingOptions() (options []option) {
	var sample []byte
	if in, err := input.Open(u.name, u.source().Reader, "", expandedBytes); err == nil {
		if in.Head == nil {
			return nil
		}
		sample = foreignCell(in.Head)
	}
	for _, e := range encodings {
		label := e.of
		if e.name != "" {
			label += " (" + e.name + ")"
		}
		if encoding, err := htmlindex.Get(cmp.Or(e.name, "utf-8")); err == nil && sample != nil {
			text, _ := encoding.NewDecoder().Bytes(sample) // what does not fit is replaced
			label += ": " + wording.Shorten(string(text), sampleRunes)
		}
		options = append(options, option{e.name, label, e.name == u.form.Get("encoding")})
	}
	return options
}

// foreignCell is the first cell of a text that goes beyond ASCII, or nil. No encoding has its separators within a character.
func foreignCell(text []byte) []byte {
	for cell := range bytes.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;\t\r\n\"", r) }) {
		if slices.ContainsFunc(cell, func(b byte) bool { return b >= utf8.RuneSelf }) {
			return cell
		}
	}
	return nil
}
