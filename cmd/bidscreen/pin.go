package main

import (
	"cmp"
	"context"
	"errors"
	"os/user"

	"github.com/bidscreen/bidscreen/internal/kafka/registry"
)

// slot says whose model a command changes.
type slot struct {
	Market     string `xor:"where" placeholder:"NAME" help:"The market (default: the model's own, or the only one that has models)."`
	AllMarkets bool   `xor:"where" help:"Every market with no model of its own."`
	Kind       string `enum:"screen,cnn,recommender" default:"screen" help:"The kind of model: ${enum}."`
}

// chosen is the market that the options name, or nil where they name none.
func (s *slot) chosen() *string {
	if s.AllMarkets || s.Market != "" {
		return &s.Market
	}
	return nil
}

func tellModelInUse(t *terminal, now registry.Change) {
	hold := "The trainer may promote another."
	if now.Pinned() {
		hold = "It is pinned until models unpin. To apply it to history, run retrain --rescore."
	}
	t.tell("The %s model of %s is now %s. %s", now.Kind, registry.Describe(now.Market), cmp.Or(now.Model, "the one it had at first"), hold)
}

func operator() string {
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return ""
}

type pinModel struct {
	Name string `arg:"" optional:"" help:"A name from the list, or starter."`
	File string `placeholder:"FILE" help:"Publish and pin a model from train instead."`
	Slot slot   `embed:""`
}

func (c *pinModel) Validate() error {
	switch {
	case (c.Name == "") == (c.File == ""):
		return errors.New("give either a model's name or --file")
	case c.File != "" && c.Slot.Market == "" && !c.Slot.AllMarkets:
		return errors.New("--file needs --market or --all-markets")
	}
	return nil
}

func (c *pinModel) Run(ctx context.Context, t *terminal, parent *modelsCommand) error {
	return parent.with(ctx, t, func(r *registry.Registry) error {
		if c.File != "" {
			file, err := loadFile(c.File, registry.Open)
			if err != nil {
				return err
			}
			if err := r.Publish(ctx, c.Slot.Market, file); err != nil {
				return err
			}
			c.Name = file.Name
		}
		now, err := r.PinNamed(ctx, c.Name, c.Slot.Kind, c.Slot.chosen(), operator())
		if err != nil {
			return err
		}
		tellModelInUse(t, now)
		return nil
	})
}

type unpinModel struct {
	Slot slot `embed:""`
}

func (c *unpinModel) Run(ctx context.Context, t *terminal, parent *modelsCommand) error {
	return c.Slot.change(ctx, t, parent, (*registry.Registry).Unpin)
}

type rollbackModels struct {
	Slot slot `embed:""`
}

func (c *rollbackModels) Run(ctx context.Context, t *terminal, parent *modelsCommand) error {
	return c.Slot.change(ctx, t, parent, (*registry.Registry).Rollback)
}

func (s *slot) change(ctx context.Context, t *terminal, parent *modelsCommand, how func(r *registry.Registry, ctx context.Context, kind, market, by string) error) error {
	return parent.with(ctx, t, func(r *registry.Registry) error {
		market, err := r.MarketFor(s.Kind, s.chosen())
		if err != nil {
			return err
		}
		if err := how(r, ctx, s.Kind, market, operator()); err != nil {
			return err
		}
		tellModelInUse(t, r.Current(s.Kind, market))
		return nil
	})
}
