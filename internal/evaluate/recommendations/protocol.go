package recommendations

import (
	"context"

	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
)

// Tops are the lengths of list that are measured.
var Tops = [...]int{1, 5, 10, 30}

// Options say how to measure.
type Options struct {
	Split Split
	Seed  uint64
	// CategoryPrefix is how many characters of a category name its group. 0 means all of them.
	CategoryPrefix int
	Progress       func(what string, done, total int)
}

// Result holds the measures of one split. Every rate is a share of the test awards, from 0 to 1.
type Result struct {
	Split                   Split
	Trained, Tested, Awards int     // tenders, tenders, and the awards of those tested
	SeenBefore              float64 // the most that a list of past winners could reach
	Default, Forest         Method
	OutOfBagError           float64
	// Groups are the paper's, for each of register.Presets. There are none without a register.
	Groups []Group
	// Categories are by size, the largest first.
	Categories []Category
}

// Method measures a ranked list. Its accuracy is Top[0].
type Method struct {
	Top [len(Tops)]float64
	// These judge the first of the list as a classifier, with a class for each company.
	BalancedAccuracy, MacroPrecision float64
}

// Group measures the paper's groups.
type Group struct {
	Preset                         string
	Accuracy, MeanSize, MedianSize float64
}

// Category measures the tenders of one category.
type Category struct {
	Name            string
	Awards          int
	Default, Forest Method
	Group           Group // at the medium preset; with no register, the predicted winners alone
}

// outcome is what the methods said of one test tender.
type outcome struct {
	*trial
	ranked, predicted []string
	sizes, members    []int // for each preset
}

// Run measures one split.
func Run(ctx context.Context, d *Data, o Options) (*Result, error) {
	v, err := d.divide(o.Split, o.Seed)
	if err != nil {
		return nil, err
	}
	step := func(what string) func(done, total int) {
		return func(done, total int) {
			if o.Progress != nil {
				o.Progress(string(o.Split)+" split: "+what, done, total)
			}
		}
	}
	m, err := recommend.Train(ctx, &v.history, recommend.Options{Progress: step("learning")})
	if err != nil {
		return nil, err
	}
	paper, err := m.Paper(ctx, true, step("growing trees"))
	if err != nil {
		return nil, err
	}
	outcomes, asked := make([]outcome, len(v.tests)), step("asking")
	for first := 0; first < len(outcomes); first += 1024 {
		if err := recommend.Parallel(ctx, min(1024, len(outcomes)-first), func(i int) { outcomes[first+i] = ask(m, paper, v.tests[first+i]) }); err != nil {
			return nil, err
		}
		asked(first, len(outcomes))
	}
	r := &Result{Split: o.Split, Trained: v.trained, Tested: len(v.tests), Awards: awards(outcomes), OutOfBagError: paper.OutOfBagError}
	r.Default, r.Forest = methods(outcomes)
	for _, t := range v.tests {
		for _, winner := range t.winners {
			if v.seen[companyKey{t.Market, winner}] {
				r.SeenBefore++
			}
		}
	}
	r.SeenBefore /= float64(r.Awards)
	for preset := 0; preset < len(register.Presets) && v.listed > 0; preset++ {
		r.Groups = append(r.Groups, group(outcomes, preset))
	}
	r.Categories = categories(outcomes, o.CategoryPrefix)
	return r, nil
}

func ask(m *recommend.Model, paper *recommend.Paper, t *trial) outcome {
	top := Tops[len(Tops)-1]
	o := outcome{trial: t, predicted: paper.Winners(t.Notice, top)}
	for _, c := range m.Recommend(t.Notice, top).Companies {
		o.ranked = append(o.ranked, c.CompanyID)
	}
	for _, preset := range register.Presets {
		size, members := paper.Group(t.Notice, recommend.PaperWinners, preset.Factors, t.winners)
		o.sizes, o.members = append(o.sizes, size), append(o.members, members)
	}
	return o
}
