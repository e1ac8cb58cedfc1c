package main

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

type withdrawCommand struct {
	Publication string     `arg:"" optional:"" help:"The id that publish printed."`
	Market      string     `env:"-" placeholder:"NAME" help:"Withdraw this whole market, however its events came."`
	Kafka       connecting `embed:""`
}

func (*withdrawCommand) Help() string {
	return `Results become what they would be had the publication never been made: earlier revisions come back, and later publications stand. A market is withdrawn with all its tenders, notices, awards, companies, verdicts, links and cases. The events stay on the topics; export and import leave them behind. If it is cut short, run it again.

Examples:

  bidscreen withdraw 3f9a61c07be2
  bidscreen withdraw --market roads`
}

func (c *withdrawCommand) Run(ctx context.Context, t *terminal) error {
	if (c.Publication == "") == (strings.TrimSpace(c.Market) == "") {
		return errors.New("give either a publication's id or --market; bidscreen publications lists the ids")
	}
	return c.Kafka.with(t, func(bus *kafka.Bus) error {
		undone, err := c.withdraw(ctx, bus)
		if err != nil {
			return err
		}
		for _, sentence := range undone.Sentences() {
			t.tell("%s", sentence)
		}
		if undone.Undecoded > 0 {
			t.tell("If the services can read those, run this again with their --schema-registry or --writer-schema.")
		}
		return nil
	})
}

func (c *withdrawCommand) withdraw(ctx context.Context, bus *kafka.Bus) (kafka.Undone, error) {
	if c.Publication != "" {
		return bus.WithdrawPublication(ctx, c.Publication, operator())
	}
	market, err := tender.NormalizeMarket(c.Market)
	if err != nil {
		return kafka.Undone{}, err
	}
	return bus.WithdrawMarket(ctx, market, operator())
}

type publicationsCommand struct {
	Format tables.Format `enum:"table,csv,jsonl,parquet" default:"table" help:"One of ${enum}."`
	Kafka  connecting    `embed:""`
}

func (*publicationsCommand) Help() string {
	return `The latest comes first. Of the events that the files held, stored counts those that were not there already.

Examples:

  bidscreen publications
  bidscreen publications --format csv`
}

func (c *publicationsCommand) Run(ctx context.Context, t *terminal) error {
	return c.Kafka.with(t, func(bus *kafka.Bus) error {
		all, err := bus.Publications(ctx)
		if err != nil {
			return err
		}
		var rows [][]string
		for _, p := range slices.Backward(all) {
			rows = append(rows, []string{
				p.ID, p.State(), p.At.Format(time.RFC3339), p.By, p.Kind, strings.Join(p.Files, "; "),
				strings.Join(p.Markets, "; "), strconv.Itoa(p.Events), strconv.Itoa(p.Stored),
			})
		}
		return tables.WriteTexts(t.out, c.Format, []string{"id", "state", "at", "by", "kind", "files", "markets", "events", "stored"}, rows)
	})
}
