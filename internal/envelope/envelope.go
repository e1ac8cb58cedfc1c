// Package envelope is the container of every stored model file. It says what a file holds and in which format
// version, and proves that the bytes are whole.
//
// The layout is fixed for good, with integers in little-endian order:
//
//	magic     8 bytes, "BIDSCRN\x1a"
//	length    8 bytes, of the whole file
//	version   4 bytes, of the payload's format
//	kind      1 byte of length, then the name
//	payload
//	SHA-256   32 bytes, of all that precedes it
//
// The checksum detects damage, not forgery: a reader must still validate the payload.
package envelope

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

const (
	magic      = "BIDSCRN\x1a"
	lengthAt   = len(magic)
	versionAt  = lengthAt + 8
	kindAt     = versionAt + 4
	headerSize = kindAt + 1
)

// Errors of Open and Kind, to be matched with errors.Is.
var (
	ErrNotModel  = errors.New("not a bidscreen model file")
	ErrTruncated = errors.New("the model file is truncated")
	ErrCorrupt   = errors.New("the model file is corrupt")
)

// KindError reports a sound file that holds another kind of model.
type KindError struct{ Got, Want string }

func (e *KindError) Error() string {
	return fmt.Sprintf("the file holds a model of kind %q, not %q", e.Got, e.Want)
}

// VersionError reports a sound file that a later release wrote.
type VersionError struct {
	Kind        string
	Got, Newest uint32
}

func (e *VersionError) Error() string {
	return fmt.Sprintf("the %s file has format version %d, and this release reads up to version %d: upgrade bidscreen",
		e.Kind, e.Got, e.Newest)
}

// Seal wraps a payload. The kind is a constant of the calling package; Seal panics if it is over 255 bytes long.
func Seal(kind string, version uint32, payload []byte) []byte {
	if len(kind) > math.MaxUint8 {
		panic("envelope: the kind is longer than 255 bytes")
	}
	length := headerSize + len(kind) + len(payload) + sha256.Size
	file := append(make([]byte, 0, length), magic...)
	file = binary.LittleEndian.AppendUint64(file, uint64(length))
	file = binary.LittleEndian.AppendUint32(file, version)
	file = append(file, byte(len(kind)))
	file = append(file, kind...)
	file = append(file, payload...)
	sum := sha256.Sum256(file)
	return append(file, sum[:]...)
}

// Open checks that a file is whole, of the given kind and of a version no later than newest. It returns the
// payload, which shares the file's memory, and the version in which it was written.
func Open(file []byte, kind string, newest uint32) (payload []byte, version uint32, err error) {
	got, err := Kind(file)
	if err != nil {
		return nil, 0, err
	}
	if got != kind {
		return nil, 0, &KindError{Got: got, Want: kind}
	}
	version = binary.LittleEndian.Uint32(file[versionAt:])
	if version > newest {
		return nil, 0, &VersionError{Kind: kind, Got: version, Newest: newest}
	}
	end := len(file) - sha256.Size
	return file[headerSize+len(kind) : end : end], version, nil
}

// Kind checks that a file is whole and returns the kind of model that it holds.
func Kind(file []byte) (string, error) {
	if n := min(len(file), len(magic)); string(file[:n]) != magic[:n] {
		return "", ErrNotModel
	}
	if len(file) < headerSize+sha256.Size {
		return "", fmt.Errorf("%w: it has only %d bytes", ErrTruncated, len(file))
	}
	switch length := binary.LittleEndian.Uint64(file[lengthAt:]); {
	case uint64(len(file)) < length:
		return "", fmt.Errorf("%w: it has %d of %d bytes", ErrTruncated, len(file), length)
	case uint64(len(file)) > length:
		return "", fmt.Errorf("%w: it has %d bytes and should have %d", ErrCorrupt, len(file), length)
	}
	end := len(file) - sha256.Size
	if sum := sha256.Sum256(file[:end]); !bytes.Equal(sum[:], file[end:]) {
		return "", fmt.Errorf("%w: its checksum does not match", ErrCorrupt)
	}
	kindEnd := headerSize + int(file[kindAt])
	if kindEnd > end {
		return "", fmt.Errorf("%w: its kind runs past its end", ErrCorrupt)
	}
	return string(file[headerSize:kindEnd]), nil
}
