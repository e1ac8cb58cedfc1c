package recommendations

import (
	"context"
	"errors"
	"fmt"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Options say what to measure.
type Options struct {
	Splits []Split
	Seed   uint64
	// CategoryPrefix is how many characters of a category name its group. 0 means all of them.
	CategoryPrefix int
	// CategoriesShown bounds the categories in a table for people.
	CategoriesShown int
	// Links say which ids and spellings are one company. It may be nil.
	Links *tender.Links
	// Progress is told of each step. Warn is told what is left out, and why. Both must be set.
	Progress func(step string, done, total int)
	Warn     func(text string)
}

// Run measures each split, and then the discounts. Every rate is a share of the test awards.
func Run(ctx context.Context, d *recommend.Data, o Options, emit func(*evaluate.Section) error) error {
	ids := d.History().Identities(o.Links)
	for _, conflict := range ids.Conflicts() {
		o.Warn(conflict)
	}
	if registerListsOnlyWinners(d, ids) {
		o.Warn("The register lists little but these awards' winners, future ones included. Only those of the training part are kept in it.")
	}
	var sections []*evaluate.Section
	for _, split := range o.Splits {
		measured, err := o.measure(ctx, d, ids, split)
		if errors.Is(err, errUndated) && len(o.Splits) > 1 {
			o.Warn(fmt.Sprintf("The latest split is left out: %v.", err))
		} else if err != nil {
			return err
		}
		sections = append(sections, measured...)
	}
	for _, s := range append(sections, discounts(d)) {
		if len(s.Rows) == 0 {
			continue
		}
		if err := emit(s); err != nil {
			return err
		}
	}
	return nil
}

// askedAtOnce is how many tenders are asked between two reports of progress.
const askedAtOnce = 1024

func (o Options) measure(ctx context.Context, d *recommend.Data, ids recommend.Identities, split Split) ([]*evaluate.Section, error) {
	v, err := divide(d, ids, split, o.Seed)
	if err != nil {
		return nil, err
	}
	step := func(what string) func(done, total int) {
		return func(done, total int) { o.Progress(string(split)+" split: "+what, done, total) }
	}
	m, err := recommend.Train(ctx, v.history.Renamed(ids), recommend.Options{Progress: step("learning")})
	if err != nil {
		return nil, err
	}
	paper, err := m.Paper(ctx, true, step("growing trees"))
	if err != nil {
		return nil, err
	}
	all := sample{"all", make([]outcome, len(v.tests))}
	for first := 0; first < len(v.tests); first += askedAtOnce {
		err := recommend.Parallel(ctx, min(askedAtOnce, len(v.tests)-first), func(i int) {
			all.outcomes[first+i] = ask(m, paper, v.tests[first+i])
		})
		if err != nil {
			return nil, err
		}
		step("asking")(first, len(v.tests))
	}
	groups := &evaluate.Section{Title: "The paper's groups"}
	if v.listed > 0 {
		for preset := range register.Presets {
			groups.Rows = append(groups.Rows, all.groupRow(preset))
		}
	}
	sections := []*evaluate.Section{overview(v, all, paper.OutOfBagError), groups, o.categories(all)}
	for _, s := range sections {
		s.Part = string(split)
	}
	return sections, nil
}

// outcome is what the methods said of one test tender.
type outcome struct {
	*trial
	ranked, predicted []string
	sizes, members    []int // for each preset
}

func ask(m *recommend.Model, paper *recommend.Paper, t *trial) outcome {
	top := tops[len(tops)-1]
	o := outcome{trial: t, predicted: paper.Winners(t.Notice, top)}
	for _, c := range m.Recommend(t.Notice, top).Companies {
		o.ranked = append(o.ranked, c.CompanyID)
	}
	for _, preset := range register.Presets {
		size, members := paper.Group(t.Notice, recommend.PaperWinners, preset.Factors, t.winners)
		o.sizes = append(o.sizes, size)
		o.members = append(o.members, members)
	}
	return o
}
