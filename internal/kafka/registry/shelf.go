package registry

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// stack replays activations into the models that a rollback would go back through, the one in use last.
func stack(changes []Change) (models []string) {
	for _, c := range changes {
		if c.Cause == wire.Rollback && len(models) > 0 {
			models = models[:len(models)-1]
		}
		if c.Model != top(models) {
			models = append(models, c.Model)
		}
	}
	return models
}

func top(models []string) string {
	if len(models) == 0 {
		return ""
	}
	return models[len(models)-1]
}

// choices lists a market's model, then those to fall back on if it is corrupt, and gives the number of the
// activation that decided this. The caller holds the lock.
func (r *Registry) choices(kind, market string) (models []string, number int64) {
	for _, m := range []string{market, AllMarkets} {
		changes := r.changes[slot{kind, m}]
		for _, name := range slices.Backward(stack(changes)) {
			if name == "" {
				break
			}
			models = append(models, name)
		}
		if number = max(number, last(changes).Number); m == AllMarkets {
			break
		}
	}
	return models, number
}

// Shelf holds the loaded models of one kind, and only those in use. It is safe for concurrent use.
type Shelf[M any] struct {
	registry *Registry
	kind     string
	load     func([]byte) (M, error)
	starter  func() M

	mu      sync.Mutex
	loaded  map[string]M
	inUse   map[string]string // by market
	corrupt map[string]bool
}

// NewShelf returns a shelf that reads model files with load, and gives starter's where none is active.
func NewShelf[M any](r *Registry, kind string, load func([]byte) (M, error), starter func() M) *Shelf[M] {
	return &Shelf[M]{
		registry: r, kind: kind, load: load, starter: starter,
		loaded: map[string]M{}, inUse: map[string]string{}, corrupt: map[string]bool{},
	}
}

// For returns the model in use in a market and the number of its activation. Where that model is corrupt or
// incomplete, it logs an error and stays with the one before.
func (s *Shelf[M]) For(ctx context.Context, market string) (m M, activation int64, err error) {
	s.registry.mu.RLock()
	choices, activation := s.registry.choices(s.kind, market)
	s.registry.mu.RUnlock()
	m, err = s.first(ctx, market, choices)
	return m, activation, err
}

func (s *Shelf[M]) first(ctx context.Context, market string, choices []string) (m M, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range choices {
		if err := s.open(ctx, name); err != nil {
			return m, err
		}
		if !s.corrupt[name] {
			s.use(market, name)
			return s.loaded[name], nil
		}
	}
	s.use(market, "")
	return s.starter(), nil
}

// open leaves the model either loaded or marked corrupt, unless Kafka fails.
func (s *Shelf[M]) open(ctx context.Context, name string) error {
	if _, ok := s.loaded[name]; ok || s.corrupt[name] {
		return nil
	}
	log := s.registry.bus.Log.With(zap.String("model", name))
	file, err := s.registry.Fetch(ctx, name)
	if err != nil && !errors.Is(err, ErrDamaged) {
		return err
	}
	var m M
	if err == nil {
		m, err = s.load(file)
	}
	if err != nil {
		s.corrupt[name] = true
		log.Error("cannot use the model; staying with the one before", zap.Error(err))
	} else {
		s.loaded[name] = m
		log.Debug("model loaded")
	}
	return nil
}

func (s *Shelf[M]) use(market, name string) {
	previous := s.inUse[market]
	if previous == name {
		return
	}
	s.inUse[market] = name
	if !slices.Contains(slices.Collect(maps.Values(s.inUse)), previous) {
		delete(s.loaded, previous)
	}
}
