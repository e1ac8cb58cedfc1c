package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
)

type modelsCommand struct {
	Kafka    connecting     `embed:""`
	List     listModels     `cmd:"" default:"withargs" help:"List the models and where each is in use."`
	Show     showModel      `cmd:"" help:"Print a model's card and its history."`
	Export   exportModel    `cmd:"" help:"Write a model to a file, for screen --model."`
	Pin      pinModel       `cmd:"" help:"Put a model to use, and hold off promotions."`
	Unpin    unpinModel     `cmd:"" help:"Let the trainer promote again."`
	Rollback rollbackModels `cmd:"" help:"Go back to the model before, and pin it."`
}

func (*modelsCommand) Help() string {
	return `Each market has its own model, which is the starter until one is promoted. A change holds for new tenders at once, and the trainer then applies it to history.

Examples:

  bidscreen models
  bidscreen models show starter
  bidscreen models rollback --market roads
  bidscreen models pin --file roads.model --market roads`
}

func (c *modelsCommand) with(ctx context.Context, t *terminal, use func(*registry.Registry) error) error {
	return c.Kafka.with(t, func(bus *kafka.Bus) error {
		r := registry.New(bus)
		if err := r.Sync(ctx); err != nil {
			return err
		}
		return use(r)
	})
}

type listModels struct {
	Format tables.Format `enum:"table,csv,jsonl,parquet" default:"table" help:"One of ${enum}."`
}

func (c *listModels) Run(ctx context.Context, t *terminal, parent *modelsCommand) error {
	return parent.with(ctx, t, func(r *registry.Registry) error {
		var rows [][]string
		for _, model := range r.Catalogue() {
			published := ""
			if !model.Published.IsZero() {
				published = model.Published.Format(time.RFC3339)
			}
			rows = append(rows, []string{model.Name, model.Kind, model.Market, published, strings.Join(model.Uses, ", ")})
		}
		return tables.WriteTexts(t.out, c.Format, []string{"model", "kind", "market", "published", "in_use"}, rows)
	})
}

type showModel struct {
	Name string `arg:"" help:"A name from the list, or starter."`
}

func (c *showModel) Run(ctx context.Context, t *terminal, parent *modelsCommand) error {
	if starter, ok := registry.StarterNamed(c.Name, registry.Screen); ok {
		return printCard(t, starter.Card)
	}
	return parent.with(ctx, t, func(r *registry.Registry) error {
		stored, err := r.Lookup(c.Name)
		if err != nil {
			return err
		}
		sheet := tables.NewSheet("ACTIVATION", "WHEN", "MARKET", "CAUSE", "BY", "REASON")
		for _, change := range slices.DeleteFunc(r.History(), func(change registry.Change) bool { return change.Model != c.Name }) {
			sheet.Add(fmt.Sprint(change.Number), change.At.Format(time.RFC3339), change.Market, string(change.Cause), change.By, change.Reason)
		}
		if err := printCard(t, stored.Card); err != nil {
			return err
		}
		return sheet.Print(t.out)
	})
}

func printCard(t *terminal, card string) error {
	_, err := fmt.Fprint(t.out, wording.PrintableLines(strings.TrimSpace(card)), "\n\n")
	return err
}

type exportModel struct {
	Name string `arg:"" help:"A name from the list, or starter."`
	Out  string `required:"" placeholder:"FILE" help:"Where to write the model."`
}

func (c *exportModel) Run(ctx context.Context, t *terminal, parent *modelsCommand) error {
	if starter, ok := registry.StarterNamed(c.Name, registry.Screen); ok {
		return save(t, c.Out, starter.Bytes)
	}
	return parent.with(ctx, t, func(r *registry.Registry) error {
		if _, err := r.Lookup(c.Name); err != nil {
			return err
		}
		file, err := r.Fetch(ctx, c.Name)
		if err != nil {
			return err
		}
		return save(t, c.Out, file)
	})
}
