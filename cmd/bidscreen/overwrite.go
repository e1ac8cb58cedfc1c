package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/kafka/broker"
	"github.com/bidscreen/bidscreen/internal/serve"
)

// The options that name what a command writes. Any other file that a command line names is an input, so a new option
// is guarded by its placeholder alone.
var (
	outputOptions    = []string{"out", "index", "plots"}
	pathPlaceholders = []string{"FILE", "DIR", "PATH"}
	// Arguments name files, but for these.
	wordArguments = []string{"name", "service", "topic"}
)

// namedFile is a file that exists, and how the command line names it.
type namedFile struct {
	fs.FileInfo
	path, as string
}

// refuseHarm is called before any command runs. It refuses a command that would write over an input, by
// whatever path or link the two are named, or drop one of its subjects.
func refuseHarm(parsed *kong.Context) error {
	if err := checkRepeats(parsed); err != nil {
		return err
	}
	inputs, outputs := filesOf(parsed)
	for _, out := range outputs {
		if err := out.checkWritable(inputs); err != nil {
			return fmt.Errorf("%s %w; nothing was written", out.as, err)
		}
	}
	if file, ok := parsed.Stdout.(*os.File); ok {
		info, err := file.Stat()
		if in := sameAs(info, inputs); err == nil && info.Mode().IsRegular() && in != nil {
			return fmt.Errorf("standard output goes to the input %s; send it to another file", in.as)
		}
	}
	return nil
}

func filesOf(parsed *kong.Context) (inputs, outputs []namedFile) {
	for _, flag := range parsed.Flags() {
		if slices.Contains(outputOptions, flag.Name) {
			outputs = append(outputs, existing(flag.Value, "--"+flag.Name+" ")...)
		} else if slices.Contains(pathPlaceholders, flag.PlaceHolder) {
			inputs = append(inputs, existing(flag.Value, "--"+flag.Name+" ")...)
		}
	}
	for _, step := range parsed.Path {
		if step.Positional != nil && !slices.Contains(wordArguments, step.Positional.Name) {
			inputs = append(inputs, existing(step.Positional, "")...)
		}
	}
	return inputs, outputs
}

func existing(value *kong.Value, option string) (files []namedFile) {
	paths, _ := value.Target.Interface().([]string)
	if path, ok := value.Target.Interface().(string); ok {
		paths = []string{path}
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == "-" {
			info, err = os.Stdin.Stat()
		}
		if err == nil {
			files = append(files, namedFile{info, path, option + path})
		}
	}
	return files
}

func sameAs(info fs.FileInfo, files []namedFile) *namedFile {
	for i := range files {
		if os.SameFile(info, files[i].FileInfo) {
			return &files[i]
		}
	}
	return nil
}

// checkWritable says what writing there would destroy.
func (f namedFile) checkWritable(inputs []namedFile) error {
	if f.path == "-" { // as an output it is a file's name, and not the standard input that was looked at
		return nil
	}
	for _, in := range inputs {
		if os.SameFile(f.FileInfo, in.FileInfo) || f.mayHoldAsPlot(in) {
			return fmt.Errorf("would overwrite the input %s", in.as)
		}
	}
	switch {
	case f.IsDir():
		return nil
	case !f.Mode().IsRegular():
		return errors.New("is not a regular file, and would be replaced by one")
	case f.holdsAccounts():
		return errors.New("would overwrite a file of accounts")
	case broker.Owns(f.path):
		return errors.New("would overwrite a file of the embedded broker")
	}
	return nil
}

// mayHoldAsPlot reports whether f is a folder in which a plot could take the name of an input.
func (f namedFile) mayHoldAsPlot(in namedFile) bool {
	path, err := filepath.EvalSymlinks(in.path)
	if err != nil || !strings.EqualFold(filepath.Ext(path), ".png") {
		return false
	}
	folder, err := os.Stat(filepath.Dir(path))
	return err == nil && os.SameFile(f.FileInfo, folder)
}

// largestAccountsFile keeps a large index or model from being read only to learn that it holds no accounts.
const largestAccountsFile = 16 << 20

func (f namedFile) holdsAccounts() bool {
	if f.Size() > largestAccountsFile {
		return false
	}
	_, err := serve.ReadAccounts(f.path)
	return err == nil
}

var dataExtensions = []string{".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".gz", ".parquet"}

// holdsData reports whether a file is named as data is, and holds something other than a model. `train --out *.csv`
// names one that the command does not read.
func holdsData(path string) bool {
	if !slices.Contains(dataExtensions, strings.ToLower(filepath.Ext(path))) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, modelHeadBytes))
	_, err = envelope.Kind(head)
	return len(head) > 0 && errors.Is(err, envelope.ErrNotModel)
}

// modelHeadBytes is enough of a file to tell a model by.
const modelHeadBytes = 512
