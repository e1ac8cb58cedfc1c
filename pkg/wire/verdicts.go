package wire

import (
	"encoding/binary"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// InferOrigin tells the origin of a verdict whose record value is in a format that could not state one. Those formats
// stored a file's label as a verdict on a tender with no time and no note, and with a name only if it was uploaded.
func InferOrigin(v *tender.Verdict, value []byte) {
	asLabel := tender.Verdict{Key: v.Key, Label: v.Label, Selection: tender.SelectedByReviewer, DecidedBy: v.DecidedBy}
	switch {
	case *v != asLabel || !Verdicts.inEarlierFormat(value):
	case v.DecidedBy == "":
		v.Origin = tender.FileLabel
	default:
		v.Origin = tender.UnknownOrigin
	}
}

func (t *Topic[T]) inEarlierFormat(value []byte) bool {
	if len(value) < singleObjectHeader || string(value[:len(singleObjectMagic)]) != singleObjectMagic {
		return false
	}
	form, own := t.bound().forms[binary.LittleEndian.Uint64(value[len(singleObjectMagic):])]
	return own && form.fingerprint != t.bound().writer.fingerprint
}
