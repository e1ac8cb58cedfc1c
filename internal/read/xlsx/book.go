package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
)

// The limits on a workbook, beside input.MaxExpansion.
const (
	// MaxFileBytes bounds the file, which is held in memory.
	MaxFileBytes = 256 << 20
	// MaxExpandedBytes bounds all its parts together, once decompressed.
	MaxExpandedBytes = 2 << 30
	// MaxSheets bounds the number of sheets.
	MaxSheets = 256
)

// Sheet is one sheet of a workbook.
type Sheet struct {
	Name   string
	Hidden bool
	part   string
}

// Book is an open workbook. It is not for concurrent use.
type Book struct {
	Sheets   []Sheet
	parts    map[string]*zip.File
	shared   []string
	styles   []style
	date1904 bool
	// work is what may yet be done, in bytes of XML and of cells. Shared texts, merged ranges and far columns
	// can each make much of a few bytes.
	work int64
}

// Open reads a workbook that may expand to maxBytes, or to MaxExpandedBytes if that is less.
func Open(r io.Reader, maxBytes int64) (*Book, error) {
	meter := input.NewMeter(r, "the size of the workbook")
	meter.Allow(MaxFileBytes)
	data, err := io.ReadAll(meter)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the workbook is damaged or cut short: %w", err)
	}
	b, expanded := &Book{parts: map[string]*zip.File{}}, int64(0)
	maxBytes = min(maxBytes, MaxExpandedBytes)
	for _, f := range archive.File {
		b.parts[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
		// The zip reader fails on a part that is longer than it says.
		expanded += int64(min(f.UncompressedSize64, MaxExpandedBytes+1))
		if expanded > maxBytes {
			return nil, &input.LimitError{What: "the expanded size of the workbook", Limit: maxBytes, Unit: "bytes"}
		}
	}
	if err := input.CheckExpansion(int64(len(data)), expanded); err != nil {
		return nil, err
	}
	if b.parts["xl/workbook.xml"] == nil {
		return nil, errors.New("this is a zip archive but not an xlsx workbook; unpack it, or save it as xlsx or CSV")
	}
	b.work = 32<<20 + 16*expanded
	return b, b.readIndex()
}

func (b *Book) spend(n int) error {
	b.work -= int64(n)
	if b.work < 0 {
		return &input.LimitError{What: "the content of the cells", Limit: 16, Unit: "times the workbook's expanded size"}
	}
	return nil
}

func (b *Book) readIndex() error {
	targets := map[string]string{}
	err := b.walk("xl/_rels/workbook.xml.rels", func(e event) error {
		if e.opens("Relationship") {
			target := strings.ToLower(e.attribute("Target"))
			if !path.IsAbs(target) {
				target = path.Join("/xl", target)
			}
			targets[e.attribute("Id")], targets[path.Base(e.attribute("Type"))] = target[1:], target[1:]
		}
		return nil
	})
	if err != nil {
		return err
	}
	err = b.walk("xl/workbook.xml", func(e event) error {
		if e.opens("workbookPr") && e.attribute("date1904") != "" {
			b.date1904, _ = strconv.ParseBool(e.attribute("date1904"))
		} else if e.opens("sheet") {
			hidden := strings.HasSuffix(strings.ToLower(e.attribute("state")), "hidden")
			b.Sheets = append(b.Sheets, Sheet{e.attribute("name"), hidden, targets[e.attribute("id")]})
			if len(b.Sheets) > MaxSheets {
				return &input.LimitError{What: "the number of sheets", Limit: MaxSheets, Unit: "sheets"}
			}
		}
		return nil
	})
	if err == nil && b.parts[targets["styles"]] != nil {
		err = b.readStyles(targets["styles"])
	}
	if err == nil && b.parts[targets["sharedStrings"]] != nil {
		err = b.walk(targets["sharedStrings"], func(e event) error {
			if e.closes("si") {
				b.shared = append(b.shared, unescape(e.text))
			}
			return nil
		})
	}
	return err
}

// event is the start or the end of an XML element.
type event struct {
	name       string
	start      bool
	attributes []xml.Attr
	text       string // at the end of a cell or a shared text: its value, without formula or phonetic guide
}

func (e event) opens(name string) bool  { return e.start && e.name == name }
func (e event) closes(name string) bool { return !e.start && e.name == name }

func (e event) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (b *Book) open(part string) (io.ReadCloser, error) {
	if b.parts[part] == nil {
		return nil, fmt.Errorf("the workbook is damaged: it lacks the part %s", input.Quote(part))
	}
	return b.parts[part].Open()
}

// walk gives the events of a part. Raw tokens keep no stack, so nesting costs nothing.
func (b *Book) walk(part string, take func(event) error) error {
	r, err := b.open(part)
	if err != nil {
		return err
	}
	defer r.Close()
	meter := input.NewMeter(r, "the length of a value in the workbook")
	decoder := xml.NewDecoder(meter)
	var text []byte
	var depth int
	var inValue, inGuide, inline bool
	for err == nil {
		meter.Allow(input.MaxRowBytes)
		offset := decoder.InputOffset()
		token, failure := decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			depth++
			inValue = name == "v" || name == "t"
			inGuide = inGuide || name == "rPh"
			if name == "is" { // some programs write an inline text as a value too
				text, inline = text[:0], true
			}
			inValue = inValue && (name == "t" || !inline)
			err = take(event{name: name, start: true, attributes: token.Attr})
		case xml.CharData:
			if inValue && !inGuide && len(text) <= input.MaxRowBytes {
				text = append(text, token...)
			}
		case xml.EndElement:
			e := event{name: token.Name.Local}
			depth--
			inValue = false
			inGuide = inGuide && e.name != "rPh"
			if e.name == "c" || e.name == "si" {
				e.text, text, inline = string(text), text[:0], false
			}
			err = take(e)
		case nil:
			if errors.Is(failure, io.EOF) && depth == 0 {
				return nil
			}
			err = fmt.Errorf("the workbook is damaged in its part %s: %w", input.Quote(part), failure)
		}
		if err == nil {
			err = b.spend(int(decoder.InputOffset() - offset))
		}
	}
	return err
}

var escaped = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescape undoes the format's own escapes, such as _x000D_ for a carriage return.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escaped.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}
