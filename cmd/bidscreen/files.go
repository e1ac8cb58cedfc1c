package main

import (
	"fmt"
	"os"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/report/listing"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/score"
)

// reading holds the options of every command that reads files.
type reading struct {
	Market      string            `group:"Reading files" placeholder:"NAME" help:"The market of rows that name none (default: default)."`
	Column      map[string]string `group:"Reading files" placeholder:"OURS=THEIRS" mapsep:";" help:"Say which column holds a field, as in amount=Importe. May be repeated."`
	Shape       read.Shape        `group:"Reading files" placeholder:"bids|items|variants|wide" help:"What a row is, where the file leaves it open: a bid, an item of one, a variant, or the bids of all bidders side by side."`
	Sheet       string            `group:"Reading files" placeholder:"NAME" help:"The sheet of an xlsx file."`
	Encoding    string            `group:"Reading files" placeholder:"NAME" help:"The text encoding, such as windows-1252 (default: UTF-8)."`
	Decimal     string            `group:"Reading files" placeholder:"point|comma" help:"The decimal mark, where numbers such as 1.234 leave it open."`
	DateOrder   string            `group:"Reading files" placeholder:"dmy|mdy|ymd" help:"The order of dates, where those such as 03/04/2020 leave it open."`
	SkipBadRows bool              `group:"Reading files" help:"Go on past notices, awards and companies that cannot be read in full."`
}

func (r *reading) options(t *terminal) read.Options {
	return read.Options{
		Market: r.Market, Columns: r.Column, Shape: r.Shape, Sheet: r.Sheet, Encoding: r.Encoding, Decimal: r.Decimal, DateOrder: r.DateOrder,
		SkipBadRows: r.SkipBadRows, Report: &t.read, Advise: adviseOnReading,
		Progress: func(rows int) { t.meter.Report("reading rows", rows, 0) },
	}
}

// bidFiles are the arguments of a command that reads bids.
type bidFiles struct {
	Files   []string `arg:"" name:"file" help:"CSV, TSV, xlsx, Parquet, JSON or OCDS, gzipped or not; - is standard input. A later file revises an earlier one."`
	Reading reading  `embed:""`
}

func (f *bidFiles) read(t *terminal, labels bool) (*read.Bids, *score.Run, error) {
	return f.Reading.bids(t, read.Files(f.Files...), labels)
}

func (r *reading) bids(t *terminal, sources []read.Source, labels bool) (*read.Bids, *score.Run, error) {
	options := r.options(t)
	options.Labels = labels
	bids, err := read.ReadBids(sources, options)
	return bids, &score.Run{Tenders: bids, Progress: t.meter.Report}, err
}

// printing holds the options of every command that prints results.
type printing struct {
	Format tables.Format `enum:"table,csv,jsonl,parquet" default:"table" help:"table is short and for people; the others hold every row at full precision."`
	Rows   int           `default:"20" placeholder:"N" help:"How many rows a table shows."`
}

// output is where and how a command prints its list.
func (p printing) output(t *terminal) listing.Output {
	return listing.Output{
		W: t.out, Format: p.Format, Rows: p.Rows, MoreRows: "--rows", AllRows: "--format csv",
		Tell: func(line string) { t.tell("%s", line) },
	}
}

// judging holds the options of every command that scores files.
type judging struct {
	Model  string  `placeholder:"FILE" help:"A model from train or from models export (default: the starter)."`
	Budget float64 `default:"${budget}" placeholder:"SHARE" help:"The share of competitive tenders that may be flagged (default: ${budget})."`
}

func (j *judging) load() (*score.Model, error) {
	if err := score.CheckBudget(j.Budget); err != nil {
		return nil, fmt.Errorf("--budget: %w", err)
	}
	if j.Model == "" {
		return score.Starter(), nil
	}
	return loadFile(j.Model, score.Load)
}

// loadFile reads a model's file.
func loadFile[M any](path string, load func([]byte) (M, error)) (m M, err error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return m, err
	}
	if m, err = load(file); err != nil {
		return m, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}
