package interaction

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/stats"
)

// Luck is how often labels that mean nothing exceed an Evaluation's ChanceAUC.
const Luck = 0.01

// Experiment says how to evaluate.
type Experiment struct {
	Protocol Protocol
	Runs     int
	Seed     uint64
	// FirmScore joins a plot's score with those of its tenders.
	FirmScore func(plot float64, tenders []float64) float64
	Progress  func(done, total int) // if set, it is called after each run, one call at a time
}

// Evaluation is the outcome of all runs on one choice of markets.
type Evaluation struct {
	Protocol        Protocol
	LearnOn, TestOn []string
	Shortage        string       // why there are no figures, if there are none
	TestPlots       score.Counts // in the first run
	// ChanceAUC allows for the plots' sharing tenders. It is NaN where training shares them too.
	ChanceAUC float64
	Methods   []Figures
}

// Figures are one method's shares of right answers on the test plots, and its AUC, as means over the runs. They are
// NaN where the method had too few labels.
type Figures struct {
	Method                 string
	Accuracy               float64 // the mean of the next two
	Collusive, Competitive float64
	Lowest, Highest        float64 // accuracy in one run
	AUC                    float64
}

// Evaluate trains and tests on each market, and where there are several on all of them pooled. Under Strict it also
// trains on each and tests on each other. Every run starts from nothing, and the outcome follows from the seed.
func (h *History) Evaluate(ctx context.Context, x Experiment) ([]Evaluation, error) {
	pairings := x.pairings(h.markets())
	runs := make([][]outcome, len(pairings))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var (
		mu   sync.Mutex
		done int
	)
	for i, p := range pairings {
		runs[i] = make([]outcome, x.Runs)
		for run := range x.Runs {
			group.Go(func() (err error) {
				runs[i][run], err = x.run(ctx, p, rand.New(rand.NewPCG(x.Seed, uint64(run))))
				mu.Lock()
				defer mu.Unlock()
				if done++; x.Progress != nil {
					x.Progress(done, len(pairings)*x.Runs)
				}
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	evaluations := make([]Evaluation, len(pairings))
	for i, p := range pairings {
		evaluations[i] = summarise(runs[i])
		evaluations[i].Protocol, evaluations[i].LearnOn, evaluations[i].TestOn = x.Protocol, names(p.learnOn), names(p.testOn)
	}
	return evaluations, nil
}

// pairing is either the same markets on both sides, or one on each.
type pairing struct{ learnOn, testOn []market }

func (x Experiment) pairings(markets []market) (pairings []pairing) {
	var both []market // those with both labels
	for _, m := range markets {
		if x.Protocol == ExPost {
			m = m.withoutSuspects()
		}
		pairings = append(pairings, pairing{[]market{m}, []market{m}})
		if n := countTenders(m.rounds); min(n.Collusive, n.Competitive) > 0 {
			both = append(both, m)
		}
	}
	if len(both) > 1 && x.Protocol != ExPost {
		pairings = append(pairings, pairing{both, both})
	}
	for i := range both {
		for j := range both {
			if i != j && x.Protocol == Strict {
				pairings = append(pairings, pairing{both[i : i+1], both[j : j+1]})
			}
		}
	}
	return pairings
}

func names(markets []market) (names []string) {
	for _, m := range markets {
		names = append(names, m.name)
	}
	return names
}

// outcome is an Evaluation of one run.
type outcome = Evaluation

func (x Experiment) run(ctx context.Context, p pairing, dice *rand.Rand) (o outcome, err error) {
	var d draw
	if o.ChanceAUC = math.NaN(); x.Protocol == Paper {
		d = drawPaper(p.learnOn, dice)
	} else {
		d = drawStrict(p.learnOn, p.testOn, dice)
		separate := independent(slices.Concat(d.tested...))
		o.ChanceAUC = stats.ChanceAUC(separate.Collusive, separate.Competitive, Luck)
	}
	if o.Shortage, o.TestPlots = d.shortage(), d.test.count(); o.Shortage != "" {
		return o, ctx.Err()
	}
	var n network
	if x.Protocol == Paper {
		n, err = fitAsPaper(ctx, d.training, dice)
	} else {
		n, err = fit(ctx, d.learned, ownPairs, dice)
	}
	if err != nil {
		return o, err
	}
	methods, err := x.methods(ctx, &d, n, p.learnOn[0].name != p.testOn[0].name, dice)
	for _, m := range methods {
		o.Methods = append(o.Methods, m.measure(d.test))
	}
	return o, err
}

// summarise gives no figures unless every run has them: the runs that happen to have plots enough are no fair sample.
func summarise(runs []outcome) Evaluation {
	if i := slices.IndexFunc(runs, func(o outcome) bool { return o.Shortage != "" }); i >= 0 {
		return runs[i]
	}
	e, n := Evaluation{TestPlots: runs[0].TestPlots}, float64(len(runs))
	for _, m := range runs[0].Methods {
		e.Methods = append(e.Methods, Figures{Method: m.Method, Lowest: 1})
	}
	for _, run := range runs {
		e.ChanceAUC += run.ChanceAUC
		for i, f := range run.Methods {
			sum := &e.Methods[i]
			sum.Collusive, sum.Competitive, sum.AUC = sum.Collusive+f.Collusive, sum.Competitive+f.Competitive, sum.AUC+f.AUC
			sum.Lowest, sum.Highest = min(sum.Lowest, f.Accuracy), max(sum.Highest, f.Accuracy)
		}
	}
	e.ChanceAUC /= n
	for i := range e.Methods {
		f := &e.Methods[i]
		f.Collusive, f.Competitive, f.AUC = f.Collusive/n, f.Competitive/n, f.AUC/n
		f.Accuracy = (f.Collusive + f.Competitive) / 2
	}
	return e
}
