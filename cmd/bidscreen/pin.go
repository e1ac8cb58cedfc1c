package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/user"
	"slices"

	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// slot says whose model a command changes.
type slot struct {
	Market     string `xor:"where" placeholder:"NAME" help:"The market (default: the model's own, or the only one that has models)."`
	AllMarkets bool   `xor:"where" help:"Every market with no model of its own."`
	Kind       string `enum:"screen,cnn,recommender" default:"screen" help:"The kind of model: ${enum}."`
}

// market settles the market from the flags, or else from the candidates if there is no choice.
func (s *slot) market(candidates ...string) (string, error) {
	switch candidates = slices.Compact(slices.Sorted(slices.Values(candidates))); {
	case s.AllMarkets || s.Market != "":
		return s.Market, nil
	case len(candidates) == 0:
		return tender.DefaultMarket, nil
	case len(candidates) == 1:
		return candidates[0], nil
	}
	return "", fmt.Errorf("say which market with --market: %q", candidates)
}

func (s *slot) changedMarket(r *registry.Registry) (string, error) {
	var markets []string
	for _, change := range r.History() {
		if change.Kind == s.Kind {
			markets = append(markets, change.Market)
		}
	}
	return s.market(markets...)
}

// report says what now holds, after a change that went well.
func (s *slot) report(t *terminal, r *registry.Registry, market string, err error) error {
	if err != nil {
		return err
	}
	now := r.Current(s.Kind, market)
	hold := "The trainer may promote another."
	if now.Pinned() {
		hold = "It is pinned until models unpin. To apply it to history, run retrain --rescore."
	}
	t.tell("The %s model of %s is now %s. %s", s.Kind, registry.Describe(market), cmp.Or(now.Model, "the one it had at first"), hold)
	return nil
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
	return parent.with(ctx, t, func(r *registry.Registry) (err error) {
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
		var stored registry.Stored
		var market string
		if starter, ok := starterNamed(c.Name, c.Slot.Kind); ok {
			c.Slot.Kind = starter.Kind
			market, err = c.Slot.changedMarket(r)
		} else if stored, err = find(r, c.Name); err == nil {
			c.Slot.Kind = stored.Kind
			market, err = c.Slot.market(stored.Market)
		}
		if err != nil {
			return err
		}
		return c.Slot.report(t, r, market, r.Pin(ctx, c.Slot.Kind, market, stored.Model, operator()))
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
		market, err := s.changedMarket(r)
		if err != nil {
			return err
		}
		return s.report(t, r, market, how(r, ctx, s.Kind, market, operator()))
	})
}
