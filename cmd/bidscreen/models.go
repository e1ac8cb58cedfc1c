package main

import (
	"cmp"
	"context"
	"errors"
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
	return `Each market has its own model, which is the starter until one is promoted. A change holds for tenders scored from then on; retrain --rescore applies it to history.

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

// starterNamed finds an embedded model by its name, or by the word starter and its kind.
func starterNamed(name, kind string) (registry.File, bool) {
	for _, starter := range registry.Starters() {
		if name == starter.Name || name == "starter" && kind == starter.Kind {
			return starter, true
		}
	}
	return registry.File{}, false
}

func find(r *registry.Registry, name string) (registry.Stored, error) {
	stored, ok := r.Find(name)
	if !ok {
		return stored, fmt.Errorf("no model is named %q; bidscreen models lists them", name)
	}
	return stored, nil
}

type listModels struct {
	Format tables.Format `enum:"table,csv,jsonl" default:"table" help:"table, csv or jsonl."`
}

func (c *listModels) Run(ctx context.Context, t *terminal, parent *modelsCommand) error {
	return parent.with(ctx, t, func(r *registry.Registry) error {
		uses := map[string][]string{} // by model, or for a starter by kind
		for _, change := range r.History() {
			if change == r.Current(change.Kind, change.Market) && (change.Model != "" || change.Pinned()) {
				name, use := cmp.Or(change.Model, change.Kind), cmp.Or(change.Market, "all markets")
				if change.Pinned() {
					use += " (pinned)"
				}
				uses[name] = append(uses[name], use)
			}
		}
		var rows [][]string
		for _, s := range registry.Starters() {
			if r.Current(s.Kind, registry.AllMarkets).Model == "" {
				uses[s.Kind] = append(uses[s.Kind], "every market with no model of its own")
			}
			rows = append(rows, []string{s.Name, s.Kind, "", "", strings.Join(uses[s.Kind], ", ")})
		}
		for _, s := range r.Models() {
			rows = append(rows, []string{s.Model, s.Kind, s.Market, s.At.Format(time.RFC3339), strings.Join(uses[s.Model], ", ")})
		}
		return printTexts(t, c.Format, []string{"model", "kind", "market", "published", "in_use"}, rows)
	})
}

type showModel struct {
	Name string `arg:"" help:"A name from the list, or starter."`
}

func (c *showModel) Run(ctx context.Context, t *terminal, parent *modelsCommand) error {
	if starter, ok := starterNamed(c.Name, registry.Screen); ok {
		return printCard(t, starter.Card)
	}
	return parent.with(ctx, t, func(r *registry.Registry) error {
		stored, err := find(r, c.Name)
		if err != nil {
			return err
		}
		sheet := tables.NewSheet("ACTIVATION", "WHEN", "MARKET", "CAUSE", "BY", "REASON")
		for _, change := range slices.DeleteFunc(r.History(), func(change registry.Change) bool { return change.Model != c.Name }) {
			sheet.Add(fmt.Sprint(change.Number), change.At.Format(time.RFC3339), change.Market, string(change.Cause), change.By, change.Reason)
		}
		return errors.Join(printCard(t, stored.Card), sheet.Print(t.out))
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
	if starter, ok := starterNamed(c.Name, registry.Screen); ok {
		return save(t, c.Out, starter.Bytes)
	}
	return parent.with(ctx, t, func(r *registry.Registry) error {
		if _, err := find(r, c.Name); err != nil {
			return err
		}
		file, err := r.Fetch(ctx, c.Name)
		if err != nil {
			return err
		}
		return save(t, c.Out, file)
	})
}
