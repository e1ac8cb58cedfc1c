package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

type auditCommand struct {
	Market string        `default:"default" placeholder:"NAME" help:"The market to draw from (default: default)."`
	Size   int           `default:"100" help:"How many tenders. A larger sample includes a smaller one."`
	Format tables.Format `enum:"table,csv,jsonl" default:"csv" help:"csv, jsonl or table."`
	Kafka  connecting    `embed:""`
}

func (*auditCommand) Help() string {
	return `Verdicts mostly follow flags, so they say little about how often a competitive tender is flagged. This sample is drawn without regard to scores, and does not show them. Review every tender in it, fill in the label column, and publish the file: the next model's false-alarm rate is then measured on it.

Examples:

  bidscreen audit --market roads > audit.csv
  bidscreen publish audit.csv --kind verdicts`
}

func (c *auditCommand) Run(ctx context.Context, t *terminal) error {
	type candidate struct {
		tender.Key
		version            tender.Version
		assessable         bool
		date, buyer, title string
	}
	latest := map[tender.Key]*candidate{}
	if err := c.Kafka.with(t, func(bus *kafka.Bus) error {
		return bus.Replay(ctx, wire.Features, func(e *kafka.Event[tender.Features]) error {
			if r := &e.Value; r.Market == c.Market && (latest[r.Key] == nil || r.Version.Compare(latest[r.Key].version) > 0) {
				latest[r.Key] = &candidate{r.Key, r.Version, r.Assessable(), r.Date.String(), r.Buyer, r.Title}
			}
			return nil
		})

	}); err != nil {
		return err
	}
	sample := tables.Top[candidate]{Limit: c.Size, Compare: func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(score.AuditRank(a.Key), score.AuditRank(b.Key)), a.Key.Compare(b.Key))
	}}
	for _, one := range latest {
		if one.assessable {
			sample.Offer(one)
		}
	}
	if len(sample.Items) == 0 {
		return fmt.Errorf("market %q has no assessable tender to draw; name another with --market", c.Market)
	}
	var rows [][]string
	for _, s := range sample.Items {
		rows = append(rows, []string{s.Market, s.TenderID, s.LotID, "", "", string(tender.SelectedByAudit), s.date, s.buyer, s.title})
	}
	return printTexts(t, c.Format, []string{"market", "tender_id", "lot_id", "label", "note", "selection", "opened", "buyer", "title"}, rows)
}
