package transfer

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// An export is a line that names its format, then entries, then a line with the SHA-256 of all before it. An entry is
// a line of JSON and then its value. Nothing is compressed, so that grep can show whether a name is in the file.
const (
	firstLine = "bidscreen export, format %d\n"
	// format must be raised whenever an older release would lose something of an export.
	format       = 1
	lastLineSize = 2*sha256.Size + 1
)

// ErrDamaged means that an export is not as it was written.
var ErrDamaged = errors.New("the export is damaged or cut short")

// entry is one event, OCDS release or change of models.
type entry struct {
	Topic string      `json:"topic"`
	At    time.Time   `json:"at,omitzero"`
	Stamp kafka.Stamp `json:"stamp,omitzero"`
	// Key is stated where the value does not give it.
	Key   string           `json:"key,omitempty"`
	Model *wire.ModelEvent `json:"model,omitempty"`
	Bytes int64            `json:"bytes"`
	// value is an event in Avro's single-object encoding, a release, or the file of a manifest's model.
	value []byte
}

type fileWriter struct {
	buffer *bufio.Writer
	sum    hash.Hash
	lines  *json.Encoder
}

func (w *fileWriter) write(e *entry) error {
	e.Bytes = int64(len(e.value))
	if err := w.lines.Encode(e); err != nil {
		return err
	}
	_, err := w.buffer.Write(e.value)
	return err
}

// writeFile leaves a private file at path, or changes nothing there. renameio would do this, but not on Windows.
func writeFile(path string, fill func(*fileWriter) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".unfinished-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	w := &fileWriter{sum: sha256.New()}
	w.buffer = bufio.NewWriter(io.MultiWriter(file, w.sum))
	w.lines = json.NewEncoder(w.buffer)
	w.lines.SetEscapeHTML(false)
	fmt.Fprintf(w.buffer, firstLine, format)
	if err := fill(w); err != nil {
		return err
	}
	if err := w.buffer.Flush(); err != nil {
		return err
	}
	if _, err := fmt.Fprintf(file, "%x\n", w.sum.Sum(nil)); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// IsExport reports whether a file begins as an export does.
func IsExport(file io.ReaderAt) bool {
	_, _, err := readFirstLine(file)
	return err == nil
}

func readFirstLine(file io.ReaderAt) (version int, size int64, err error) {
	_, err = fmt.Fscanf(io.NewSectionReader(file, 0, 2*int64(len(firstLine))), firstLine, &version)
	if err != nil {
		return 0, 0, errors.New("it is not a file that bidscreen exported")
	}
	return version, int64(len(fmt.Sprintf(firstLine, version))), nil
}

// fileReader reads an export whose checksum is right.
type fileReader struct {
	file       *os.File
	start, end int64 // of the entries
	checksum   string
}

func newFileReader(file *os.File) (*fileReader, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file, and an export must be checked whole before it is used")
	}
	version, start, err := readFirstLine(file)
	if err != nil {
		return nil, err
	}
	if version > format {
		return nil, fmt.Errorf("it has format %d, and this release reads up to format %d: upgrade bidscreen", version, format)
	}
	r := &fileReader{file: file, start: start, end: info.Size() - lastLineSize}
	if r.end < r.start {
		return nil, ErrDamaged
	}
	sum, stated := sha256.New(), make([]byte, lastLineSize)
	if _, err := io.Copy(sum, io.NewSectionReader(file, 0, r.end)); err != nil {
		return nil, err
	}
	if _, err := file.ReadAt(stated, r.end); err != nil {
		return nil, err
	}
	r.checksum = hex.EncodeToString(sum.Sum(nil))
	if !bytes.Equal(stated, []byte(r.checksum+"\n")) {
		return nil, fmt.Errorf("%w: its checksum is wrong", ErrDamaged)
	}
	return r, nil
}

// each numbers the entries from 1.
func (r *fileReader) each(use func(number int, e *entry) error) error {
	left := r.end - r.start
	buffer := bufio.NewReader(io.NewSectionReader(r.file, r.start, left))
	for number := 1; left > 0; number++ {
		line, err := buffer.ReadBytes('\n')
		left -= int64(len(line))
		var e entry
		if err != nil || json.Unmarshal(line, &e) != nil || e.Bytes < 0 || e.Bytes > left {
			return fmt.Errorf("%w: entry %d cannot be read", ErrDamaged, number)
		}
		left -= e.Bytes
		e.value = make([]byte, e.Bytes)
		if _, err := io.ReadFull(buffer, e.value); err != nil {
			return err
		}
		if err := use(number, &e); err != nil {
			return err
		}
	}
	return nil
}
