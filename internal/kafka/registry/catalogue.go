package registry

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// UnknownModelError means that no model of that name was published.
type UnknownModelError struct{ Name string }

func (e *UnknownModelError) Error() string { return fmt.Sprintf("no model is named %q", e.Name) }

// AmbiguousMarketError means that a change names no market, and could be meant for several.
type AmbiguousMarketError struct{ Markets []string }

func (e *AmbiguousMarketError) Error() string {
	return fmt.Sprintf("it could be any of the markets %q", e.Markets)
}

// Entry is a model and where it is in use.
type Entry struct {
	Name, Kind, Market string
	Published          time.Time // zero for a starter
	Uses               []string
}

// Catalogue lists the starters, and then the published models, oldest first.
func (r *Registry) Catalogue() (entries []Entry) {
	uses := map[string][]string{} // by model, or for a starter by kind
	for _, change := range r.History() {
		if change != r.Current(change.Kind, change.Market) || change.Model == "" && !change.Pinned() {
			continue
		}
		use := cmp.Or(change.Market, "all markets")
		if change.Pinned() {
			use += " (pinned)"
		}
		name := cmp.Or(change.Model, change.Kind)
		uses[name] = append(uses[name], use)
	}
	for _, s := range Starters() {
		if r.Current(s.Kind, AllMarkets).Model == "" {
			uses[s.Kind] = append(uses[s.Kind], "every market with no model of its own")
		}
		entries = append(entries, Entry{Name: s.Name, Kind: s.Kind, Uses: uses[s.Kind]})
	}
	for _, s := range r.Models() {
		entries = append(entries, Entry{s.Model, s.Kind, s.Market, s.At, uses[s.Model]})
	}
	return entries
}

// StarterNamed finds an embedded model by its name, or by the word starter and its kind.
func StarterNamed(name, kind string) (File, bool) {
	for _, starter := range Starters() {
		if name == starter.Name || name == "starter" && kind == starter.Kind {
			return starter, true
		}
	}
	return File{}, false
}

// Lookup is Find for a name that a person gave.
func (r *Registry) Lookup(name string) (Stored, error) {
	stored, ok := r.Find(name)
	if !ok {
		return stored, &UnknownModelError{name}
	}
	return stored, nil
}

// MarketFor returns the market that a person chose. Where chosen is nil, that is the only one in which a kind of
// model was ever changed, or the default market if there is none.
func (r *Registry) MarketFor(kind string, chosen *string) (string, error) {
	if chosen != nil {
		return *chosen, nil
	}
	var markets []string
	for _, change := range r.History() {
		if change.Kind == kind {
			markets = append(markets, change.Market)
		}
	}
	slices.Sort(markets)
	markets = slices.Compact(markets)
	switch len(markets) {
	case 0:
		return tender.DefaultMarket, nil
	case 1:
		return markets[0], nil
	}
	return "", &AmbiguousMarketError{markets}
}

// PinNamed pins a published model or a starter, and returns what then holds. The kind serves only to tell which model
// the word starter means. Where chosen is nil, a published model is pinned in its own market.
func (r *Registry) PinNamed(ctx context.Context, name, kind string, chosen *string, by string) (Change, error) {
	if starter, ok := StarterNamed(name, kind); ok {
		name, kind = "", starter.Kind
	} else {
		stored, err := r.Lookup(name)
		if err != nil {
			return Change{}, err
		}
		kind = stored.Kind
		chosen = cmp.Or(chosen, &stored.Market)
	}
	market, err := r.MarketFor(kind, chosen)
	if err != nil {
		return Change{}, err
	}
	if err := r.Pin(ctx, kind, market, name, by); err != nil {
		return Change{}, err
	}
	return r.Current(kind, market), nil
}
