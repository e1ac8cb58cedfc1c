package tenders

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/evaluate/tenders/learn"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/pkg/screens"
)

const importancesShown = 10

func (s *evaluation) importances(ctx context.Context, m *Market) ([]*evaluate.Section, error) {
	return s.onSplits(m, "the forest's most important predictors", onlyAll, func(section *evaluate.Section, d design) error {
		for _, set := range s.sets() {
			o, err := s.try(ctx, d, s.forest(set))
			if err != nil {
				return err
			}
			var bars []evaluate.Bar
			for i, share := range o.mean(o.importances) {
				bars = append(bars, evaluate.Bar{Name: screens.Name(set.Columns()[i]), Share: share})
			}
			slices.SortStableFunc(bars, func(a, b evaluate.Bar) int { return cmp.Compare(b.Share, a.Share) })
			for _, bar := range bars {
				addRow(section, group{market: m, sample: d.sample, detail: bar.Name}, s.forest(set), importance.Of(bar.Share))
			}
			section.Charts = append(section.Charts, evaluate.Chart{Subject: fmt.Sprintf("%v, %v", d.group, set), Bars: bars})
		}
		section.Layout = func(rows []evaluate.Row) *tables.Sheet {
			var shown []evaluate.Row
			for _, chart := range section.Charts {
				shown = append(shown, rows[:min(len(chart.Bars), importancesShown)]...)
				rows = rows[len(chart.Bars):]
			}
			return section.Lines(shown)
		}
		section.Note("Importance is the share of the fall in Gini impurity. Predictors that say the same thing divide it between them.")
		return nil
	})
}

// tree measures the pruned tree by the protocol, and then spells out one that is fitted to the whole sample.
func (s *evaluation) tree(ctx context.Context, m *Market) ([]*evaluate.Section, error) {
	leaves := newSection(m, "the pruned tree's thresholds, fitted to equal classes of the whole sample")
	sections, err := s.onSplits(m, "the rule of thumb and the pruned tree", onlyAll, func(section *evaluate.Section, d design) error {
		if _, err := s.compare(ctx, section, d, ruleOfThumb, prunedTree); err != nil {
			return err
		}
		tree, err := learn.FitTree(ctx, d.tenders.evened(s.repeatSeed(0)).data(treeColumns))
		if err != nil {
			return err
		}
		spellLeaves(tree, 0, slices.Repeat([]span{everything}, len(treeColumns)), func(rule string, tenders int, share float64) {
			addRow(leaves, group{market: m, sample: d.sample, detail: rule}, method{name: "leaf"}, tenderCount.Of(float64(tenders)), collusiveShare.Of(share))
		})
		return nil
	})
	if len(leaves.Rows) > 0 {
		sections = append(sections, leaves)
	}
	return sections, err
}

// span is the values of a predictor that lead to a node: those above low and at most high, and perhaps undefined ones.
type span struct {
	low, high float64
	undefined bool
}

var everything = span{math.Inf(-1), math.Inf(1), true}

func spellLeaves(tree learn.Tree, at int, spans []span, leaf func(rule string, tenders int, share float64)) {
	n := tree[at]
	if n.IsLeaf() {
		var conditions []string
		for i, s := range spans {
			if s != everything {
				conditions = append(conditions, s.spell(screens.Name(treeColumns[i])))
			}
		}
		verdict := "clear: "
		if n.Share > 0.5 {
			verdict = "flag: "
		}
		leaf(verdict+cmp.Or(strings.Join(conditions, " and "), "every tender"), n.Draws, n.Share)
		return
	}
	left, right, s := slices.Clone(spans), slices.Clone(spans), spans[n.Predictor]
	left[n.Predictor] = span{s.low, min(s.high, float64(n.Threshold)), s.undefined && n.UndefinedLeft}
	right[n.Predictor] = span{max(s.low, float64(n.Threshold)), s.high, s.undefined && !n.UndefinedLeft}
	spellLeaves(tree, n.Left, left, leaf)
	spellLeaves(tree, n.Right, right, leaf)
}

func (s span) spell(name string) (text string) {
	switch hasLow, hasHigh := s.low > everything.low, s.high < everything.high; {
	case s.low >= s.high:
		return name + " undefined"
	case hasLow && hasHigh:
		text = fmt.Sprintf("%.4g < %s <= %.4g", s.low, name, s.high)
	case hasLow:
		text = fmt.Sprintf("%s > %.4g", name, s.low)
	case hasHigh:
		text = fmt.Sprintf("%s <= %.4g", name, s.high)
	default:
		return name + " defined"
	}
	if s.undefined && name != screens.Name(screens.CV) { // every assessable tender has a CV
		text += " (or undefined)"
	}
	return text
}
