package tenders

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bidscreen/bidscreen/internal/evaluate/tenders/learn"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// method is a way to flag tenders.
type method struct {
	name       string
	predictors string
	// judge never sees the labels of the tenders that it is tested on.
	judge func(ctx context.Context, training tenders, test []*tender.Features, seed uint64) (judgement, error)
}

type judgement struct {
	scores      []float64
	flagged     []bool
	importances []float64
}

// The rule of thumb of Imhof et al. (2018).
const (
	ruleCV = 0.06
	ruleRD = 1
)

func predictor(r *tender.Features, column int) float32 { return screens.Round(r.Predictors[column]) }

func closeness(r *tender.Features) float64 { return -float64(predictor(r, screens.CV)) }

func isClose(r *tender.Features) bool { return predictor(r, screens.CV) <= screens.Round(ruleCV) }

// ruleOfThumb clears a tender whose RD is undefined. It only says yes or no, so its AUC is its correct rate.
var ruleOfThumb = untrained("rule", func(r *tender.Features) (float64, bool) {
	if isClose(r) && predictor(r, screens.RD) > ruleRD {
		return 1, true
	}
	return 0, false
})

// lowCV ranks by the coefficient of variation alone, and flags by the first half of the rule.
var lowCV = untrained("low CV", func(r *tender.Features) (float64, bool) { return closeness(r), isClose(r) })

// dearness is the normal deviate of a labelled tender's price. One that cannot be judged counts as usual.
func (m *Market) dearness(k tender.Key) (deviate float64, judged bool) {
	deviate = m.norms.Judge(m.prices[k]).Deviate
	if math.IsNaN(deviate) {
		return 0, false
	}
	return deviate, true
}

func (m *Market) judgesPrices(ts tenders) bool {
	return slices.ContainsFunc(ts, func(k labelledTender) bool {
		_, judged := m.dearness(k.Record.Key)
		return judged
	})
}

// controls are low CV and, where any of the group's prices can be judged, price alone. That flags the prices which
// competition would exceed no more often than the budget allows.
func (s *evaluation) controls(g group) []method {
	if !g.market.judgesPrices(g.tenders) {
		return []method{lowCV}
	}
	limit := distuv.UnitNormal.Quantile(1 - s.Budget)
	return []method{lowCV, untrained("price alone", func(r *tender.Features) (float64, bool) {
		deviate, _ := g.market.dearness(r.Key)
		return deviate, deviate > limit
	})}
}

func untrained(name string, rate func(*tender.Features) (score float64, flagged bool)) method {
	return method{name: name, judge: func(_ context.Context, _ tenders, test []*tender.Features, _ uint64) (j judgement, _ error) {
		for _, r := range test {
			score, flagged := rate(r)
			j.scores = append(j.scores, score)
			j.flagged = append(j.flagged, flagged)
		}
		return j, nil
	}}
}

var (
	treeColumns = []int{screens.CV, screens.RD}
	prunedTree  = trained("pruned tree", "CV, RD", treeColumns, learn.PrunedTree)
)

func (s *evaluation) forest(set screens.Set) method {
	return onSet("forest", set, learn.Forest(s.Trees))
}

func onSet(name string, set screens.Set, fit learn.Learner) method {
	return trained(name, set.String(), set.Columns(), fit)
}

func trained(name, predictors string, columns []int, fit learn.Learner) method {
	return method{name, predictors, func(ctx context.Context, training tenders, test []*tender.Features, seed uint64) (judgement, error) {
		m, err := fit(ctx, training.data(columns), seed)
		if err != nil {
			return judgement{}, err
		}
		scores := m.Score(rows(test, columns))
		return judgement{scores, each(scores, func(score float64) bool { return score > 0.5 }), m.Importances}, nil
	}}
}

func (ts tenders) data(columns []int) learn.Data {
	return learn.Data{Rows: rows(ts.records(), columns), Width: len(columns), Collusive: ts.labels()}
}

func rows(records []*tender.Features, columns []int) []float32 {
	values := make([]float32, 0, len(records)*len(columns))
	for _, r := range records {
		for _, column := range columns {
			values = append(values, predictor(r, column))
		}
	}
	return values
}
