package columns

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/bidscreen/bidscreen/internal/envelope"
)

// maxColumnBytes bounds what one stored column may unpack to.
const maxColumnBytes = 1 << 31

// Coder either writes columns or reads them, so that one function describes a format in both directions.
// After a fault it reads nothing more.
type Coder struct {
	buf     []byte
	scratch []byte
	packer  *zstd.Encoder
	opener  *zstd.Decoder
	err     error
}

// Encode returns the columns that describe names, each compressed.
func Encode(describe func(*Coder)) ([]byte, error) {
	packer, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false))
	if err != nil {
		return nil, err
	}
	c := Coder{packer: packer}
	describe(&c)
	return c.buf, c.err
}

// Decode fills in the columns that describe names. Its errors wrap envelope.ErrCorrupt.
func Decode(payload []byte, describe func(*Coder)) error {
	opener, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxColumnBytes))
	if err != nil {
		return err
	}
	defer opener.Close()
	c := Coder{buf: payload, opener: opener}
	describe(&c)
	c.Require(len(c.buf) == 0, "its end")
	return c.err
}

// Reading reports whether the coder reads, and has met no fault.
func (c *Coder) Reading() bool { return c.opener != nil && c.err == nil }

// Writing reports whether the coder writes.
func (c *Coder) Writing() bool { return c.opener == nil }

// Require records a fault in the named part unless ok.
func (c *Coder) Require(ok bool, part string) {
	if !ok && c.err == nil {
		c.err = fmt.Errorf("%w: %s makes no sense", envelope.ErrCorrupt, part)
	}
}

func (c *Coder) put(raw []byte) {
	at := len(c.buf)
	c.buf = c.packer.EncodeAll(raw, append(c.buf, 0, 0, 0, 0))
	binary.LittleEndian.PutUint32(c.buf[at:], uint32(len(c.buf)-at-4))
}

// take returns the next column, which is valid until the next call.
func (c *Coder) take() []byte {
	c.Require(len(c.buf) >= 4 && int(binary.LittleEndian.Uint32(c.buf)) <= len(c.buf)-4, "a column's length")
	if c.err != nil {
		return nil
	}
	end := 4 + int(binary.LittleEndian.Uint32(c.buf))
	var err error
	c.scratch, err = c.opener.DecodeAll(c.buf[4:end], c.scratch[:0])
	c.Require(err == nil, "a compressed column")
	c.buf = c.buf[end:]
	return c.scratch
}

// Number is what a column can hold.
type Number interface {
	bool | uint8 | int16 | int32 | uint32 | uint64 | float32
}

// Numbers codes a column of any length.
func Numbers[T Number](c *Coder, column *[]T) {
	var err error
	if c.Writing() {
		c.scratch, err = binary.Append(c.scratch[:0], binary.LittleEndian, *column)
		c.put(c.scratch)
	} else {
		raw := c.take()
		*column = make([]T, len(raw)/binary.Size(*new(T)))
		_, err = binary.Decode(raw, binary.LittleEndian, *column)
	}
	c.Require(err == nil, "a column of numbers")
}

// Rows codes columns that must each have n numbers.
func Rows[T Number](c *Coder, n int, columns ...*[]T) {
	for _, column := range columns {
		Numbers(c, column)
		c.Require(len(*column) == n, "a column's number of rows")
	}
}

// References requires every number to be from 0 to below limit.
func (c *Coder) References(column []int32, limit int) {
	c.Require(!slices.ContainsFunc(column, func(i int32) bool { return i < 0 || int(i) >= limit }), "a reference")
}

// Nested codes lists.
func Nested[T Number](c *Coder, l *Lists[T]) {
	Numbers(c, &l.Items)
	c.ends(&l.ends, len(l.Items))
}

// Texts codes texts.
func (c *Coder) Texts(t *Texts) {
	if c.Writing() {
		c.put([]byte(t.joined))
	} else {
		t.joined = string(c.take())
	}
	c.ends(&t.ends, len(t.joined))
}

// ends are stored as lengths, which compress far better.
func (c *Coder) ends(ends *[]uint32, items int) {
	if c.Writing() {
		lengths := make([]uint32, len(*ends))
		for i := range lengths {
			from, to := span(*ends, i)
			lengths[i] = to - from
		}
		Numbers(c, &lengths)
		return
	}
	Numbers(c, ends)
	total := 0
	for i, length := range *ends {
		total += int(length)
		(*ends)[i] = uint32(total)
	}
	c.Require(total == items, "a list's length")
	if c.err != nil {
		*ends = nil
	}
}
