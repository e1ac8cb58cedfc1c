package registry

import "context"

// Previous is For, but gives the model that a rollback would go to. Use a shelf for one or the other.
func (s *Shelf[M]) Previous(ctx context.Context, market string) (M, error) {
	s.registry.mu.RLock()
	choices, _ := s.registry.choices(s.kind, market)
	s.registry.mu.RUnlock()
	return s.first(ctx, market, choices[min(1, len(choices)):])
}
