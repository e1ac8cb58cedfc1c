package recommend

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/evidence"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/terms"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// ErrNoAwards means that there is nothing to learn from.
var ErrNoAwards = errors.New("there are no awards to learn from")

// History is all that a model may learn from. Each thing added must be normalized, and replaces an earlier one
// with the same key; otherwise their order does not matter. The zero value is ready.
type History struct{ markets map[string]*marketHistory }

type marketHistory struct {
	tenders   ledger.Builder
	companies register.Builder
}

func (h *History) of(market string) *marketHistory {
	if h.markets == nil {
		h.markets = map[string]*marketHistory{}
	}
	if h.markets[market] == nil {
		h.markets[market] = &marketHistory{}
	}
	return h.markets[market]
}

// AddAward adds who won a tender, or takes that back where the award is cancelled. The amount awarded is not read.
func (h *History) AddAward(a *tender.Award) { h.of(a.Market).tenders.AddAward(a) }

// AddOpening adds who won a tender, where its bids mark a winner. Who else bid is not read, nor any amount.
func (h *History) AddOpening(o *tender.Opening) { h.of(o.Market).tenders.AddOpening(o) }

// AddCompany adds an entry of the register.
func (h *History) AddCompany(c *tender.Company) { h.of(c.Market).companies.Add(c) }

// RemoveCompany takes an entry out of the register.
func (h *History) RemoveCompany(c *tender.Company) { h.of(c.Market).companies.Remove(c.CompanyID) }

// Options say how to train. The zero value is the default.
type Options struct {
	// Fixed keeps the fixed order of candidates and learns none, which saves most of the time.
	Fixed bool
	// Progress, if set, is told how many of the steps are done.
	Progress func(done, total int)
}

// Train learns a model of each market that has awards.
func Train(ctx context.Context, h *History, o Options) (*Model, error) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(h.markets)), func(name string) bool { return h.markets[name].tenders.Awards() == 0 })
	if len(names) == 0 {
		return nil, ErrNoAwards
	}
	m, done := &Model{names: names}, 0
	step := func() {
		done++
		if o.Progress != nil {
			o.Progress(done, len(names)*(len(cuts)+1))
		}
	}
	for _, name := range names {
		trained, err := h.markets[name].train(ctx, o, step)
		if err != nil {
			return nil, err
		}
		m.markets = append(m.markets, trained)
		step()
	}
	return m, m.seal()
}

func (h *marketHistory) train(ctx context.Context, o Options, step func()) (m *marketModel, err error) {
	m = &marketModel{ledger: h.tenders.Ledger()}
	m.titles = terms.NewCorpus(&m.ledger.Titles)
	prepared := evidence.Prepare(m.ledger, m.titles)
	if !o.Fixed {
		m.ranker, err = learn(ctx, m.ledger, prepared, step)
		if err != nil {
			return nil, err
		}
	}
	m.forest, _, err = ledger.TrainForest(ctx, m.ledger, m.ledger.Len(), smallForest)
	if err != nil {
		return nil, err
	}
	m.register = h.companies.Register()
	m.link(prepared)
	return m, nil
}
