package envelope_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/envelope"
)

func Example() {
	file := envelope.Seal("table", 2, []byte("rows"))
	payload, version, err := envelope.Open(file, "table", 3)
	fmt.Println(string(payload), version, err)
	_, _, err = envelope.Open(file[:60], "table", 3)
	fmt.Println(err)
	// Output:
	// rows 2 <nil>
	// the model file is truncated: it has 60 of 62 bytes
}

// signed appends the checksum to bytes that were laid out by hand.
func signed(body string) []byte {
	sum := sha256.Sum256([]byte(body))
	return append([]byte(body), sum[:]...)
}

func TestTheLayoutIsTheDocumentedOne(t *testing.T) {
	want := signed("BIDSCRN\x1a" + "\x3e\x00\x00\x00\x00\x00\x00\x00" + "\x02\x00\x00\x00" + "\x05table" + "rows")
	if got := envelope.Seal("table", 2, []byte("rows")); !bytes.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestEveryTruncationIsNamed(t *testing.T) {
	file := envelope.Seal("table", 1, []byte("some rows"))
	for n := range file {
		if _, _, err := envelope.Open(file[:n], "table", 1); !errors.Is(err, envelope.ErrTruncated) {
			t.Errorf("%d of %d bytes: %v", n, len(file), err)
		}
	}
}

// Damage to the kind or the version must not be blamed on another model or a later release.
func TestEveryFlippedBitIsReportedAsDamage(t *testing.T) {
	file := envelope.Seal("table", 1, []byte("some rows"))
	for bit := range 8 * len(file) {
		damaged := slices.Clone(file)
		damaged[bit/8] ^= 1 << (bit % 8)
		_, _, err := envelope.Open(damaged, "table", 1)
		switch at := bit / 8; {
		case at < 8 && errors.Is(err, envelope.ErrNotModel):
		case at >= 8 && at < 16 && errors.Is(err, envelope.ErrTruncated):
		case at >= 8 && errors.Is(err, envelope.ErrCorrupt):
		default:
			t.Errorf("byte %d: %v", at, err)
		}
	}
}

func TestOtherBytesAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"a CSV file":          {[]byte("tender_id,amount\n"), envelope.ErrNotModel},
		"an added newline":    {append(envelope.Seal("table", 1, nil), '\n'), envelope.ErrCorrupt},
		"a kind past the end": {signed("BIDSCRN\x1a" + "\x35\x00\x00\x00\x00\x00\x00\x00" + "\x01\x00\x00\x00" + "\xff"), envelope.ErrCorrupt},
	} {
		if _, err := envelope.Kind(c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAnotherKindOrANewerVersionIsNamed(t *testing.T) {
	file := envelope.Seal("table", 4, nil)
	_, _, err := envelope.Open(file, "forest", 1)
	if got, ok := errors.AsType[*envelope.KindError](err); !ok || *got != (envelope.KindError{Got: "table", Want: "forest"}) {
		t.Errorf("another kind: %v", err)
	}
	_, _, err = envelope.Open(file, "table", 3)
	if got, ok := errors.AsType[*envelope.VersionError](err); !ok || got.Got != 4 || got.Newest != 3 {
		t.Errorf("a newer version: %v", err)
	}
}
