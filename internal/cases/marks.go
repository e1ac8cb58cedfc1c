package cases

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// markBytes lets a new fact pass for one of 10,000 known ones with a chance of two in a million.
const markBytes = 4

// Mark stands for a fact that a person has been shown, such as that a firm is flagged. What is new goes by marks and not
// by times, since history is scored again and again, and an import gives every result a new time.
type Mark uint32

// MarkOf gives the mark of the fact that some texts name. Stored marks rely on it: it must never change.
func MarkOf(texts ...string) Mark { return Mark(xxhash.Sum64String(tender.Join(texts...))) }

// Marks is a set of marks, ascending.
type Marks []Mark

// SetOf sorts some marks in place, and returns their set.
func SetOf(marks []Mark) Marks {
	slices.Sort(marks)
	return slices.Compact(marks)
}

// Has reports whether a mark is in the set.
func (m Marks) Has(mark Mark) bool {
	_, found := slices.BinarySearch(m, mark)
	return found
}

// Bytes gives the set as a step stores it.
func (m Marks) Bytes() []byte {
	stored := make([]byte, 0, markBytes*len(m))
	for _, mark := range m {
		stored = binary.BigEndian.AppendUint32(stored, uint32(mark))
	}
	return stored
}

func parseMarks(stored []byte) Marks {
	var marks []Mark
	for ; len(stored) >= markBytes; stored = stored[markBytes:] {
		marks = append(marks, Mark(binary.BigEndian.Uint32(stored)))
	}
	return SetOf(marks)
}
