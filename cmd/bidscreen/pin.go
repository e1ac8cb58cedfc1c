package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/user"
	"strings"

	"golang.org/x/term"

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

func tellModelInUse(t *terminal, r *registry.Registry, now registry.Change) {
	hold := "The trainer may promote another."
	if now.Pinned() {
		hold = "It is pinned until models unpin."
	}
	t.tell("The %s model of %s is now %s. %s", now.Kind, registry.Describe(now.Market), cmp.Or(r.Serving(now.Kind, now.Market, now.Model), "none"), hold)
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
		tellModelInUse(t, r, now)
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
	Yes  bool `short:"y" env:"-" help:"Do not ask first. Only a terminal is asked."`
}

func (c *rollbackModels) Run(ctx context.Context, t *terminal, parent *modelsCommand) error {
	return c.Slot.change(ctx, t, parent, func(r *registry.Registry, ctx context.Context, kind, market, by string) error {
		earlier, err := r.AfterRollback(kind, market)
		if err != nil {
			return err
		}
		if !c.Yes && term.IsTerminal(int(os.Stdin.Fd())) {
			shown := r.Current(kind, market)
			t.tell("Roll the %s model of %s back from %s to %s, and hold off promotions? [y/N]",
				kind, registry.Describe(market), cmp.Or(r.Serving(kind, market, shown.Model), "none"), earlier)
			if err := awaitYes(ctx, os.Stdin); err != nil {
				return err
			}
			if err := r.Sync(ctx); err != nil {
				return err
			}
			if r.Current(kind, market) != shown {
				return errors.New("the model has changed meanwhile, so nothing was rolled back")
			}
		}
		return r.Rollback(ctx, kind, market, by)
	})
}

// awaitYes fails unless the next line says yes.
func awaitYes(ctx context.Context, in io.Reader) error {
	answer := make(chan string, 1)
	go func() { // a read cannot be interrupted
		line, _ := bufio.NewReader(in).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case word := <-answer:
		if word != "y" && word != "yes" {
			return errors.New("nothing was changed")
		}
		return nil
	}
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
		tellModelInUse(t, r, r.Current(s.Kind, market))
		return nil
	})
}
