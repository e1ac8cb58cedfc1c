// Package dictionary numbers texts, such as the ids of a large file, compactly.
package dictionary

import (
	"hash/maphash"
	"strings"
)

// Dictionary numbers distinct texts from 1, in the order of their first appearance; the empty text is 0. It
// holds no pointer for each, so a million cost the collector nothing. The zero value is ready.
type Dictionary struct {
	texts strings.Builder
	ends  []int
	slots []uint64 // open addressing; a slot is 32 bits of the hash, then the code
}

var seed = maphash.MakeSeed()

// Len is one more than the highest code.
func (d *Dictionary) Len() int { return max(len(d.ends), 1) }

// Text is the text of a code.
func (d *Dictionary) Text(code uint32) string {
	if code == 0 {
		return ""
	}
	return d.texts.String()[d.ends[code-1]:d.ends[code]]
}

// Code is the code of a text, which is added if it is new.
func (d *Dictionary) Code(text string) uint32 {
	if text == "" {
		return 0
	}
	return d.code(text, hashOf(text))
}

// Codes is Code for up to MostWarmed texts, and quicker.
func (d *Dictionary) Codes(texts []string, codes *[MostWarmed]uint32) {
	hashes := codes[:len(texts)]
	for i, text := range texts {
		hashes[i] = hashOf(text)
	}
	d.warm(hashes)
	for i, text := range texts {
		if text == "" {
			codes[i] = 0
		} else {
			codes[i] = d.code(text, hashes[i])
		}
	}
}

func hashOf(text string) uint32 { return uint32(maphash.String(seed, text) >> 32) }

func (d *Dictionary) code(text string, hash uint32) uint32 {
	if 4*len(d.ends) >= 3*len(d.slots) {
		d.grow()
	}
	slot := d.probe(text, hash)
	if *slot == 0 {
		d.texts.Grow(len(text)) // doubles, where writing alone would copy again at every quarter more
		d.texts.WriteString(text)
		*slot = uint64(hash)<<32 | uint64(len(d.ends))
		d.ends = append(d.ends, d.texts.Len())
	}
	return uint32(*slot)
}

// Find is the code of a text, or 0 if it has none. It changes nothing.
func (d *Dictionary) Find(text string) uint32 {
	if len(d.slots) == 0 {
		return 0
	}
	return uint32(*d.probe(text, hashOf(text)))
}

// probe returns a text's slot, or else the free one that it would take.
func (d *Dictionary) probe(text string, hash uint32) *uint64 {
	for i := uint64(hash); ; i++ {
		slot := &d.slots[i&uint64(len(d.slots)-1)]
		if *slot == 0 || uint32(*slot>>32) == hash && d.Text(uint32(*slot)) == text {
			return slot
		}
	}
}

const (
	// MostWarmed is how many texts Warm looks at.
	MostWarmed = 32
	// cachedSlots is the size up to which a dictionary stays in the processor's cache by itself.
	cachedSlots = 1 << 12
)

// Warm brings into the cache what looking up some texts will read. One lookup is a chain of three loads that each wait
// for the last, whereas the loads of each loop here go on together.
func (d *Dictionary) Warm(texts []string) {
	if len(d.slots) <= cachedSlots {
		return
	}
	var space [MostWarmed]uint32
	hashes := space[:min(len(texts), MostWarmed)]
	for i := range hashes {
		hashes[i] = hashOf(texts[i])
	}
	d.warm(hashes)
}

func (d *Dictionary) warm(hashes []uint32) {
	if len(d.slots) <= cachedSlots {
		return
	}
	var space [MostWarmed]uint32
	codes, mask := space[:len(hashes)], uint64(len(d.slots)-1)
	for i, hash := range hashes {
		slot, next := d.slots[uint64(hash)&mask], d.slots[uint64(hash+1)&mask]
		if uint32(next>>32) == hash {
			slot = next
		}
		if uint32(slot>>32) == hash { // a new text has none to compare with
			codes[i] = uint32(slot)
		}
	}
	d.warmTexts(codes)
}

// warmTexts brings the texts of some codes into the cache.
func (d *Dictionary) warmTexts(codes []uint32) {
	if len(d.ends) <= cachedSlots/4 {
		return
	}
	var space [MostWarmed]int
	starts, all, sum := space[:min(len(codes), MostWarmed)], d.texts.String(), byte(0)
	for i := range starts {
		starts[i] = d.ends[max(codes[i], 1)-1]
	}
	for _, start := range starts {
		sum += all[start]
	}
	keep(sum)
}

// keep stops the compiler from dropping the loads that made its argument.
//
//go:noinline
func keep(byte) {}

func (d *Dictionary) grow() {
	if d.ends == nil {
		d.ends = []int{0}
	}
	old := d.slots
	d.slots = make([]uint64, max(16, 2*len(old)))
	mask := uint64(len(d.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			i := slot >> 32 & mask
			for d.slots[i] != 0 {
				i = (i + 1) & mask
			}
			d.slots[i] = slot
		}
	}
}

// Seal frees the memory that look-ups need. Only Len and Text may be called after it.
func (d *Dictionary) Seal() { d.slots = nil }
