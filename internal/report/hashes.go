package report

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"os"
	"path/filepath"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// File is an input, with the SHA-256 of its bytes.
type File struct{ Name, Hash string }

// Inputs hashes the very bytes that are read, which a pipe gives only once. The zero value is ready.
type Inputs struct {
	inputs []input
	opened []*os.File
}

type input struct {
	name   string
	reader io.Reader
	sum    hash.Hash
}

// Open returns a reader of an input that also hashes it. Without a reader, name is the path to open.
func (in *Inputs) Open(name string, r io.Reader) (io.Reader, error) {
	if r == nil {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		in.opened = append(in.opened, file)
		r = file
	}
	sum := sha256.New()
	in.inputs = append(in.inputs, input{filepath.Base(name), r, sum})
	return io.TeeReader(r, sum), nil
}

// Files returns the hashes. It reads what is left of each input, since a format may end before its file does.
func (in *Inputs) Files() (files []File, err error) {
	for _, one := range in.inputs {
		if _, err := io.Copy(one.sum, one.reader); err != nil {
			return nil, err
		}
		files = append(files, File{one.name, hex.EncodeToString(one.sum.Sum(nil))})
	}
	return files, nil
}

// Close closes the files that Open opened.
func (in *Inputs) Close() {
	for _, file := range in.opened {
		_ = file.Close() // it was only read
	}
}

// hashOpenings hashes the tenders' data as JSON Lines. It leaves scores out, so a file and the topics give the same hash.
func hashOpenings(tenders []*Entry, appendJSON func([]byte, *tender.Opening) []byte) string {
	sum := sha256.New()
	var line []byte
	for _, e := range tenders {
		line = append(appendJSON(line[:0], &e.Score.Opening), '\n')
		sum.Write(line)
	}
	return hex.EncodeToString(sum.Sum(nil))
}
