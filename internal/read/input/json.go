package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/go-faster/jx"
)

// Walker reads JSON values one after another, in memory that does not depend on what it skips. Each method
// but Next takes exactly one value. After an error all do nothing, and Values returns it.
type Walker struct {
	decoder *jx.Decoder
	meter   *Meter
	lines   lineCounter
	name    string
	texts   strings.Builder // one allocation serves many texts
	err     error

	batchBytes int
	base       int // the offset in the file at which the decoder started
}

// NewWalker returns a Walker of the JSON or JSON Lines in a stream.
func NewWalker(in *Stream) *Walker {
	w := &Walker{name: in.Name, batchBytes: 4 * in.BufferBytes(), meter: NewMeter(in, "the length of a JSON value")}
	w.lines.reader = w.meter
	w.decoder = jx.Decode(&w.lines, in.BufferBytes())
	return w
}

// Values calls take for each value at the top level. The decoder is much quicker on bytes in memory, so it is
// given whole lines for as long as they fit a buffer, and only the rest as a stream.
func (w *Walker) Values(take func()) error {
	stream, source := w.decoder, w.meter.reader
	w.decoder = jx.DecodeBytes(nil)
	for held := make([]byte, 0, w.batchBytes); w.err == nil; {
		n, err := source.Read(held[len(held):cap(held)])
		held = held[:len(held)+n]
		end, ended := len(held), errors.Is(err, io.EOF)
		if !ended {
			w.check(err)
			if len(held) < cap(held) {
				continue
			}
			end = wholeValues(held)
		}
		w.base = w.lines.end
		if end == 0 && !ended {
			w.decoder, w.meter.reader = stream, io.MultiReader(bytes.NewReader(held), source)
			ended = true
		} else {
			w.decoder.ResetBytes(held[:end])
			w.lines.saw(held[:end])
		}
		w.takeAll(take)
		if ended {
			break
		}
		held = append(held[:0], held[end:]...)
	}
	return w.err
}

// wholeValues is how many bytes at the start of text are sure to be whole values. A closing brace, a line end
// and an opening brace can follow each other only at the top level.
func wholeValues(text []byte) int {
	end := bytes.LastIndex(text, []byte("\n{")) + 1
	if !bytes.HasSuffix(bytes.TrimSpace(text[:end]), []byte("}")) {
		return 0
	}
	return end
}

func (w *Walker) takeAll(take func()) {
	for w.Next() != jx.Invalid {
		take()
	}
	if w.err == nil {
		if err := w.decoder.Skip(); !errors.Is(err, io.EOF) {
			w.check(err)
		}
	}
}

// Next is the type of the value to come.
func (w *Walker) Next() jx.Type {
	if w.err != nil {
		return jx.Invalid
	}
	w.meter.Allow(MaxRowBytes)
	return w.decoder.Next()
}

// Object calls take for each member of an object, to read or skip its value. Any other value is skipped.
func (w *Walker) Object(take func(key []byte)) {
	if w.Next() != jx.Object {
		w.Skip()
		return
	}
	w.check(w.decoder.ObjBytes(func(_ *jx.Decoder, key []byte) error {
		take(key)
		return w.err
	}))
}

// Each calls take for each element of an array. Null is an empty array, and any other value is its own only
// element.
func (w *Walker) Each(take func()) {
	switch w.Next() {
	case jx.Array:
		w.check(w.decoder.Arr(func(*jx.Decoder) error {
			take()
			return w.err
		}))
	case jx.Null, jx.Invalid:
		w.Skip()
	default:
		take()
	}
}

// Text reads a string, or a number or a boolean as it is written. Any other value is skipped, and is empty.
// A text shares its memory with those read around it: copy what is kept long.
func (w *Walker) Text() string {
	var raw []byte
	var err error
	switch w.Next() {
	case jx.String:
		raw, err = w.decoder.StrBytes()
	case jx.Number, jx.Bool:
		raw, err = w.decoder.Raw()
	default:
		w.Skip()
	}
	if w.texts.Cap()-w.texts.Len() < len(raw) {
		w.texts = strings.Builder{}
		w.texts.Grow(max(len(raw), 2<<10))
	}
	w.texts.Write(raw)
	text := w.texts.String()[w.texts.Len()-len(raw):]
	w.check(err)
	w.check(CheckText(text))
	return text
}

// Skip passes over a value of any size.
func (w *Walker) Skip() {
	if w.err == nil {
		w.meter.Allow(math.MaxInt64)
		w.check(w.decoder.Skip())
		w.meter.Allow(MaxRowBytes)
	}
}

// Err is the error that ended the walk, if any.
func (w *Walker) Err() error { return w.err }

// Fail ends the walk with err, if that is not nil.
func (w *Walker) Fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// check turns the decoder's first error into one for people. The decoder tells the kind and the place of a
// syntax error only in its text.
func (w *Walker) check(err error) {
	if err == nil || w.err != nil {
		return
	}
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		err = inner
	}
	var code, offset, line int
	var char string
	if n, _ := fmt.Sscanf(err.Error(), "unexpected byte %d", &code); n == 1 {
		text := err.Error()
		offset, _ = strconv.Atoi(text[strings.LastIndexByte(text, ' ')+1:])
		offset += w.base
		line, char = w.lines.lineOf(offset), string([]byte{byte(code)})
		err = fmt.Errorf("this is not valid JSON: unexpected %s at byte %d of the file", Quote(char), offset+1)
	} else if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		line, err = w.lines.lineOf(w.lines.end), errors.New("the JSON is cut short")
	} else if err.Error() == "depth: maximum" {
		err = &LimitError{"the nesting of the JSON", MaxDepth, "levels"}
	}
	w.err = At(w.name, "line", line, err)
}

// lineCounter tells the line of an offset in the bytes last read.
type lineCounter struct {
	reader   io.Reader
	last     []byte
	end      int
	newlines int
}

func (c *lineCounter) Read(p []byte) (int, error) {
	n, err := c.reader.Read(p)
	c.saw(p[:n])
	return n, err
}

func (c *lineCounter) saw(text []byte) {
	if len(text) > 0 {
		c.last, c.end, c.newlines = text, c.end+len(text), c.newlines+bytes.Count(text, []byte("\n"))
	}
}

func (c *lineCounter) lineOf(offset int) int {
	after := min(max(c.end-offset, 1), len(c.last))
	return 1 + c.newlines - bytes.Count(c.last[len(c.last)-after:], []byte("\n"))
}

// Wraps reports whether key is one under which exports and APIs put their list of records.
func Wraps(key []byte) bool {
	switch string(key) {
	case "data", "rows", "records", "results", "events", "openings", "tenders", "notices", "verdicts", "companies":
		return true
	}
	return false
}
