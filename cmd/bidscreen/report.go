package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

type reportCommand struct {
	Input   bidFiles `embed:""`
	Out     []string `required:"" sep:"none" env:"BIDSCREEN_REPORT_OUT" placeholder:"FILE" help:"A .html file for the case file, or a .csv file for its bids. Give it twice for both."`
	Links   linking  `embed:""`
	Judging judging  `embed:""`
	CNN     string   `name:"cnn" placeholder:"FILE" help:"A CNN from train or from models export (default: the starter)."`

	Group    []string `group:"Subjects, by default every market; each may be repeated" sep:"none" placeholder:"GROUP_ID" help:"A group."`
	Firm     []string `group:"Subjects, by default every market; each may be repeated" sep:"none" placeholder:"BIDDER_ID" help:"A firm, by any of its ids and spellings."`
	Suspect  []string `group:"Subjects, by default every market; each may be repeated" sep:"none" placeholder:"BIDDER_ID" help:"A firm to examine with the other suspects, as one group."`
	Tender   []string `group:"Subjects, by default every market; each may be repeated" sep:"none" placeholder:"TENDER_ID" help:"A tender."`
	Lot      []string `group:"Subjects, by default every market; each may be repeated" sep:"none" placeholder:"LOT_ID" help:"A lot of the one tender, or of each tender in turn."`
	InMarket []string `group:"Subjects, by default every market; each may be repeated" sep:"none" placeholder:"NAME" help:"A market to report on, or to find the subjects in, where the files hold several."`
}

func (*reportCommand) Help() string {
	return `It writes what the console exports, with no server: one page that needs no other file, with the data's hash, the models and the settings. Give the whole market, even for a case on one firm. Labels are never read.

Examples:

  bidscreen report bids.csv --out report.html
  bidscreen report bids.xlsx --firm B-1043 --firm B-2210 --out case.html --out case.csv
  bidscreen report bids.csv --suspect B-1043 --suspect B-2210 --out case.html`
}

func (c *reportCommand) Validate() error {
	for _, out := range c.Out {
		if !report.CanSave(out) {
			return fmt.Errorf("--out takes a file whose name ends in .html or .csv, not %q", out)
		}
		if _, err := os.Stat(filepath.Dir(out)); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
	}
	switch lots, tenders := len(c.Lot), len(c.Tender); {
	case lots > 0 && tenders == 0:
		return errors.New("--lot goes with --tender")
	case lots > 0 && tenders > 1 && lots != tenders:
		return errors.New(`with several tenders, give one --lot for each --tender, and --lot "" where there is none`)
	}
	return checkSuspects(c.Suspect)
}

func (c *reportCommand) Run(ctx context.Context, t *terminal) (err error) {
	study := report.Study{Subjects: c.subjects(), Markets: c.InMarket}
	origin := report.Origin{At: time.Now(), Budget: c.Judging.Budget, Options: c.readingOptions(), OpeningJSON: wire.Openings.AppendJSON}
	if study.Model, err = c.Judging.load(); err != nil {
		return err
	}
	if study.CNN, err = loadCNN(c.CNN); err != nil {
		return err
	}
	if study.Run, err = c.read(t, &origin); err != nil {
		return err
	}
	file, err := study.Case(ctx, origin)
	if err != nil {
		return withSubjectAdvice(err)
	}
	for _, out := range c.Out {
		if err := file.Save(out); err != nil {
			return fmt.Errorf("--out %s: %w", out, err)
		}
	}
	t.tell("Wrote %s on %s: %s.", strings.Join(c.Out, " and "), file.Title, file.Scope)
	return nil
}

// withSubjectAdvice says how to name the subject of a case, where that is what went wrong.
func withSubjectAdvice(err error) error {
	if errors.As(err, new(*report.AmbiguousError)) {
		return fmt.Errorf("%w, with --in-market", err)
	}
	unknown, ok := errors.AsType[*report.UnknownError](err)
	if ok && (unknown.Subject.Kind == report.KindFirm || unknown.Subject.Kind == report.KindGroup) {
		return fmt.Errorf("%w; `bidscreen %ss --format csv` lists them", err, unknown.Subject.Kind)
	}
	return withSuspectAdvice(err)
}

func (c *reportCommand) subjects() (subjects []report.Ref) {
	for _, id := range c.Group {
		subjects = append(subjects, report.GroupRef("", id))
	}
	if c.Suspect != nil {
		subjects = append(subjects, report.SuspectsRef("", market.Suspects{IDs: c.Suspect}))
	}
	for _, id := range c.Firm {
		subjects = append(subjects, report.FirmRef("", id))
	}
	for i := range max(len(c.Tender), len(c.Lot)) {
		key := tender.Key{TenderID: c.Tender[min(i, len(c.Tender)-1)]}
		if i < len(c.Lot) {
			key.LotID = c.Lot[i]
		}
		subjects = append(subjects, report.TenderRef(key))
	}
	if subjects == nil {
		return []report.Ref{report.MarketRef("")}
	}
	return subjects
}

// read notes in the origin the hash of each file.
func (c *reportCommand) read(t *terminal, origin *report.Origin) (*score.Run, error) {
	var bids, links report.Inputs
	defer bids.Close()
	defer links.Close()
	bidSources, err := hashed(&bids, c.Input.Files)
	if err != nil {
		return nil, err
	}
	linkSources, err := hashed(&links, c.Links.Files)
	if err != nil {
		return nil, fmt.Errorf("--links: %w", err)
	}
	run, err := linkedBids(t, &c.Input.Reading, bidSources, linkSources)
	if err != nil {
		return nil, err
	}
	if origin.Files, err = bids.Files(); err != nil {
		return nil, err
	}
	linkFiles, err := links.Files()
	for _, file := range linkFiles {
		origin.Options = append(origin.Options, fmt.Sprintf("links from %s, whose SHA-256 is %s", file.Name, file.Hash))
	}
	return run, err
}

func hashed(inputs *report.Inputs, paths []string) (sources []read.Source, err error) {
	sources = read.Files(paths...)
	for i, s := range sources {
		if sources[i].Reader, err = inputs.Open(s.Name, s.Reader); err != nil {
			return nil, err
		}
	}
	return sources, nil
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
