package registry

import (
	"cmp"
	"fmt"

	"github.com/bidscreen/bidscreen/pkg/recommend"
)

// Serving names what serves a market that has chosen a model, or none if that is empty: the model, or else that of all
// markets, or else the starter. It is empty where there is none of them, as a recommender has no starter.
func (r *Registry) Serving(kind, market, model string) string {
	if model == "" && market != AllMarkets {
		model = r.Current(kind, AllMarkets).Model
	}
	starter, _ := StarterNamed("starter", kind)
	return cmp.Or(model, starter.Name)
}

// AfterRollback names what would serve a market after a rollback, or says why there can be none.
func (r *Registry) AfterRollback(kind, market string) (string, error) {
	r.mu.RLock()
	models := stack(r.changes[slot{kind, market}])
	r.mu.RUnlock()
	if len(models) == 0 {
		return "", fmt.Errorf("%s has no earlier %s model to go back to", Describe(market), kind)
	}
	earlier := r.Serving(kind, market, top(models[:len(models)-1]))
	// An export leaves behind the recommenders that are out of use.
	if _, stored := r.Find(earlier); kind == recommend.Kind && !stored {
		return "", fmt.Errorf("%s has no earlier recommender to go back to, and there is no starter, so its notices would get no companies", Describe(market))
	}
	return earlier, nil
}
