package read

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/ocds"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Source is one input. Without a Reader, Name is a path, opened when it is read.
type Source struct {
	Name   string
	Reader io.Reader
	Market string // for rows that name none; it overrides Options.Market
}

// Files names files as sources. "-" is standard input.
func Files(paths ...string) []Source {
	sources := make([]Source, len(paths))
	for i, path := range paths {
		sources[i].Name = path
		if path == "-" {
			sources[i] = Source{Name: "standard input", Reader: os.Stdin}
		}
	}
	return sources
}

// MarketPerFile names each source's market after its file, or after its whole path where files share a name.
func MarketPerFile(sources []Source) {
	uses := map[string]int{}
	for i := range sources {
		sources[i].Market, _, _ = strings.Cut(filepath.Base(sources[i].Name), ".")
		uses[sources[i].Market]++
	}
	for i := range sources {
		if uses[sources[i].Market] > 1 {
			sources[i].Market = sources[i].Name
		}
	}
}

// Options say how to read. Each may be left out.
type Options struct {
	// Market is that of rows that name none.
	Market string
	// Labels has the columns label and cartel_member of a bids file read. Otherwise they are not looked at.
	Labels bool
	// Columns gives a field its header, such as amount: Importe. An empty header leaves the field unread.
	Columns   map[string]string
	Sheet     string
	Encoding  string
	Decimal   string // point or comma
	DateOrder string // dmy, mdy or ymd
	// Shape says what the rows of a bids table are, where the table leaves that in doubt.
	Shape Shape
	// MaxBytes bounds each source, after decompression. The default is input.DefaultMaxBytes; a server should
	// set a lower one. Passing a limit gives an error that wraps an *input.LimitError.
	MaxBytes int64
	// Progress is called now and then with the number of rows, or releases, read so far.
	Progress func(rows int)
	// SkipBadRows goes on past the rows and releases that are left out, or lose a cell, because they cannot be
	// read. Without it they are an error. It has no bearing on a bad bid, which stays in its tender with a fault.
	SkipBadRows bool
	// Report, if not nil, has what was read added to it.
	Report *Report
	// Advise words the troubles that end up as text, in the report and in the faults of bids.
	Advise input.Adviser
}

func (o *Options) check() error {
	if o.Decimal != "" && o.Decimal != spelling.Point && o.Decimal != spelling.Comma {
		return invalid(input.DecimalInvalid, "the decimal mark is point or comma, not ", o.Decimal)
	}
	if o.DateOrder != "" && !slices.Contains(spelling.DateOrders[:], o.DateOrder) {
		return invalid(input.DateOrderInvalid, "the order of dates is dmy, mdy or ymd, not ", o.DateOrder)
	}
	for field := range o.Columns {
		if known := fieldNames(); !slices.Contains(known, field) {
			return &input.SettingError{Trouble: input.FieldInvalid, Cause: input.Quote(field) + " is not a field; the fields are " + strings.Join(known, ", ")}
		}
	}
	return nil
}

func invalid(trouble input.Trouble, rule, value string) error {
	return &input.SettingError{Trouble: trouble, Value: input.Quote(value), Cause: rule + input.Quote(value)}
}

// reading is one call's pass over its sources.
type reading struct {
	Options
	schema *table.Schema
	// takeTable is given each table, the market of its rows that name none, and its position.
	takeTable func(t *table.Table, market string, position int64) error
	// takeProcess is given each OCDS process, after the last source. It is nil where OCDS cannot serve.
	takeProcess func(*ocds.Process)

	releases ocds.Collection
	markets  marketSpellings
	position int64
	rows     int
	// lost are the problems that no bid's fault tells of.
	lost Findings
}

func (r *reading) read(sources []Source) error {
	if err := r.check(); err != nil {
		return err
	}
	if r.Report == nil {
		r.Report = &Report{}
	}
	r.releases.Reject = r.reject
	r.markets = marketSpellings{}
	for _, s := range sources {
		if err := r.readSource(s); err != nil {
			return err
		}
	}
	for p := range r.releases.Processes() {
		r.takeProcess(p)
	}
	if account := r.releases.Account; account.Releases > 0 {
		r.Report.OCDS = &account
	}
	if r.lost.Count == 0 || r.SkipBadRows {
		return nil
	}
	count := &input.SettingError{Trouble: input.RowsUnreadable, Cause: fmt.Sprintf("rows that cannot be read: %d", r.lost.Count)}
	return fmt.Errorf("%w (%w)", r.lost.First[0], count)
}

// reject counts a row that could not be read in full. Carried is true where a bid's fault tells of it.
func (r *reading) reject(p *input.Problem, carried bool) {
	r.Report.Problems.add(p)
	if !carried {
		r.lost.add(p)
	}
}

func (r *reading) readSource(s Source) error {
	market, err := tender.NormalizeMarket(cmp.Or(strings.TrimSpace(s.Market), r.Market))
	if err != nil {
		return &input.SettingError{Trouble: input.MarketInvalid, Cause: err.Error()}
	}
	if s.Reader == nil {
		f, err := os.Open(s.Name)
		if err != nil {
			return err
		}
		defer f.Close()
		s.Reader = f
	}
	in, err := input.Open(s.Name, s.Reader, r.Encoding, r.MaxBytes)
	if err != nil {
		return err
	}
	file := File{Name: s.Name, Format: string(in.Format), Gzip: in.Gzip}
	isOCDS, err := ocds.RecognizeStream(in)
	if err != nil {
		return err
	}
	if isOCDS {
		err = r.readReleases(in, market, &file)
	} else {
		err = r.readTable(in, market, &file)
	}
	if err == nil {
		r.rows += file.Rows
		r.Report.Rows += file.Rows
		r.Report.Files = append(r.Report.Files, file)
		r.progress(0)
	}
	return err
}

func (r *reading) progress(rows int) {
	if r.Progress != nil {
		r.Progress(r.rows + rows)
	}
}

func (r *reading) readReleases(in *input.Stream, market string, file *File) (err error) {
	if r.takeProcess == nil {
		return &input.Problem{File: in.Name, Cause: "this is OCDS, which has no verdicts"}
	}
	if cause := r.markets.add(market); cause != "" {
		return &input.Problem{File: in.Name, Cause: cause}
	}
	file.Format = "ocds"
	file.Rows, err = r.releases.Read(ocds.Source{Stream: in, Market: market, Decimal: r.Decimal, Advise: r.Advise, Position: r.position, Progress: r.progress})
	r.position += int64(file.Rows)
	return err
}

func (r *reading) readTable(in *input.Stream, market string, file *File) error {
	t, err := table.Read(in, r.schema, table.Options{
		Columns: r.Columns, Sheet: r.Sheet, Decimal: r.Decimal, DateOrder: r.DateOrder, Progress: r.progress,
		Wide: r.Shape == ShapeWide && r.schema.Nested == bidsSchema.Nested,
	})
	if err != nil {
		return err
	}
	if err := r.markets.addTable(t, market); err != nil {
		return err
	}
	position := r.position
	r.position += int64(t.Events()) + 1
	err = r.takeTable(t, market, position)
	file.Layout, file.Rows = t.Layout, t.Len() // taking the table adds to its layout
	return err
}
