package recommendations

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
)

// Columns are those of CSV and JSON Lines, which have a record for each figure. Its scope is all, a category, or a
// number of offers.
var Columns = []string{"split", "method", "scope", "measure", "value", "awards"}

// tops are the lengths of list that are measured, by the measures in top.
var tops = [...]int{1, 5, 10, 30}

var (
	top = [len(tops)]*evaluate.Measure{
		evaluate.Rate("top_1", "TOP 1 %"), evaluate.Rate("top_5", "TOP 5 %"), evaluate.Rate("top_10", "TOP 10 %"), evaluate.Rate("top_30", "TOP 30 %"),
	}
	awardCount = evaluate.Count("awards", "AWARDS")
	seenBefore = evaluate.Rate("winner_seen_before", "") // the most that a list of past winners could reach
	// These judge the first of a list as a classifier, with a class for each company.
	balancedAccuracy = evaluate.Rate("balanced_accuracy", "BALANCED ACCURACY %")
	macroPrecision   = evaluate.Rate("macro_precision", "MACRO PRECISION %")
	outOfBagError    = evaluate.Rate("out_of_bag_error", "OUT-OF-BAG ERROR %")

	groupAccuracy  = evaluate.Rate("accuracy", "ACCURACY %")
	meanSize       = evaluate.Number("mean_group_size", "MEAN SIZE", 1)
	medianSize     = evaluate.Number("median_group_size", "MEDIAN SIZE", 0)
	medianDiscount = evaluate.Rate("median_discount", "MEDIAN DISCOUNT %") // of 1 - amount/estimate
)

// sample is the test tenders that a row is about.
type sample struct {
	name     string
	outcomes []outcome
}

func (s sample) awards() (n int) {
	for i := range s.outcomes {
		n += len(s.outcomes[i].winners)
	}
	return n
}

func (s sample) row(method string, figures ...evaluate.Figure) evaluate.Row {
	return evaluate.Row{Sample: s.name, Method: method, Figures: slices.Insert(figures, 0, awardCount.Of(float64(s.awards())))}
}

func (s sample) rankedRow() evaluate.Row {
	return s.row("ranked", s.listFigures(func(o *outcome) []string { return o.ranked })...)
}

func (s sample) forestRow() evaluate.Row {
	return s.row("paper-forest", s.listFigures(func(o *outcome) []string { return o.predicted })...)
}

// listFigures follows scikit-learn: balanced accuracy is the mean recall of the companies that won, and macro
// precision the mean precision of those that won or were named, 0 for one never named.
func (s sample) listFigures(listOf func(*outcome) []string) (figures []evaluate.Figure) {
	type class struct{ won, named, right float64 }
	var classes []*class // in a fixed order, so that the sums are
	byCompany := map[companyKey]*class{}
	of := func(market, id string) *class {
		key := companyKey{market, id}
		if byCompany[key] == nil {
			byCompany[key] = &class{}
			classes = append(classes, byCompany[key])
		}
		return byCompany[key]
	}
	var hits [len(tops)]float64
	for i := range s.outcomes {
		o := &s.outcomes[i]
		list := listOf(o)
		for _, winner := range o.winners {
			place := slices.Index(list, winner)
			for k, length := range tops {
				if place >= 0 && place < length {
					hits[k]++
				}
			}
			of(o.Market, winner).won++
			if len(list) > 0 {
				of(o.Market, list[0]).named++
			}
			if place == 0 {
				of(o.Market, winner).right++
			}
		}
	}
	for k, n := range hits {
		figures = append(figures, top[k].Of(n/float64(s.awards())))
	}
	var winners, recall, precision float64
	for _, c := range classes {
		winners += min(c.won, 1)
		recall += c.right / max(c.won, 1)
		precision += c.right / max(c.named, 1)
	}
	return append(figures, balancedAccuracy.Of(recall/winners), macroPrecision.Of(precision/float64(len(classes))))
}

// groupRow measures the paper's groups at one of register.Presets. With no register they are the predicted winners.
func (s sample) groupRow(preset int) evaluate.Row {
	var sizes []float64
	members := 0
	for _, o := range s.outcomes {
		sizes = append(sizes, float64(o.sizes[preset]))
		members += o.members[preset]
	}
	slices.Sort(sizes)
	return s.row("paper-"+register.Presets[preset].Name,
		groupAccuracy.Of(float64(members)/float64(s.awards())), meanSize.Of(stat.Mean(sizes, nil)), medianSize.Of(stats.Quantile(sizes, 0.5)))
}
