package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/services/console/casefile"
	"github.com/bidscreen/bidscreen/services/console/index"
)

type reportCommand struct {
	Input   bidFiles `embed:""`
	Out     []string `required:"" sep:"none" env:"BIDSCREEN_REPORT_OUT" placeholder:"FILE" help:"A .html file for the case file, or a .csv file for its bids. Give it twice for both."`
	Judging judging  `embed:""`
	CNN     string   `name:"cnn" placeholder:"FILE" help:"A CNN from train or from models export (default: the starter)."`

	Group    string `group:"Subject, by default every market" xor:"subject" placeholder:"GROUP_ID" help:"One group."`
	Firm     string `group:"Subject, by default every market" xor:"subject" placeholder:"BIDDER_ID" help:"One firm."`
	Tender   string `group:"Subject, by default every market" xor:"subject" placeholder:"TENDER_ID" help:"One tender."`
	Lot      string `group:"Subject, by default every market" placeholder:"LOT_ID" help:"That tender's lot."`
	InMarket string `group:"Subject, by default every market" placeholder:"NAME" help:"One market, or the subject's, where the files hold several."`
}

func (*reportCommand) Help() string {
	return `It writes what the console exports, with no server: one page that needs no other file, with the data's hash, the models and the settings. Give the whole market, even for a case on one firm. Labels are never read.

Examples:

  bidscreen report bids.csv --out report.html
  bidscreen report bids.xlsx --firm B-1043 --out case.html --out case.csv`
}

var caseWriters = map[string]func(*casefile.Case, io.Writer) error{
	".html": (*casefile.Case).WriteHTML, ".htm": (*casefile.Case).WriteHTML, ".csv": (*casefile.Case).WriteCSV,
}

func caseWriter(path string) func(*casefile.Case, io.Writer) error {
	return caseWriters[strings.ToLower(filepath.Ext(path))]
}

func (c *reportCommand) Validate() error {
	for _, out := range c.Out {
		if caseWriter(out) == nil {
			return fmt.Errorf("--out takes a file whose name ends in .html or .csv, not %q", out)
		}
		if _, err := os.Stat(filepath.Dir(out)); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		written, _ := os.Stat(out)
		for _, in := range c.Input.Files {
			if read, _ := os.Stat(in); os.SameFile(read, written) {
				return fmt.Errorf("--out %s would overwrite the bids", out)
			}
		}
	}
	if c.Lot != "" && c.Tender == "" {
		return errors.New("--lot goes with --tender")
	}
	return nil
}

func (c *reportCommand) Run(ctx context.Context, t *terminal) (err error) {
	study := casefile.Study{Subject: c.subject()}
	origin := casefile.Origin{At: time.Now(), Budget: c.Judging.Budget, Options: c.readingOptions()}
	if study.Model, err = c.Judging.load(); err != nil {
		return err
	}
	if study.CNN, err = loadCNN(c.CNN); err != nil {
		return err
	}
	if study.Run, origin.Files, err = c.read(t); err != nil {
		return err
	}
	file, err := study.Case(ctx, origin)
	if err != nil {
		return err
	}
	for _, out := range c.Out {
		var content bytes.Buffer
		if err := caseWriter(out)(file, &content); err != nil {
			return err
		}
		if err := maybe.WriteFile(out, content.Bytes(), 0o600); err != nil {
			return fmt.Errorf("--out %s: %w", out, err)
		}
	}
	t.tell("Wrote %s on %s: %s.", strings.Join(c.Out, " and "), file.Title, file.Scope)
	return nil
}

func (c *reportCommand) subject() index.Ref {
	ref := index.Ref{Market: c.InMarket, ID: cmp.Or(c.Group, c.Firm, c.Tender), Lot: c.Lot}
	switch {
	case c.Group != "":
		ref.Kind = index.Group
	case c.Firm != "":
		ref.Kind = index.Firm
	case c.Tender != "":
		ref.Kind = index.Tender
	}
	return ref
}

// read hashes the very bytes that it reads, which a pipe gives only once.
func (c *reportCommand) read(t *terminal) (*score.Run, []casefile.File, error) {
	sources := read.Files(c.Input.Files...)
	files := make([]func() (casefile.File, error), len(sources))
	for i, s := range sources {
		if s.Reader == nil {
			f, err := os.Open(s.Name)
			if err != nil {
				return nil, nil, err
			}
			defer f.Close()
			s.Reader = f
		}
		hash := sha256.New()
		sources[i].Reader = io.TeeReader(s.Reader, hash)
		files[i] = func() (casefile.File, error) {
			_, err := io.Copy(hash, s.Reader) // a format may end before its file does
			return casefile.File{Name: filepath.Base(s.Name), Hash: fmt.Sprintf("%x", hash.Sum(nil))}, err
		}
	}
	_, run, err := c.Input.Reading.bids(t, sources, false)
	hashed := make([]casefile.File, len(files))
	for i := 0; i < len(files) && err == nil; i++ {
		hashed[i], err = files[i]()
	}
	return run, hashed, err
}

// readingOptions says what someone else must give to read the files alike.
func (c *reportCommand) readingOptions() []string {
	r := &c.Input.Reading
	var given []string
	for _, option := range [][2]string{{"market", r.Market}, {"sheet", r.Sheet}, {"encoding", r.Encoding}, {"decimal", r.Decimal}, {"date-order", r.DateOrder}} {
		if option[1] != "" {
			given = append(given, fmt.Sprintf("--%s %q", option[0], option[1]))
		}
	}
	for _, field := range slices.Sorted(maps.Keys(r.Column)) {
		given = append(given, fmt.Sprintf("--column %q", field+"="+r.Column[field]))
	}
	if r.SkipBadRows {
		given = append(given, "--skip-bad-rows")
	}
	if len(given) == 0 {
		return nil
	}
	return []string{"read with " + strings.Join(given, " ")}
}
