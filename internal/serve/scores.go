package serve

import (
	"math"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// MaxMarkets bounds the markets that get series of their own, since any producer can name a new one. The
// rest count as OtherMarkets.
const (
	MaxMarkets   = 200
	OtherMarkets = "(others)"
)

// The two running means span about so many scores, as the help of score_drift says.
const quickScores, slowScores = 200, 5000

// trend follows a market's scores with a quick and a slow running mean.
type trend struct {
	label             string
	seen, quick, slow float64
}

// trendOf needs the lock.
func (m *Monitor) trendOf(market string) *trend {
	if m.markets[market] == nil && len(m.markets) >= MaxMarkets {
		market = OtherMarkets
	}
	if m.markets[market] == nil {
		m.markets[market] = &trend{label: strings.ToValidUTF8(market, "?")}
	}
	return m.markets[market]
}

// Scored counts the assessments of newly arrived tenders of one market.
func (m *Monitor) Scored(market string, assessments []tender.Assessment) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := m.trendOf(market)
	counts := map[tender.Status]float64{tender.Flagged: 0, tender.Clear: 0, tender.NotAssessable: 0}
	scores := m.scores.WithLabelValues(t.label)
	for i := range assessments {
		a := &assessments[i]
		counts[a.Status]++
		if !math.IsNaN(a.Score) {
			scores.Observe(a.Score)
			t.seen++
			t.quick += (a.Score - t.quick) / min(t.seen, quickScores)
			t.slow += (a.Score - t.slow) / min(t.seen, slowScores)
		}
	}
	for status, n := range counts {
		m.status.WithLabelValues(t.label, string(status)).Add(n)
	}
	m.drift.WithLabelValues(t.label).Set(t.quick - t.slow)
}

// Using records the model that a market uses now. The empty market stands for all that have none of their own.
func (m *Monitor) Using(kind, market, model string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	slot := [2]string{kind, m.trendOf(market).label}
	if before := m.models[slot]; before != model {
		m.model.DeleteLabelValues(kind, slot[1], before)
		m.model.WithLabelValues(kind, slot[1], model).Set(1)
		m.models[slot] = model
	}
}
