package recommendations

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/recommend/register"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func awards(outcomes []outcome) (n int) {
	for i := range outcomes {
		n += len(outcomes[i].winners)
	}
	return n
}

func methods(outcomes []outcome) (ranked, predicted Method) {
	return method(outcomes, func(o *outcome) []string { return o.ranked }), method(outcomes, func(o *outcome) []string { return o.predicted })
}

// method follows scikit-learn: balanced accuracy is the mean recall of the companies that won, and macro precision
// the mean precision of those that won or were named, 0 for one never named.
func method(outcomes []outcome, listOf func(*outcome) []string) (m Method) {
	type class struct{ won, named, right float64 }
	var classes []*class
	byCompany := map[companyKey]*class{}
	of := func(market, id string) *class {
		key := companyKey{market, id}
		if byCompany[key] == nil {
			classes = append(classes, &class{})
			byCompany[key] = classes[len(classes)-1]
		}
		return byCompany[key]
	}
	for i := range outcomes {
		o, list := &outcomes[i], listOf(&outcomes[i])
		for _, winner := range o.winners {
			place := slices.Index(list, winner)
			for k, top := range Tops {
				if place >= 0 && place < top {
					m.Top[k]++
				}
			}
			if of(o.Market, winner).won++; len(list) > 0 {
				of(o.Market, list[0]).named++
			}
			if place == 0 {
				of(o.Market, winner).right++
			}
		}
	}
	for k := range m.Top {
		m.Top[k] /= float64(awards(outcomes))
	}
	var winners float64
	for _, c := range classes {
		winners += min(c.won, 1)
		m.BalancedAccuracy += c.right / max(c.won, 1)
		m.MacroPrecision += c.right / max(c.named, 1)
	}
	m.BalancedAccuracy, m.MacroPrecision = m.BalancedAccuracy/winners, m.MacroPrecision/float64(len(classes))
	return m
}

func group(outcomes []outcome, preset int) Group {
	g, sizes := Group{Preset: register.Presets[preset].Name}, make([]float64, len(outcomes))
	for i := range outcomes {
		sizes[i] = float64(outcomes[i].sizes[preset])
		g.Accuracy, g.MeanSize = g.Accuracy+float64(outcomes[i].members[preset]), g.MeanSize+sizes[i]
	}
	g.Accuracy, g.MeanSize, g.MedianSize = g.Accuracy/float64(awards(outcomes)), g.MeanSize/float64(len(sizes)), median(sizes)
	return g
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func categories(outcomes []outcome, prefix int) (all []Category) {
	byName := map[string][]outcome{}
	for _, o := range outcomes {
		name := []rune(strings.TrimSpace(o.Category))
		if prefix > 0 {
			name = name[:min(len(name), prefix)]
		}
		byName[string(name)] = append(byName[string(name)], o)
	}
	for name, some := range byName {
		c := Category{Name: name, Awards: awards(some), Group: group(some, len(register.Presets)/2)}
		c.Default, c.Forest = methods(some)
		all = append(all, c)
	}
	slices.SortFunc(all, func(a, b Category) int { return cmp.Or(cmp.Compare(b.Awards, a.Awards), cmp.Compare(a.Name, b.Name)) })
	return all
}

// MostOffers stands for itself and for any more.
const MostOffers = 20

// Discount is how far below the estimate the awards with so many offers were.
type Discount struct {
	Offers, Awards int
	Median         float64 // of 1 - amount/estimate
}

// Discounts lists them by number of offers, for the awards that have an estimate, an amount and that number.
// Tenders with several winners are left out, as each one's amount may be a part of the whole.
func (d *Data) Discounts() (all []Discount) {
	byOffers := map[int][]float64{}
	for _, trials := range d.trials(0) {
		for _, t := range trials {
			if a := t.awards[len(t.awards)-1]; len(t.winners) == 1 && a.Offers >= 1 && tender.Positive(a.Estimate) && tender.Positive(a.AwardAmount) {
				offers := int(math.Min(a.Offers, MostOffers))
				byOffers[offers] = append(byOffers[offers], 1-a.AwardAmount/a.Estimate)
			}
		}
	}
	for _, offers := range slices.Sorted(maps.Keys(byOffers)) {
		all = append(all, Discount{offers, len(byOffers[offers]), median(byOffers[offers])})
	}
	return all
}
