package table

import (
	"encoding/binary"
	"math/bits"
)

const blockLen = 1 << 13

// packed is a list of small numbers. A block keeps each run of equal numbers once and, when it is full, as its distance
// from the least, in as few bytes as the block needs. So what a tender's rows repeat costs little.
type packed struct {
	blocks []*block
	length int
	last   uint32
}

type block struct {
	least, mask uint32
	width       int
	data        []byte
	starts      [blockLen / 64]uint64 // a bit for each place at which a run starts
	before      [blockLen / 64]uint16 // how many runs start before each word of those bits
}

// openWidth is the width of a block that is not yet full.
const openWidth = 4

func (p *packed) len() int { return p.length }

func (p *packed) add(v uint32) { p.addRun(v, 1) }

// addRun adds a number so many times.
func (p *packed) addRun(v uint32, times int) {
	for times > 0 {
		within := uint(p.length) % blockLen
		if within == 0 {
			p.openBlock()
		}
		b := p.blocks[len(p.blocks)-1]
		if within%64 == 0 {
			b.before[within/64] = uint16(len(b.data) / openWidth)
		}
		if within == 0 || v != p.last {
			b.starts[within/64] |= 1 << (within % 64)
			b.data = binary.LittleEndian.AppendUint32(b.data, v)
			p.last = v
		}
		added := min(times, int(64-within%64))
		p.length += added
		times -= added
	}
}

// openBlock narrows the full block, and hands its room on to a new one.
func (p *packed) openBlock() {
	var room []byte
	if len(p.blocks) > 0 {
		full := p.blocks[len(p.blocks)-1]
		room = full.data[:0]
		full.narrow()
	}
	p.blocks = append(p.blocks, &block{mask: 1<<(8*openWidth) - 1, width: openWidth, data: room})
}

func (b *block) narrow() {
	wide := b.data
	least, greatest := b.mask, uint32(0)
	for rest := wide; len(rest) >= openWidth; rest = rest[openWidth:] {
		v := binary.LittleEndian.Uint32(rest)
		least, greatest = min(least, v), max(greatest, v)
	}
	width := (bits.Len32(greatest-least) + 7) / 8
	data := make([]byte, len(wide)/openWidth*width+openWidth)
	for i := range len(wide) / openWidth {
		binary.LittleEndian.PutUint32(data[i*width:], binary.LittleEndian.Uint32(wide[i*openWidth:])-least)
	}
	b.least, b.mask, b.width, b.data = least, 1<<(8*width)-1, width, data
}

func (p *packed) at(i int) uint32 {
	b, word := p.blocks[uint(i)/blockLen], uint(i)%blockLen/64
	return b.value(int(b.before[word]) + bits.OnesCount64(b.starts[word]<<(^uint(i)%64)) - 1)
}

func (b *block) value(run int) uint32 {
	return b.least + binary.LittleEndian.Uint32(b.data[run*b.width:])&b.mask
}

// runAt gives the number at a place, and how many places from there on are sure to have it: at least one, and maybe
// some beyond the list's end.
func (p *packed) runAt(i int) (v uint32, length int) {
	b, word, bit := p.blocks[uint(i)/blockLen], uint(i)%blockLen/64, uint(i)%64
	starts := b.starts[word]
	return b.value(int(b.before[word]) + bits.OnesCount64(starts<<(63-bit)) - 1), 1 + bits.TrailingZeros64((starts>>1|1<<63)>>bit)
}

// floats is a list that grows without copying what it holds.
type floats [][]float64

func (f *floats) add(x float64) {
	if len(*f) == 0 {
		*f = floats{nil}
	} else if len((*f)[len(*f)-1]) == blockLen {
		*f = append(*f, make([]float64, 0, blockLen))
	}
	last := &(*f)[len(*f)-1]
	*last = append(*last, x)
}

func (f floats) at(i uint32) float64 { return f[i/blockLen][i%blockLen] }
