package tender

import (
	"cmp"
	"fmt"
	"strconv"
)

// Edition orders the flags, or the profiles, that share a key: the highest holds. A Version alone cannot, since
// other tenders change what is said of this one.
type Edition struct {
	// Of is the version of the tender's score. It is zero for a firm or a group.
	Of Version
	// Sequence grows with each publication, also across restarts.
	Sequence int64
}

// Compare returns -1, 0 or 1 as e is lower than, equal to or higher than o.
func (e Edition) Compare(o Edition) int {
	return cmp.Or(e.Of.Compare(o.Of), cmp.Compare(e.Sequence, o.Sequence))
}

const sequenceLayout = "-0000000000000000000"

// AppendText appends the version and then the sequence, such that comparing texts compares editions.
func (e Edition) AppendText(text []byte) ([]byte, error) {
	text, err := e.Of.AppendText(text)
	text = append(text, sequenceLayout...)
	putDigits(text, e.Sequence)
	return text, err
}

// MarshalText writes what AppendText does.
func (e Edition) MarshalText() ([]byte, error) { return e.AppendText(nil) }

func (e Edition) String() string {
	text, _ := e.MarshalText()
	return string(text)
}

// UnmarshalText reads what MarshalText wrote.
func (e *Edition) UnmarshalText(text []byte) error {
	if end := len(text) - len(sequenceLayout); end >= len(versionLayout) {
		if sequence, err := strconv.ParseUint(string(text[end+1:]), 10, 63); err == nil {
			e.Sequence = int64(sequence)
			return e.Of.UnmarshalText(text[:end])
		}
	}
	return fmt.Errorf("%q is not a version of the form %s", text, versionLayout+sequenceLayout)
}
