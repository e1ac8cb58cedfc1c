package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/transfer"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

type exportCommand struct {
	Out           string     `required:"" placeholder:"PATH" help:"The file to write. Only its owner can read it."`
	WithoutFirm   []string   `sep:"none" placeholder:"ID" help:"Erase this firm, under all its ids and names. Repeat it for more."`
	WithoutMarket []string   `sep:"none" placeholder:"NAME" help:"Leave out this market. Repeat it for more."`
	Kafka         connecting `embed:""`
}

func (*exportCommand) Help() string {
	return `The record is what was published and not withdrawn, and the models with the choice among them. The services may go on running, and the topics may be ones that they refuse.

An erased firm's bids stay as amounts with no bidder, so every tender keeps its score. Its rivals' firm scores and groups may change. The old store still has the firm until you delete it.

Examples:

  bidscreen export --out record
  bidscreen export --out record --without-firm "Alder Paving, Inc." --without-market trial`
}

func (c *exportCommand) Run(ctx context.Context, t *terminal) error {
	if holdsOtherThanExport(c.Out) {
		return fmt.Errorf("--out %s exists, and is no export; nothing was written", c.Out)
	}
	return c.Kafka.with(t, func(bus *kafka.Bus) error {
		report, err := transfer.Export(ctx, bus, c.Out, transfer.Options{
			WithoutFirms: c.WithoutFirm, WithoutMarkets: c.WithoutMarket,
			Progress: func(done int) { t.meter.Report("exporting", done, 0) },
		})
		if err != nil {
			return err
		}
		tellRecord(t, "Exported", report)
		for _, firm := range report.Erased {
			t.tell("Erased from the market %q: %q.", firm.Market, firm.Names)
		}
		if len(report.Erased) > 0 {
			t.tell("Their bids stay as amounts with no bidder, so tenders keep their scores. Their rivals' firm scores and groups may change.")
		}
		for _, note := range report.Notes {
			t.tell("%s", note)
		}
		return nil
	})
}

func holdsOtherThanExport(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return !errors.Is(err, os.ErrNotExist)
	}
	defer file.Close()
	info, err := file.Stat()
	return err != nil || info.IsDir() || info.Size() > 0 && !transfer.IsExport(file)
}

func tellRecord(t *terminal, verb string, report transfer.Report) {
	var parts []string
	for _, topic := range slices.Sorted(maps.Keys(report.Events)) {
		if topic != wire.MarketNames.Name {
			parts = append(parts, fmt.Sprintf("%s of %s", wording.Plural(report.Events[topic], "event"), topic))
		}
	}
	t.tell("%s %s.", verb, strings.Join(append(parts, wording.Plural(report.Models, "model")), ", "))
}
