package tender

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// Version orders the outputs that share a key: the highest holds.
type Version struct {
	// Generation counts the withdrawals that have changed the tender, each of which may bring back a lower revision.
	Generation int32
	// Numbered is true where the producer gave the revision. Such a revision outranks all unnumbered ones,
	// since a count of revisions and a place in a log cannot be compared.
	Numbered bool
	// Revision is the producer's number, or else the input's offset, or else the order of the files.
	Revision int64
	// Arrival is one more than the position of a numbered revision, so that of two with one number the later holds.
	// It is 0 in what earlier formats stored, and in what a withdrawal brought back.
	Arrival int64
	// Content is a hash of the opening. It shows a duplicate.
	Content uint64
	// Activation counts the changes of model, baseline and budget. It is 0 before the first.
	Activation int64
}

// Version is the version of a normalized opening that arrived at the given position.
func (o *Opening) Version(position int64) Version {
	if o.Revision != nil {
		return Version{Numbered: true, Revision: *o.Revision, Arrival: position + 1, Content: o.contentHash()}
	}
	return Version{Revision: position, Content: o.contentHash()}
}

// Restored is the version that an opening takes when a withdrawal brings it back. It has no position, so that it is the
// same wherever it is written, and lower than any correction that follows.
func (v Version) Restored(generation int32) Version {
	v.Generation, v.Arrival = generation, 0
	if !v.Numbered {
		v.Revision = 0
	}
	return v
}

// Compare returns -1, 0 or 1 as v is lower than, equal to or higher than w.
func (v Version) Compare(w Version) int {
	return cmp.Or(cmp.Compare(v.Generation, w.Generation), cmp.Compare(bit(v.Numbered), bit(w.Numbered)), cmp.Compare(v.Revision, w.Revision),
		cmp.Compare(v.Arrival, w.Arrival), cmp.Compare(v.Content, w.Content), cmp.Compare(v.Activation, w.Activation))
}

// The text of a version has parts of fixed width, so that comparing texts compares versions. A generation and an arrival
// are written only where they are above zero. They then sort higher, as 2 follows 1 and a point follows a hyphen.
const (
	versionLayout    = "0-0000000000000000000-0000000000000000-000000000000"
	generationLayout = "2.0000000000."
	arrivalLayout    = ".0000000000000000000"
)

const revisionEnd, contentEnd = 21, 38

// AppendText appends numbered-revision-content-activation. It never fails.
func (v Version) AppendText(text []byte) ([]byte, error) {
	if v.Generation > 0 {
		text = append(text, generationLayout...)
		putDigits(text[:len(text)-1], int64(v.Generation))
	}
	text = append(text, versionLayout[:revisionEnd]...)
	text[len(text)-revisionEnd] += bit(v.Numbered)
	putDigits(text, v.Revision)
	if v.Arrival > 0 {
		text = append(text, arrivalLayout...)
		putDigits(text, v.Arrival)
	}
	var content [8]byte
	binary.BigEndian.PutUint64(content[:], v.Content)
	text = hex.AppendEncode(append(text, '-'), content[:])
	text = append(text, versionLayout[contentEnd:]...)
	putDigits(text, v.Activation)
	return text, nil
}

// MarshalText writes what AppendText does.
func (v Version) MarshalText() ([]byte, error) { return v.AppendText(nil) }

func putDigits(text []byte, n int64) {
	for i := len(text) - 1; n > 0; i, n = i-1, n/10 {
		text[i] = '0' + byte(n%10)
	}
}

func (v Version) String() string {
	text, _ := v.MarshalText()
	return string(text)
}

// UnmarshalText reads what MarshalText wrote.
func (v *Version) UnmarshalText(text []byte) error {
	s, generation, arrival := string(text), "0", "0"
	if end := len(generationLayout); len(s) > end && strings.HasPrefix(s, "2.") {
		generation, s = s[2:end-1], s[end:]
	}
	if end := revisionEnd + len(arrivalLayout); len(s) > end && s[revisionEnd] == '.' {
		arrival, s = s[revisionEnd+1:end], s[:revisionEnd]+s[end:]
	}
	if len(s) == len(versionLayout) && (s[0] == '0' || s[0] == '1') {
		withdrawals, err1 := strconv.ParseUint(generation, 10, 31)
		revision, err2 := strconv.ParseUint(s[2:revisionEnd], 10, 63)
		arrived, err3 := strconv.ParseUint(arrival, 10, 63)
		content, err4 := strconv.ParseUint(s[revisionEnd+1:contentEnd], 16, 64)
		activation, err5 := strconv.ParseUint(s[contentEnd+1:], 10, 63)
		if cmp.Or(err1, err2, err3, err4, err5) == nil {
			*v = Version{int32(withdrawals), s[0] == '1', int64(revision), int64(arrived), content, int64(activation)}
			return nil
		}
	}
	return fmt.Errorf("%q is not a version of the form %s", text, versionLayout)
}
