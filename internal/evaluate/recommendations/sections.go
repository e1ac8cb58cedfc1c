package recommendations

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// overview measures both lists on all test tenders.
func overview(v *division, all sample, outOfBag float64) *evaluate.Section {
	seen := 0
	for _, t := range v.tests {
		for _, winner := range t.winners {
			if v.seen[companyKey{t.Market, winner}] {
				seen++
			}
		}
	}
	share := float64(seen) / float64(all.awards())
	forest := all.forestRow()
	forest.Figures = append(forest.Figures, outOfBagError.Of(outOfBag))
	s := &evaluate.Section{
		Title: fmt.Sprintf("Both lists, trained on %s, tested on %s", wording.Plural(v.trained, "tender"), wording.Count(len(v.tests))),
		Rows:  []evaluate.Row{all.row("", seenBefore.Of(share)), all.rankedRow(), forest},
		Notes: []string{wording.Percent(share, 1) + " of these awards went to a past winner. The default method is ranked."},
	}
	s.Layout = func(rows []evaluate.Row) *tables.Sheet { return s.Lines(rows[1:]) } // the note gives the first
	return s
}

// categories measures each category, the largest first.
func (o Options) categories(all sample) *evaluate.Section {
	byName := map[string][]outcome{}
	for _, t := range all.outcomes {
		name := []rune(strings.TrimSpace(t.Category))
		if o.CategoryPrefix > 0 {
			name = name[:min(len(name), o.CategoryPrefix)]
		}
		byName[string(name)] = append(byName[string(name)], t)
	}
	var samples []sample
	for name, outcomes := range byName {
		samples = append(samples, sample{"category " + name, outcomes})
	}
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Or(cmp.Compare(b.awards(), a.awards()), cmp.Compare(a.name, b.name)) })

	s := &evaluate.Section{Title: "The largest categories"}
	sheet := tables.NewSheet("SAMPLE", "AWARDS", "RANKED TOP 5 %", "RANKED TOP 30 %", "FOREST TOP 5 %", "MEDIUM GROUP %", "MEAN SIZE", "MEDIAN SIZE")
	for i, category := range samples {
		ranked, forest, medium := category.rankedRow(), category.forestRow(), category.groupRow(len(register.Presets)/2)
		s.Rows = append(s.Rows, ranked, forest, medium)
		if i < o.CategoriesShown {
			sheet.Add(category.name, ranked.Cell(awardCount), ranked.Cell(top[1]), ranked.Cell(top[3]), forest.Cell(top[1]),
				medium.Cell(groupAccuracy), medium.Cell(meanSize), medium.Cell(medianSize))
		}
	}
	s.Layout = func([]evaluate.Row) *tables.Sheet { return sheet }
	return s
}

// mostOffers stands for itself and for any more.
const mostOffers = 20

// discounts says how far below the estimate the awards were, by their number of offers. Tenders with several winners
// are left out, as each one's amount may be a part of the whole.
func discounts(d *recommend.Data) *evaluate.Section {
	byOffers := map[int][]float64{}
	for _, trials := range trialsByMarket(d, recommend.Identities{}, 0) {
		for _, t := range trials {
			a := t.awards[len(t.awards)-1]
			if len(t.winners) == 1 && a.Offers >= 1 && tender.Positive(a.Estimate) && tender.Positive(a.AwardAmount) {
				offers := int(min(a.Offers, mostOffers))
				byOffers[offers] = append(byOffers[offers], 1-a.AwardAmount/a.Estimate)
			}
		}
	}
	s := &evaluate.Section{Title: "Discounts on the estimate"}
	for _, offers := range slices.Sorted(maps.Keys(byOffers)) {
		name := fmt.Sprint("offers ", offers)
		if offers == mostOffers {
			name += " or more"
		}
		shares := slices.Sorted(slices.Values(byOffers[offers]))
		s.Rows = append(s.Rows, evaluate.Row{Sample: name, Figures: []evaluate.Figure{
			awardCount.Of(float64(len(shares))), medianDiscount.Of(stats.Quantile(shares, 0.5)),
		}})
	}
	return s
}
