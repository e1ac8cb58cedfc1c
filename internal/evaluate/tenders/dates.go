package tenders

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/internal/wording"
)

// periodic is the AUC of the date alone from which labels are said to cover periods.
const periodic = 0.9

// byDate learns from earlier tenders and tests on later ones. Where labels cover whole periods, no one day has both
// labels on both sides, so each label is then cut at a day of its own.
func (s *evaluation) byDate(ctx context.Context, m *Market) ([]*evaluate.Section, error) {
	section := newSection(m, "trained on the earlier three quarters, tested on the later tenders")
	for _, g := range s.groups(m, section, score.MinTraining, All) {
		dated := g.tenders.where(func(k labelledTender) bool { return k.Record.Date.Known() })
		if len(dated) == 0 {
			section.Skip("%v: no tender has a date", g)
			continue
		}
		if len(dated) < len(g.tenders) {
			section.Skip("%v: %s with no date", g, wording.Plural(len(g.tenders)-len(dated), "tender"))
		}
		days := each(dated, func(k labelledTender) float64 { return float64(k.Record.Date) })
		if alone := 0.5 + math.Abs(stats.AUC(days, dated.labels())-0.5); alone >= periodic {
			section.Note(fmt.Sprintf("In %v the date alone gives AUC %.3f, so anything that changed over time passes for a sign of collusion.", g, alone))
		}
		earlier, later, ok := cut(section, g, dated)
		if !ok {
			continue
		}
		if _, err := s.compare(ctx, section, s.fixed(later, earlier.evened), slices.Concat([]method{ruleOfThumb}, s.controls(later), s.forests(s.sets()))...); err != nil {
			return nil, err
		}
	}
	return []*evaluate.Section{section}, nil
}

func cut(section *evaluate.Section, g group, dated tenders) (earlier tenders, later group, ok bool) {
	usable := func(how string) bool {
		earlier = earlier.apartFrom(later.tenders)
		if earlier.holds(score.MinTraining) && later.tenders.holds(score.MinHeldBack) {
			return true
		}
		section.Skip("%v, %s: it leaves %v tenders before (%d of each are needed), and %v after (%d)",
			g, how, earlier.counts(), score.MinTraining, later.tenders.counts(), score.MinHeldBack)
		return false
	}
	later = g
	earlier, after, first := dated.cutByDate()
	later.tenders, later.detail = after, "from "+first.String()
	if usable("one cut") {
		return earlier, later, true
	}
	earlier, later.tenders, later.detail = nil, nil, "a cut for each label"
	for _, class := range dated.classes() {
		before, after, _ := class.cutByDate()
		earlier = append(earlier, before...)
		later.tenders = append(later.tenders, after...)
	}
	ok = usable(later.detail)
	if ok {
		section.Note("With a cut for each label, the forest has seen tenders of one label that are later than those it is tested on of the other.")
	}
	return earlier, later, ok
}
