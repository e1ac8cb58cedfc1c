package input

import (
	"errors"
	"fmt"
	"io"
	"math"
)

// The limits on an input. Past one, reading stops with a *LimitError.
const (
	// DefaultMaxBytes bounds one input, after decompression, where the caller sets no other bound.
	DefaultMaxBytes = 32 << 30
	// MaxRowBytes bounds a row of delimited text, and any one token of JSON or XML that is held.
	MaxRowBytes = 1 << 20
	// MaxCellBytes bounds a cell or a JSON string that is read. One that is ignored may be longer.
	MaxCellBytes = 64 << 10
	// MaxDepth bounds the nesting of JSON. The decoder enforces it.
	MaxDepth = 10000
	// MaxExpansion bounds how many times its size compressed data may become, beyond the first freeBytes.
	MaxExpansion = 200

	freeBytes = 16 << 20
)

// LimitError says which limit an input has passed.
type LimitError struct {
	What  string
	Limit int64
	Unit  string
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s is past the limit of %d %s", e.What, e.Limit, e.Unit)
}

// CheckExpansion fails where compressed data has grown as only a decompression bomb does.
func CheckExpansion(compressed, expanded int64) error {
	if expanded > freeBytes+compressed*MaxExpansion {
		return &LimitError{"the growth of the compressed data", MaxExpansion, "times its size"}
	}
	return nil
}

// Meter is a reader that fails once it has given more than it was allowed.
type Meter struct {
	reader    io.Reader
	what      string
	read      int64
	from      int64
	allowance int64
}

// NewMeter returns a Meter with no limit yet. What names the thing measured, for the error.
func NewMeter(r io.Reader, what string) *Meter {
	return &Meter{reader: r, what: what, allowance: math.MaxInt64}
}

// Allow permits n bytes from here on.
func (m *Meter) Allow(n int64) { m.from, m.allowance = m.read, n }

func (m *Meter) Read(p []byte) (n int, err error) {
	if m.read-m.from <= m.allowance {
		n, err = m.reader.Read(p)
		m.read += int64(n)
	}
	if excess := m.read - m.from - m.allowance; excess > 0 {
		return int(max(int64(n)-excess, 0)), &LimitError{m.what, m.allowance, "bytes"}
	}
	return n, err
}

// inflation reads decompressed data, and holds it to MaxExpansion.
type inflation struct {
	reader     io.Reader
	compressed *Meter
	expanded   int64
}

func (f *inflation) Read(p []byte) (int, error) {
	if err := CheckExpansion(f.compressed.read, f.expanded); err != nil {
		return 0, err
	}
	n, err := f.reader.Read(p)
	f.expanded += int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the gzip data is damaged or cut short: %w", err)
	}
	return n, err
}
