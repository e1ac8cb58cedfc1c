package firms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Options say what to measure.
type Options struct {
	Protocols []Protocol
	Runs      int // at least 1
	Seed      uint64
	Pairs     int // of plots that a network learns from; 0 means interaction.DefaultPairs
	// Progress is called after each run, one call at a time. Warn is told what is left out, and why. Both must be set.
	Progress func(step string, done, total int)
	Warn     func(text string)
}

// Run trains and tests on each market, and where there are several on all of them pooled. Under Strict it also trains
// on each and tests on each other. Every run starts from nothing, and the figures follow from the seed.
func Run(ctx context.Context, source interaction.Source, o Options, emit func(*evaluate.Section) error) error {
	histories := map[tender.Label]*interaction.History{} // by the label that unlabelled tenders get
	measured := false
	for _, protocol := range o.Protocols {
		var unlabelled tender.Label
		if protocol == ExPost {
			unlabelled = tender.Competitive
		}
		if histories[unlabelled] == nil {
			history, warnings := interaction.Gather(source, unlabelled)
			for _, text := range warnings {
				o.Warn(text)
			}
			histories[unlabelled] = history
		}
		if histories[unlabelled].Empty() {
			return interaction.ErrNoPlots
		}
		pairings := pair(protocol, histories[unlabelled].Markets())
		outcomes, err := o.runAll(ctx, protocol, pairings)
		if err != nil {
			return err
		}
		for i, p := range pairings {
			section, shortage := summarise(p, outcomes[i])
			if shortage != "" {
				o.Warn(fmt.Sprintf("Protocol %s, %s: %s.", protocol, wording.Printable(section.Market), shortage))
				continue
			}
			measured = true
			if err := emit(section); err != nil {
				return err
			}
		}
	}
	if !measured {
		return errors.New("the labels are too few to measure anything")
	}
	return nil
}

// pairing is either the same markets on both sides, or one on each.
type pairing struct {
	protocol        Protocol
	learnOn, testOn []labelled.Market
}

func pair(protocol Protocol, markets []labelled.Market) (pairings []pairing) {
	var both []labelled.Market // those with both labels
	for _, m := range markets {
		if protocol == ExPost {
			m = withoutSuspects(m)
		}
		pairings = append(pairings, pairing{protocol, []labelled.Market{m}, []labelled.Market{m}})
		if n := labelled.Count(m.Tenders); min(n.Collusive, n.Competitive) > 0 {
			both = append(both, m)
		}
	}
	if len(both) > 1 && protocol != ExPost {
		pairings = append(pairings, pairing{protocol, both, both})
	}
	for i := range both {
		for j := range both {
			if i != j && protocol == Strict {
				pairings = append(pairings, pairing{protocol, both[i : i+1], both[j : j+1]})
			}
		}
	}
	return pairings
}

// outcome is what one run gave.
type outcome struct {
	shortage  string // why there are no results, if there are none
	testPlots score.Counts
	// chanceAUC allows for the plots' sharing tenders. It is NaN where training shares them too.
	chanceAUC float64
	results   []result
}

// runAll gives each pairing's runs, made on all cores.
func (o Options) runAll(ctx context.Context, protocol Protocol, pairings []pairing) ([][]outcome, error) {
	outcomes := make([][]outcome, len(pairings))
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	var reporting sync.Mutex
	done := 0
	for i, p := range pairings {
		outcomes[i] = make([]outcome, o.Runs)
		for run := range o.Runs {
			workers.Go(func() (err error) {
				outcomes[i][run], err = o.run(ctx, p, rand.New(rand.NewPCG(o.Seed, uint64(run))))
				reporting.Lock()
				defer reporting.Unlock()
				done++
				o.Progress("runs of the "+string(protocol)+" protocol", done, len(pairings)*o.Runs)
				return err
			})
		}
	}
	return outcomes, workers.Wait()
}

func (o Options) run(ctx context.Context, p pairing, dice *rand.Rand) (out outcome, err error) {
	var d draw
	if p.protocol == Paper {
		d = drawPaper(p.learnOn, dice)
		out.chanceAUC = math.NaN()
	} else {
		d = drawStrict(p.learnOn, p.testOn, dice)
		separate := labelled.Independent(slices.Concat(d.tested...))
		out.chanceAUC = stats.ChanceAUC(separate.Collusive, separate.Competitive, luck)
	}
	out.testPlots = d.test.count()
	out.shortage = d.shortage()
	if out.shortage != "" {
		return out, ctx.Err()
	}
	var n interaction.Network
	if p.protocol == Paper {
		n, err = interaction.FitAsPaper(ctx, d.training, dice)
	} else {
		n, err = interaction.Fit(ctx, d.learned, cmp.Or(o.Pairs, interaction.DefaultPairs), dice)
	}
	if err != nil {
		return out, err
	}
	methods, err := fitMethods(ctx, p.protocol, &d, n, p.learnOn[0].Name != p.testOn[0].Name, dice)
	for _, m := range methods {
		out.results = append(out.results, m.measure(d.test))
	}
	return out, err
}
