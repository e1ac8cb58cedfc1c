package table

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const blockLen = 1 << 13

// packed is a list of small numbers. A full block keeps each run of equal numbers once, as its distance from
// the least, in as few bytes as the block needs. So what a tender's rows repeat costs little.
type packed struct {
	blocks []*block
	open   []uint32
}

type block struct {
	least, mask uint32
	width       int
	data        []byte
	starts      [blockLen / 64]uint64 // a bit for each place at which a run starts
	before      [blockLen / 64]uint16 // how many runs start before each word of those bits
}

func (p *packed) len() int { return len(p.blocks)*blockLen + len(p.open) }

func (p *packed) add(v uint32) {
	p.open = append(p.open, v)
	if len(p.open) == blockLen {
		p.seal()
	}
}

func (p *packed) seal() {
	b, runs := &block{}, p.open[:0]
	for i, v := range p.open {
		if i%64 == 0 {
			b.before[i/64] = uint16(len(runs))
		}
		if i == 0 || v != runs[len(runs)-1] {
			b.starts[i/64] |= 1 << (i % 64)
			runs = append(runs, v)
		}
	}
	b.least = slices.Min(runs)
	b.width = (bits.Len32(slices.Max(runs)-b.least) + 7) / 8
	b.mask = 1<<(8*b.width) - 1
	b.data = make([]byte, len(runs)*b.width+4)
	for i, v := range runs {
		binary.LittleEndian.PutUint32(b.data[i*b.width:], v-b.least)
	}
	p.blocks, p.open = append(p.blocks, b), p.open[:0]
}

func (p *packed) at(i int) uint32 {
	n, within := uint(i)/blockLen, uint(i)%blockLen
	if n == uint(len(p.blocks)) {
		return p.open[within]
	}
	b := p.blocks[n]
	run := int(b.before[within/64]) + bits.OnesCount64(b.starts[within/64]<<(63-within%64)) - 1
	return b.least + binary.LittleEndian.Uint32(b.data[run*b.width:])&b.mask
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
