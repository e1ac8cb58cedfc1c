package tenders

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/stats"
)

// outcome is how a method did over its repeats.
type outcome struct {
	stats.Tally             // of all repeats together
	correct, aucs []float64 // of each
	// These are sums over the repeats.
	curve, importances []float64
}

// curveSteps is the number of steps of false alarms at which ROC curves are averaged.
const curveSteps = 200

func newOutcome(j judgement, collusive []bool) *outcome {
	o := &outcome{aucs: []float64{stats.AUC(j.scores, collusive)}, importances: j.importances}
	for i, flagged := range j.flagged {
		o.Add(collusive[i], flagged)
	}
	o.correct = []float64{(o.CatchRate() + 1 - o.FalseAlarmRate()) / 2}
	falseAlarms, caught := stats.ROC(j.scores, collusive)
	for step := range curveSteps + 1 {
		o.curve = append(o.curve, heightAt(falseAlarms, caught, float64(step)/curveSteps))
	}
	return o
}

// heightAt is the top of a ROC curve at a share of false alarms. Along a slope, tied tenders are flagged by lot.
func heightAt(falseAlarms, caught []float64, at float64) float64 {
	next := slices.IndexFunc(falseAlarms, func(share float64) bool { return share > at+1e-12 })
	if next < 0 {
		return 1
	}
	along := max(at-falseAlarms[next-1], 0) / (falseAlarms[next] - falseAlarms[next-1])
	return caught[next-1] + along*(caught[next]-caught[next-1])
}

func (o *outcome) merge(other *outcome) {
	o.Collusive += other.Collusive
	o.Caught += other.Caught
	o.Competitive += other.Competitive
	o.FalseAlarms += other.FalseAlarms
	o.correct = append(o.correct, other.correct...)
	o.aucs = append(o.aucs, other.aucs...)
	floats.Add(o.curve, other.curve)
	floats.Add(o.importances, other.importances)
}

func (o *outcome) mean(sums []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(sums)), 1/float64(len(o.aucs)), sums)
}

func (o *outcome) correctRate() float64 { return stat.Mean(o.correct, nil) }

// design says how a group is tested.
type design struct {
	group
	split   split
	repeats int
	shared  bool // several parts may ask for it
}

func (s *evaluation) paper(g group) design { return design{g, g.tenders.atRandom, s.Repeats, true} }

// fixedRepeats are enough where the test tenders are always the same, and only the training draw and the trees vary.
const fixedRepeats = 3

// fixed tests on the whole group.
func (s *evaluation) fixed(g group, training func(seed uint64) tenders) design {
	return design{g, func(seed uint64) (tenders, tenders) { return training(seed), g.tenders }, min(s.Repeats, fixedRepeats), false}
}

// repeatSeed is the same for every method, so that all meet the same splits.
func (s *evaluation) repeatSeed(repeat int) uint64 { return seededHash(s.Seed, strconv.Itoa(repeat)) }

// try runs the repeats on all cores.
func (s *evaluation) try(ctx context.Context, d design, m method) (*outcome, error) {
	name := fmt.Sprintf("%s, %v: %s", d.market.name, d.group, strings.TrimSpace(m.name+" "+m.predictors))
	if o := s.tried[name]; o != nil && d.shared {
		return o, nil
	}
	outcomes := make([]*outcome, d.repeats)
	var reporting sync.Mutex
	done := 0
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for repeat := 0; repeat < d.repeats && working.Err() == nil; repeat++ {
		workers.Go(func() error {
			training, test := d.split(s.repeatSeed(repeat))
			j, err := m.judge(working, training, test.records(), s.repeatSeed(repeat))
			if err != nil {
				return err
			}
			outcomes[repeat] = newOutcome(j, test.labels())
			reporting.Lock()
			defer reporting.Unlock()
			done++
			s.Progress(name, done, d.repeats)
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, o := range outcomes[1:] {
		outcomes[0].merge(o)
	}
	if d.shared {
		s.tried[name] = outcomes[0]
	}
	return outcomes[0], nil
}

// splits reports whether every repeat leaves tenders enough to learn from, and otherwise skips the group.
func (s *evaluation) splits(section *evaluate.Section, g group) bool {
	for repeat := range s.Repeats {
		if training, _ := g.tenders.atRandom(s.repeatSeed(repeat)); !training.holds(score.MinHeldBack) {
			section.Skip("%v: it is the lots of too few tenders, and a tender's lots are never both learned from and tested on", g)
			return false
		}
	}
	return true
}
