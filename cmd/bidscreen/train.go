package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/renameio/v2/maybe"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/screens"
)

// growing holds the options of every command that trains forests.
type growing struct {
	Trees      int         `placeholder:"N" help:"How many trees to grow (default: ${trees})."`
	Predictors screens.Set `placeholder:"M1..M5" help:"The predictors: M1 (whole tender), M2 (subgroups of three), M3 (of four), M4 (all those), M5 (and amounts). The default is M4 and the price."`
	Seed       uint64      `placeholder:"N" help:"The seed. The same data and seed give the same model."`
}

func (g *growing) options() score.Options {
	return score.Options{Trees: g.Trees, Predictors: g.Predictors, Seed: g.Seed}
}

type trainCommand struct {
	Input   bidFiles `embed:""`
	Links   linking  `embed:""`
	Out     string   `required:"" placeholder:"FILE" help:"Where to write the model."`
	Kind    string   `enum:"screen,cnn" default:"screen" help:"What to train: screen, which scores tenders, or cnn, which scores firms' interaction plots."`
	Growing growing  `embed:""`
	Starter bool     `help:"Fit a starter, for markets with no labels. A file with no market column is a market of its own."`
}

func (*trainCommand) Help() string {
	return `Tenders are labelled collusive or competitive in a label column. Those with no label shape the market's baseline and are never taken as competitive. A quarter is held back, to set the threshold and to measure the model.

Examples:

  bidscreen train labelled.csv --out roads.model
  bidscreen screen new.csv --model roads.model
  bidscreen train labelled.csv --kind cnn --out roads.cnn`
}

// Validate refuses options that would have no effect.
func (c *trainCommand) Validate() error {
	if c.Kind != interaction.Kind && len(c.Links.Files) > 0 {
		return errors.New("--links says who the firms are, which only --kind cnn needs")
	}
	if c.Kind == interaction.Kind && (c.Growing.Trees != 0 || c.Growing.Predictors != 0) {
		return errors.New("--trees and --predictors are a forest's, and do not go with --kind cnn")
	}
	return nil
}

func (c *trainCommand) Run(ctx context.Context, t *terminal) error {
	sources := read.Files(c.Input.Files...)
	if c.Starter {
		read.MarketPerFile(sources)
	}
	bids, run, err := c.Input.Reading.bids(t, sources, true)
	if err != nil {
		return err
	}
	var (
		file []byte
		card string
	)
	if c.Kind == interaction.Kind {
		file, card, err = c.trainCNN(ctx, t, bids)
	} else {
		file, card, err = c.trainScreen(ctx, t, bids, run)
	}
	if err != nil {
		return err
	}
	if err := save(t, c.Out, file); err != nil {
		return err
	}
	return printCard(t, card)
}

func (c *trainCommand) trainScreen(ctx context.Context, t *terminal, bids *read.Bids, run *score.Run) (file []byte, card string, err error) {
	examples, err := run.Examples(ctx, bids.Label)
	if err != nil {
		return nil, "", err
	}
	var m *score.Model
	if c.Starter {
		m, err = score.FitStarter(examples, run.BaselineOf)
	} else {
		options := c.Growing.options()
		options.Progress = t.meter.Step("growing trees")
		m, err = score.Train(ctx, examples, run.BaselineOf, options)
	}
	if err != nil {
		return nil, "", err
	}
	return m.Bytes(), m.Card().String(), nil
}

func (c *trainCommand) trainCNN(ctx context.Context, t *terminal, bids *read.Bids) (file []byte, card string, err error) {
	links, err := c.Links.read()
	if err != nil {
		return nil, "", err
	}
	history, warnings := interaction.Gather(market.Identified(bids, links), "")
	for _, text := range warnings {
		t.warn(text)
	}
	fit := history.Train
	if c.Starter {
		if history.Empty() {
			return nil, "", interaction.ErrNoPlots
		}
		fit = history.FitStarter
	}
	t.meter.Report("training the CNN", 0, 1)
	m, err := fit(ctx, c.Growing.Seed)
	if err != nil {
		return nil, "", err
	}
	return m.Bytes(), m.Card().String(), nil
}

// save writes a model's file whole, or leaves what was there.
func save(t *terminal, path string, content []byte) error {
	if holdsData(path) {
		return fmt.Errorf("%s holds data, which a model would replace; give --out another name", path)
	}
	if err := maybe.WriteFile(path, content, 0o644); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	t.tell("Wrote %s.", path)
	return nil
}
