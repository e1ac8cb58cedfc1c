package recommend_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
)

func TestThePapersGroupIsThePredictedWinnersAndThoseLikeThem(t *testing.T) {
	p, medium := must(train(town()).Paper(t.Context(), true, nil)), register.Presets[2].Factors
	r := p.Recommend(roadWorks(), recommend.PaperWinners, medium, 30)
	wantIDs(t, r, "paver", "young paver")
	if r.Companies[0].New || !r.Companies[1].New {
		t.Errorf("got %+v", r.Companies)
	}
	if size, members := p.Group(roadWorks(), recommend.PaperWinners, medium, []string{"young paver", "closed paver", "baker"}); size != 2 || members != 1 {
		t.Errorf("the group has %d companies, and %d of those asked for", size, members)
	}
	if cut := p.Recommend(roadWorks(), recommend.PaperWinners, medium, 1); !strings.Contains(strings.Join(cut.Notes, ";"), "the group has 2 companies") {
		t.Errorf("the notes are %q", cut.Notes)
	}
	if p.OutOfBagError <= 0 || p.OutOfBagError > 0.15 { // only the 3 wins of the closed paver, of 123, confuse it
		t.Errorf("the out-of-bag error is %g", p.OutOfBagError)
	}
}

func TestEachPresetsGroupHoldsTheOneBefore(t *testing.T) {
	s := simulated()
	p, totals := must(s.model.Paper(t.Context(), false, nil)), make([]int, len(register.Presets))
	for _, later := range s.later[:20] {
		before := p.Winners(&later.Notice, recommend.PaperWinners)
		for i, preset := range register.Presets {
			group := ids(p.Recommend(&later.Notice, recommend.PaperWinners, preset.Factors, len(s.companies)))
			if size, members := p.Group(&later.Notice, recommend.PaperWinners, preset.Factors, before); size != len(group) || members != len(before) {
				t.Fatalf("%s: %d listed, a group of %d, and %d of the %d before", preset.Name, len(group), size, members, len(before))
			}
			before, totals[i] = group, totals[i]+len(group)
		}
	}
	if len(slices.Compact(slices.Clone(totals))) != len(totals) {
		t.Errorf("the presets give %d companies", totals)
	}
}
