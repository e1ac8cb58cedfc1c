package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

type firmsCommand struct {
	Input    bidFiles `embed:""`
	Judging  judging  `embed:""`
	CNN      string   `name:"cnn" placeholder:"FILE" help:"A CNN from train or from models export (default: the starter)."`
	Printing printing `embed:""`

	Plot       string `group:"Interaction plot" placeholder:"BIDDER_ID" help:"Write this firm's plot to --out, in place of the list."`
	Out        string `group:"Interaction plot" env:"BIDSCREEN_PLOT_OUT" placeholder:"FILE" help:"A .png or .svg file."`
	PlotYear   int    `group:"Interaction plot" placeholder:"YEAR" help:"Plot one year (default: all)."`
	PlotMarket string `group:"Interaction plot" placeholder:"NAME" help:"The firm's market, where it bids in several."`
}

func (*firmsCommand) Help() string {
	return `A file needs the columns tender_id, bidder_id and amount, and dates help. A firm's score has three parts: its tenders' scores, the CNN's view of its interaction plot, and its co-bidding. The score ranks. A flag needs evidence beyond chance, on the firm or on its group. Labels are never read.

Examples:

  bidscreen firms bids.csv
  bidscreen firms bids.csv --model roads.model --cnn roads.cnn --format csv > firms.csv
  bidscreen firms bids.csv --plot B-1043 --plot-year 2023 --out plot.png`
}

func (c *firmsCommand) Validate() error {
	switch kind := strings.ToLower(filepath.Ext(c.Out)); {
	case c.Plot == "" && (c.Out != "" || c.PlotYear != 0 || c.PlotMarket != ""):
		return errors.New("--out, --plot-year and --plot-market go with --plot BIDDER_ID")
	case c.Plot != "" && kind != ".png" && kind != ".svg":
		return errors.New("--plot needs --out with a file whose name ends in .png or .svg")
	}
	return nil
}

func (c *firmsCommand) Run(ctx context.Context, t *terminal) error {
	cnn, err := loadCNN(c.CNN)
	if err != nil {
		return err
	}
	book, err := readBook(ctx, t, &c.Input, &c.Judging)
	if err != nil {
		return err
	}
	if c.Plot != "" {
		return c.plot(t, book)
	}
	return leads{
		noun: "firm", none: "No readable bid names its bidder. Firms need the column bidder_id; say which it is with --column bidder_id=NAME.",
		find: func(r *market.Review, visit market.Visit) error { return r.Firms(ctx, cnn, visit) },
		columns: []string{
			"bidder_id", "status", "score", "reasons", "market", "name", "tenders_part", "cnn_part", "co_bidding_part", "tenders", "flagged_tenders", "wins",
			"from", "to", "groups", "co_bidders", "model", "stake", "currency", "other_stakes", "evidence", "red_flags", "notes",
		},
		row: func(row *tables.Row, p *tender.Profile) {
			f := p.Firm
			row.Text(p.BidderID).Text(string(p.Status)).Number(p.Score).List(p.Reasons).Text(p.Market).Text(p.Name).
				Number(partScore(f, 0)).Number(partScore(f, 1)).Number(partScore(f, 2)).
				Number(float64(f.Tenders)).Number(float64(f.Flagged)).Number(float64(f.Wins)).Text(f.From.String()).Text(f.To.String()).List(f.Groups).
				List(textsOf(f.CoBidders, func(c tender.CoBidder) string { return c.BidderID })).Text(p.Model)
		},
		headings: []string{"FIRM", "NAME", "TENDERS", "FLAGGED", "WINS", "TENDERS' PART", "CNN", "CO-BIDDING"},
		cells:    firmCells,
	}.print(t, book, c.Printing)
}

// loadCNN reads a CNN's file, or gives the starter where none is named.
func loadCNN(path string) (*interaction.Model, error) {
	if path == "" {
		return interaction.Starter(), nil
	}
	return loadFile(path, interaction.Load)
}

func partScore(f *tender.FirmProfile, i int) float64 {
	if i >= len(f.Parts) {
		return math.NaN()
	}
	return f.Parts[i].Score
}

func firmCells(p *tender.Profile) (cells, lines []string) {
	f, name := p.Firm, p.Name
	if name == p.BidderID {
		name = ""
	}
	cells = []string{p.BidderID, name, wording.Count(f.Tenders), wording.Count(f.Flagged), wording.Count(f.Wins)}
	for _, part := range f.Parts {
		cells = append(cells, wording.Fixed(part.Score, 2))
	}
	if p.Status == tender.Flagged {
		return cells, p.Reasons
	}
	return cells, slices.Concat(p.Notes, textsOf(p.Evidence, func(e tender.Evidence) string { return e.Text }))
}

func (c *firmsCommand) plot(t *terminal, book *market.Book) error {
	var view *raster.View
	var title string
	for _, market := range book.Markets() {
		if c.PlotMarket != "" && c.PlotMarket != market {
			continue
		}
		if v, name, ok := book.Review(market).Plot(c.Plot, func(year int) bool { return c.PlotYear == 0 || year == c.PlotYear }); ok {
			if view != nil {
				return fmt.Errorf("--plot: %q bids in several markets; choose one, such as %q, with --plot-market", c.Plot, market)
			}
			view, title = v, name
		}
	}
	if c.PlotYear != 0 {
		title += fmt.Sprintf(", %d", c.PlotYear)
	}
	switch {
	case view == nil:
		return fmt.Errorf("--plot: no firm has the bidder_id %q", c.Plot)
	case view.Tenders == 0:
		return fmt.Errorf("--plot: %s: no tender has a rival's bid and prices that differ, so there is nothing to plot", title)
	}
	var picture bytes.Buffer
	write := view.WritePNG
	if strings.EqualFold(filepath.Ext(c.Out), ".svg") {
		write = view.WriteSVG
	}
	if err := write(&picture, title); err != nil {
		return err
	}
	if err := os.WriteFile(c.Out, picture.Bytes(), 0o600); err != nil {
		return err
	}
	t.tell("Wrote %s: %s, %s.", c.Out, title, wording.Plural(view.Tenders, "tender"))
	return nil
}
