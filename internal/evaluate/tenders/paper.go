package tenders

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/evaluate/tenders/learn"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/screens"
)

// onSplits fills a section by measuring each sample that the paper's protocol can split.
func (s *evaluation) onSplits(m *Market, title string, usual []Sample, measure func(*evaluate.Section, design) error) ([]*evaluate.Section, error) {
	section := newSection(m, "%s, over %s", title, wording.Plural(s.Repeats, "random split"))
	for _, g := range s.groups(m, section, score.MinTraining, usual...) {
		if !s.splits(section, g) {
			continue
		}
		if err := measure(section, s.paper(g)); err != nil {
			return nil, err
		}
	}
	return []*evaluate.Section{section}, nil
}

var onlyAll = []Sample{All}

func (s *evaluation) overview(ctx context.Context, m *Market) ([]*evaluate.Section, error) {
	return s.onSplits(m, "the paper's methods", onlyAll, func(section *evaluate.Section, d design) error {
		_, err := s.compare(ctx, section, d, slices.Concat([]method{ruleOfThumb}, s.controls(d.group), []method{prunedTree}, s.forests(s.sets()))...)
		return err
	})
}

func (s *evaluation) protocol(ctx context.Context, m *Market) ([]*evaluate.Section, error) {
	sets := orElse(s.Predictors, []screens.Set{screens.M1, screens.M2, screens.M3, screens.M4, screens.M5})
	return s.onSplits(m, "the rule and the forests by cartel size", bySize, func(section *evaluate.Section, d design) error {
		section.Layout = paperTable(1 + len(sets))
		section.Note("Each cell is the % correct; csv and jsonl hold the AUC and both class rates too.")
		_, err := s.compare(ctx, section, d, append([]method{ruleOfThumb}, s.forests(sets)...)...)
		return err
	})
}

// against adds the forest for each set of predictors, and its rivals with their change from it.
func (s *evaluation) against(ctx context.Context, m *Market, title string, rivals func(screens.Set) []method) ([]*evaluate.Section, error) {
	return s.onSplits(m, title, onlyAll, func(section *evaluate.Section, d design) error {
		for _, set := range s.sets() {
			outcomes, err := s.compare(ctx, section, d, append([]method{s.forest(set)}, rivals(set)...)...)
			if err != nil {
				return err
			}
			addChanges(section, outcomes[0], outcomes[1:]...)
		}
		return nil
	})
}

// addChanges says how far the last rows, which hold these outcomes, lie from another.
func addChanges(section *evaluate.Section, from *outcome, last ...*outcome) {
	rows := section.Rows[len(section.Rows)-len(last):]
	for i, o := range last {
		rows[i].Figures = append(rows[i].Figures, change.Of(o.correctRate()-from.correctRate()))
	}
}

func (s *evaluation) drop(ctx context.Context, m *Market) ([]*evaluate.Section, error) {
	return s.against(ctx, m, "the forest without its best predictors", func(set screens.Set) []method {
		dropped := 5
		if set == screens.M1 {
			dropped = 3
		}
		return []method{onSet(fmt.Sprintf("forest less best %d", dropped), set, learn.WithoutBest(s.Trees, dropped))}
	})
}

func (s *evaluation) learners(ctx context.Context, m *Market) ([]*evaluate.Section, error) {
	return s.against(ctx, m, "the lasso and the ensemble", func(set screens.Set) []method {
		return []method{onSet("lasso", set, learn.Lasso), onSet("ensemble", set, learn.Ensemble(s.Trees))}
	})
}

const mostCategories = 10

func (s *evaluation) categories(ctx context.Context, m *Market) ([]*evaluate.Section, error) {
	return s.onSplits(m, "the forest within one contract type", onlyAll, func(section *evaluate.Section, d design) error {
		types := s.contractTypes(section, d.group)
		if len(types) == 0 {
			return nil
		}
		for _, forest := range s.forests(s.sets()) {
			whole, err := s.compare(ctx, section, d, forest)
			if err != nil {
				return err
			}
			for _, g := range types {
				within, err := s.compare(ctx, section, s.paper(g), forest)
				if err != nil {
					return err
				}
				addChanges(section, whole[0], within...)
			}
		}
		section.Charts = nil // each would hold one curve
		return nil
	})
}

// contractTypes parts a group by category, the largest first.
func (s *evaluation) contractTypes(section *evaluate.Section, whole group) (types []group) {
	byCategory := map[string]tenders{}
	for _, k := range whole.tenders {
		byCategory[k.Record.Category] = append(byCategory[k.Record.Category], k)
	}
	if len(byCategory) == 1 {
		section.Skip("%v: no column category tells its tenders apart", whole)
		return nil
	}
	names := slices.SortedFunc(maps.Keys(byCategory), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(byCategory[b]), len(byCategory[a])), cmp.Compare(a, b))
	})
	for _, name := range names[:min(len(names), mostCategories)] {
		g := group{whole.market, whole.sample, "category " + name, byCategory[name]}
		if name == "" {
			g.detail = "no category"
		}
		if admits(section, g, score.MinTraining) && s.splits(section, g) {
			types = append(types, g)
		}
	}
	if len(names) > mostCategories {
		section.Skip("%v: all but the %d largest of its %s categories", whole, mostCategories, wording.Count(len(names)))
	}
	return types
}
