package envelope_test

import (
	"bytes"
	"crypto/sha256"
	"math"
	"testing"

	"github.com/bidscreen/bidscreen/internal/envelope"
)

func FuzzOnlyWhatSealMakesIsOpened(f *testing.F) {
	file := envelope.Seal("table", 1, []byte("rows"))
	f.Add(string(file[:len(file)-sha256.Size]))
	f.Fuzz(func(t *testing.T, body string) {
		file := signed(body)
		kind, _ := envelope.Kind(file)
		if payload, version, err := envelope.Open(file, kind, math.MaxUint32); err == nil && !bytes.Equal(envelope.Seal(kind, version, payload), file) {
			t.Errorf("%q was opened as %q, version %d, of the kind %q", file, payload, version, kind)
		}
	})
}
