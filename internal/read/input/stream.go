package input

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Format is told by an input's content, never by its name.
type Format string

// Delimited is CSV and its kin. JSON includes JSON Lines.
const (
	Delimited Format = "csv"
	Workbook  Format = "xlsx"
	JSON      Format = "json"
	Parquet   Format = "parquet"
)

const (
	bufferBytes = 16 << 10
	headBytes   = 256 << 10
)

// Stream is an input, decompressed and, unless it is a workbook or Parquet, decoded to UTF-8. Invalid UTF-8 passes
// unchanged, so that a reader can name the cell that has it.
type Stream struct {
	io.Reader
	Name     string
	Format   Format
	Gzip     bool
	MaxBytes int64
	// Head is the start of the text, to tell its layout by. Reading gives it again.
	Head []byte
}

// parquetStart is the format's mark and the first byte of a page or of the footer, which no text has.
const parquetStart = "PAR1\x15"

var jsonStart = regexp.MustCompile(`^\s*(\{|\[\s*[\[\]{])`)

// Open tells the format of r. Encoding is a name such as "windows-1252", or empty for UTF-8; a byte-order
// mark overrides it. A maxBytes of 0 means DefaultMaxBytes.
func Open(name string, r io.Reader, encoding string, maxBytes int64) (*Stream, error) {
	s := &Stream{Name: name, MaxBytes: cmp.Or(maxBytes, DefaultMaxBytes)}
	if err := s.open(r, encoding); err != nil {
		return nil, At(name, "", 0, err)
	}
	return s, nil
}

func (s *Stream) open(r io.Reader, encoding string) error {
	decoder, err := decoderOf(encoding)
	if err != nil {
		return err
	}
	in, magic, err := s.buffer(r)
	s.Gzip = bytes.HasPrefix(magic, []byte("\x1f\x8b"))
	if s.Gzip {
		compressed := NewMeter(in, "")
		var unzipped io.Reader
		if unzipped, err = gzip.NewReader(compressed); err != nil {
			return fmt.Errorf("the gzip data is damaged: %w", err)
		}
		in, magic, err = s.buffer(&inflation{reader: unzipped, compressed: compressed})
	}
	switch {
	case err != nil:
		return err
	case string(magic) == parquetStart:
		s.Reader, s.Format = in, Parquet
		return nil
	case bytes.HasPrefix(magic, []byte("PK\x03\x04")):
		s.Reader, s.Format = in, Workbook
		return nil
	case bytes.HasPrefix(magic, []byte("\xd0\xcf\x11\xe0")):
		return errors.New("this is an old .xls workbook, or one with a password; save it as xlsx or CSV, without a password")
	}
	text := in
	if decoder != transform.Nop || len(magic) > 0 && magic[0] >= utf8.RuneSelf { // it may be a byte-order mark
		text = transform.NewReader(in, unicode.BOMOverride(decoder))
	}
	if s.Head, err = io.ReadAll(io.LimitReader(text, headBytes)); err != nil {
		return err
	}
	if bytes.Count(s.Head, []byte{0}) > len(s.Head)/4 { // UTF-16 without its mark would pass for valid UTF-8
		return ErrNotUTF8
	}
	s.Reader, s.Format = io.MultiReader(bytes.NewReader(s.Head), text), Delimited
	if jsonStart.Match(s.Head) {
		s.Format = JSON
	}
	return nil
}

// GrowHead makes the head up to four times as long, and reports whether the text had more. Nothing must have been read.
func (s *Stream) GrowHead() (grown bool, err error) {
	if len(s.Head) < headBytes {
		return false, nil
	}
	head, err := io.ReadAll(io.LimitReader(s.Reader, 4*int64(len(s.Head))))
	grown = len(head) > len(s.Head)
	s.Head, s.Reader = head, io.MultiReader(bytes.NewReader(head), s.Reader)
	return grown, At(s.Name, "", 0, err)
}

// BufferBytes is a good size for a buffer of the stream: small for a small request, of which a server has many.
func (s *Stream) BufferBytes() int { return min(max(len(s.Head), 512), 64<<10) }

// buffer bounds r and looks at its first bytes.
func (s *Stream) buffer(r io.Reader) (in io.Reader, magic []byte, err error) {
	meter := NewMeter(r, "the size of the input")
	meter.Allow(s.MaxBytes)
	buffered := bufio.NewReaderSize(meter, bufferBytes)
	magic, err = buffered.Peek(len(parquetStart))
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffered, magic, err
}

func decoderOf(name string) (transform.Transformer, error) {
	if name == "latin-1" { // as Python spells it
		name = "latin1"
	}
	encoding, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	if err != nil {
		return nil, &SettingError{Trouble: EncodingInvalid, Value: Quote(name), Cause: "the encoding " + Quote(name) + " is not known"}
	}
	if encoding == unicode.UTF8 {
		return transform.Nop, nil // its decoder would replace bad bytes, and so garble them
	}
	return encoding.NewDecoder(), nil
}
