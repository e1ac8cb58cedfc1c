package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/report/listing"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/interaction"
)

type firmsCommand struct {
	Input    bidFiles `embed:""`
	Links    linking  `embed:""`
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
	book, err := readBook(ctx, t, &c.Input, &c.Links, &c.Judging)
	if err != nil {
		return err
	}
	if c.Plot != "" {
		return c.plot(t, book)
	}
	n, err := listing.Firms(ctx, c.Printing.output(t), book, cnn)
	if err == nil && n == 0 {
		t.tell("No readable bid names its bidder. Firms need the column bidder_id; say which it is with --column bidder_id=NAME.")
	}
	return err
}

// loadCNN reads a CNN's file, or gives the starter where none is named.
func loadCNN(path string) (*interaction.Model, error) {
	if path == "" {
		return interaction.Starter(), nil
	}
	return loadFile(path, interaction.Load)
}

func (c *firmsCommand) plot(t *terminal, book *market.Book) error {
	plot, err := listing.PlotFirm(book, report.FirmRef(c.PlotMarket, c.Plot), c.PlotYear)
	if errors.As(err, new(*report.UnknownError)) {
		return fmt.Errorf("--plot: no firm has the bidder_id %q", c.Plot)
	}
	if several, ok := errors.AsType[*report.AmbiguousError](err); ok {
		return fmt.Errorf("--plot: %q bids in several markets; choose one, such as %q, with --plot-market", c.Plot, several.Subject.Market)
	}
	if err != nil {
		return fmt.Errorf("--plot: %w", err)
	}
	if err := plot.Save(c.Out); err != nil {
		return err
	}
	t.tell("Wrote %s: %s, %s.", c.Out, plot.Title, wording.Plural(plot.Tenders, "tender"))
	return nil
}
