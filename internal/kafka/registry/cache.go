package registry

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"go.uber.org/zap"
)

// Cache holds the loaded models of one kind, and only those in use. It is safe for concurrent use.
type Cache[M any] struct {
	registry *Registry
	kind     string
	load     func([]byte) (M, error)
	starter  func() M

	mu      sync.Mutex
	loaded  map[string]M
	inUse   map[string]string // by market
	corrupt map[string]bool
}

// NewCache returns a cache that reads model files with load, and gives starter's where none is active.
func NewCache[M any](r *Registry, kind string, load func([]byte) (M, error), starter func() M) *Cache[M] {
	return &Cache[M]{
		registry: r, kind: kind, load: load, starter: starter,
		loaded: map[string]M{}, inUse: map[string]string{}, corrupt: map[string]bool{},
	}
}

// For returns the model in use in a market and the number of its activation. Where that model is corrupt or
// incomplete, it logs an error and stays with the one before.
func (c *Cache[M]) For(ctx context.Context, market string) (m M, activation int64, err error) {
	c.registry.mu.RLock()
	choices, activation := c.registry.choices(c.kind, market)
	c.registry.mu.RUnlock()
	m, err = c.first(ctx, market, choices)
	return m, activation, err
}

// Previous is For, but gives the model that a rollback would go to. Use a cache for one or the other.
func (c *Cache[M]) Previous(ctx context.Context, market string) (M, error) {
	c.registry.mu.RLock()
	choices, _ := c.registry.choices(c.kind, market)
	c.registry.mu.RUnlock()
	return c.first(ctx, market, choices[min(1, len(choices)):])
}

func (c *Cache[M]) first(ctx context.Context, market string, choices []string) (m M, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, name := range choices {
		if err := c.open(ctx, name); err != nil {
			return m, err
		}
		if !c.corrupt[name] {
			c.use(market, name)
			return c.loaded[name], nil
		}
	}
	c.use(market, "")
	return c.starter(), nil
}

// open leaves the model either loaded or marked corrupt, unless Kafka fails.
func (c *Cache[M]) open(ctx context.Context, name string) error {
	if _, ok := c.loaded[name]; ok || c.corrupt[name] {
		return nil
	}
	log := c.registry.bus.Log.With(zap.String("model", name))
	file, err := c.registry.Fetch(ctx, name)
	if err != nil && !errors.Is(err, ErrDamaged) {
		return err
	}
	var m M
	if err == nil {
		if tell := c.registry.bus.BeforeLoad; tell != nil {
			tell(c.kind, len(file))
		}
		m, err = c.load(file)
	}
	if err != nil {
		c.corrupt[name] = true
		log.Error("cannot use the model; staying with the one before", zap.Error(err))
	} else {
		c.loaded[name] = m
		log.Debug("model loaded")
	}
	return nil
}

func (c *Cache[M]) use(market, name string) {
	previous := c.inUse[market]
	if previous == name {
		return
	}
	c.inUse[market] = name
	if !slices.Contains(slices.Collect(maps.Values(c.inUse)), previous) {
		delete(c.loaded, previous)
	}
}
