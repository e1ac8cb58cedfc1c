package tenders

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/screens"
)

// The paper's settings.
const (
	DefaultTrees   = 1000
	DefaultRepeats = 100
)

// Limits of the settings.
const (
	MaxTrees   = 100_000
	MaxRepeats = 10_000
)

// Part names a part of the evaluation.
type Part string

// Everything stands for all parts.
const Everything Part = "all"

type part struct {
	name  Part
	usual bool
	run   func(s *evaluation, ctx context.Context, m *Market) ([]*evaluate.Section, error)
}

// parts are in the order in which they run, the quick ones first.
var parts = []part{
	{"starter", true, (*evaluation).shipped},
	{"markets", true, (*evaluation).leftOut},
	{"dates", true, (*evaluation).byDate},
	{"tree", true, (*evaluation).tree},
	{"overview", true, (*evaluation).overview},
	{"importances", true, (*evaluation).importances},
	{"protocol", false, (*evaluation).protocol},
	{"drop", false, (*evaluation).drop},
	{"categories", false, (*evaluation).categories},
	{"learners", false, (*evaluation).learners},
}

// PartNames lists the parts that run by default, or else the others.
func PartNames(usual bool) string {
	var names []string
	for _, p := range parts {
		if p.usual == usual {
			names = append(names, string(p.name))
		}
	}
	return strings.Join(names, ", ")
}

// UnmarshalText reads a part's name, in either case.
func (p *Part) UnmarshalText(text []byte) error {
	*p = Part(strings.ToLower(strings.TrimSpace(string(text))))
	if *p != Everything && !slices.ContainsFunc(parts, func(known part) bool { return known.name == *p }) {
		return fmt.Errorf("%q is not a part: use %s, %s or %s", text, PartNames(true), PartNames(false), Everything)
	}
	return nil
}

// Options say what to measure. The zero value runs the usual parts at the paper's settings.
type Options struct {
	Parts          []Part
	Samples        []Sample      // none: each part's usual ones
	Predictors     []screens.Set // none: all five in the part "protocol", and M4 elsewhere
	Trees, Repeats int
	Budget         float64 // the starter's; 0 means score.DefaultBudget
	// Seed decides every draw. A figure does not depend on the order of the tenders, the number of cores, or which other
	// figures are asked for.
	Seed uint64
	// Progress, if set, is called after each repeat, one call at a time.
	Progress func(step string, done, total int)
}

// Check reports every fault of the options at once.
func (o Options) Check() error {
	faults := []error{score.CheckBudget(cmp.Or(o.Budget, score.DefaultBudget))}
	if o.Trees < 0 || o.Trees > MaxTrees {
		faults = append(faults, fmt.Errorf("%d trees: the limit is 1 to %d", o.Trees, MaxTrees))
	}
	if o.Repeats < 0 || o.Repeats > MaxRepeats {
		faults = append(faults, fmt.Errorf("%d repeats: the limit is 1 to %d", o.Repeats, MaxRepeats))
	}
	return errors.Join(faults...)
}

func (o Options) wants(p part) bool {
	return len(o.Parts) == 0 && p.usual || slices.Contains(o.Parts, p.name) || slices.Contains(o.Parts, Everything)
}

// evaluation is one evaluation.
type evaluation struct {
	Options
	markets []*Market // those with labels
	tried   map[string]*outcome
}

// ErrNothingMeasured is Run's error where every part was skipped. The sections say why.
var ErrNothingMeasured = errors.New("nothing could be measured: every part was skipped")

// Run evaluates each market, and calls emit with each section as soon as it is complete. The first describes the data.
func Run(ctx context.Context, markets []*Market, o Options, emit func(*evaluate.Section) error) error {
	if err := o.Check(); err != nil {
		return err
	}
	o.Trees, o.Repeats, o.Budget = cmp.Or(o.Trees, DefaultTrees), cmp.Or(o.Repeats, DefaultRepeats), cmp.Or(o.Budget, score.DefaultBudget)
	if o.Progress == nil {
		o.Progress = func(string, int, int) {}
	}
	s := &evaluation{Options: o, tried: map[string]*outcome{}}
	s.markets = slices.DeleteFunc(slices.Clone(markets), func(m *Market) bool { return len(m.labelled) == 0 })
	if len(s.markets) == 0 {
		return errors.New("no assessable tender is labelled: evaluation needs a column label, holding collusive or competitive, on tenders of two bids or more")
	}
	if err := emit(countTenders(markets)); err != nil {
		return err
	}
	measured := false
	for _, p := range slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return !o.wants(p) }) {
		for _, m := range s.markets {
			sections, err := p.run(s, ctx, m)
			if err != nil {
				return err
			}
			for _, section := range sections {
				section.Part = string(p.name)
				measured = measured || len(section.Rows) > 0
				if err := emit(section); err != nil {
					return err
				}
			}
		}
	}
	if !measured {
		return ErrNothingMeasured
	}
	return nil
}

// countTenders accounts for every tender.
func countTenders(markets []*Market) *evaluate.Section {
	section := &evaluate.Section{Part: "data", Title: "The tenders"}
	for _, m := range markets {
		sample := m.labelled.where(All.takes)
		section.Rows = append(section.Rows, evaluate.Row{Market: m.name, Figures: append([]evaluate.Figure{
			tenderCount.Of(float64(m.total)), unlabelled.Of(float64(m.unlabelled)),
			notAssessable.Of(float64(m.total - m.unlabelled - len(m.labelled))), fewBids.Of(float64(len(m.labelled) - len(sample))),
		}, append(sizes(sample), flaggedShare.Of(float64(m.flagged)/float64(m.scored)))...)})
		if len(m.labelled) == 0 {
			section.Skip("market %s: no assessable tender of it is labelled", m.name)
		}
	}
	section.Note("The last column is the share that `screen` flags by default, of all the tenders that it assesses, labelled or not.")
	return section
}

func (s *evaluation) sets() []screens.Set { return orElse(s.Predictors, []screens.Set{screens.M4}) }

func (s *evaluation) forests(sets []screens.Set) []method { return each(sets, s.forest) }

// compare adds a row and a curve for each method.
func (s *evaluation) compare(ctx context.Context, section *evaluate.Section, d design, methods ...method) (outcomes []*outcome, err error) {
	for _, m := range methods {
		o, err := s.try(ctx, d, m)
		if err != nil {
			return nil, err
		}
		addRow(section, d.group, m, o.figures(d.group)...)
		addCurve(section, d.group, m, o)
		outcomes = append(outcomes, o)
	}
	return outcomes, nil
}
