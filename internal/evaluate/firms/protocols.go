package firms

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Protocol is a way to split a history into what is learned from and what is tested on.
type Protocol string

const (
	// Strict cuts every tender to the same number of bids, splits the tenders in halves, and tests on plots of
	// labelled.MinTenders tenders each. So the two sides share no tender, and dots cannot be counted.
	Strict Protocol = "strict"
	// Paper is Huber and Imhof's: a plot of each label for each firm with ten bids or more, and the plots split 75/25.
	// The two sides share tenders, and the labels may differ in their numbers of dots.
	Paper Protocol = "paper"
	// ExPost is Strict on another question: can the firms in the collusive tenders, taken as suspects, be told from
	// the firms that bid in none of them? Its history has every other tender as competitive.
	ExPost Protocol = "ex-post"
)

const (
	strictBids = 10 // in a tender, or fewer in a market that usually has fewer
	paperBids  = 10 // of a firm
	leastPlots = 4  // of each label, on each side
)

// plots are kept by class.
type plots [2][]labelled.Plot

func (p *plots) add(more plots) {
	for class := range p {
		p[class] = append(p[class], more[class]...)
	}
}

func (p plots) count() score.Counts {
	return score.Counts{Collusive: len(p[labelled.Collusive]), Competitive: len(p[labelled.Competitive])}
}

// draw is one run's split.
type draw struct {
	learned, tested [][]*labelled.Tender // by market
	training, test  plots
}

// shortage says why nothing can be measured on the draw, if that is so.
func (d *draw) shortage() string {
	training, test := d.training.count(), d.test.count()
	if min(training.Collusive, training.Competitive, test.Collusive, test.Competitive) < leastPlots {
		return fmt.Sprintf("too few plots: %v to learn from and %v to test on, where %d of each are needed", training, test, leastPlots)
	}
	return ""
}

// drawStrict halves a market that is on both sides, and takes one that is on one side whole.
func drawStrict(learnOn, testOn []labelled.Market, dice *rand.Rand) (d draw) {
	learn := func(tenders []*labelled.Tender) {
		if n := labelled.Count(tenders); min(n.Collusive, n.Competitive) > 0 {
			d.learned = append(d.learned, tenders)
			d.training.add(smallPlots(tenders, dice))
		}
	}
	test := func(tenders []*labelled.Tender) {
		d.tested = append(d.tested, tenders)
		d.test.add(smallPlots(tenders, dice))
	}
	if learnOn[0].Name != testOn[0].Name {
		learn(cut(learnOn[0].Tenders, dice))
		test(cut(testOn[0].Tenders, dice))
		return d
	}
	for _, m := range learnOn {
		tenders := cut(m.Tenders, dice)
		var seen [2]int
		first, second := labelled.Split(labelled.Pick(tenders, len(tenders), dice), func(t *labelled.Tender) bool {
			seen[t.Class()]++
			return seen[t.Class()]%2 == 0
		})
		learn(first)
		test(second)
	}
	return d
}

// smallPlots gives a plot of labelled.MinTenders random tenders for each firm and label that has so many.
func smallPlots(tenders []*labelled.Tender, dice *rand.Rand) (p plots) {
	for class := range p {
		for _, plot := range labelled.Firms(tenders, class, dice) {
			if len(plot) >= labelled.MinTenders {
				p[class] = append(p[class], labelled.Pick(plot, labelled.MinTenders, dice))
			}
		}
	}
	return p
}

// usualBids is strictBids, or the median number of bidders under the label that has fewer.
func usualBids(tenders []*labelled.Tender) int {
	var sizes [2][]int
	for _, t := range tenders {
		sizes[t.Class()] = append(sizes[t.Class()], len(t.Amounts))
	}
	bids := strictBids
	for _, s := range sizes {
		slices.Sort(s)
		if len(s) > 0 {
			bids = min(bids, s[len(s)/2])
		}
	}
	return bids
}

// cut returns the tenders that have the usual number of bidders or more, each with just so many, drawn at random.
func cut(tenders []*labelled.Tender, dice *rand.Rand) (kept []*labelled.Tender) {
	bids := usualBids(tenders)
	for _, t := range tenders {
		if len(t.Amounts) < bids {
			continue
		}
		chosen := slices.Sorted(slices.Values(dice.Perm(len(t.Amounts))[:bids]))
		small := &labelled.Tender{Key: t.Key}
		for _, i := range chosen {
			small.Amounts = append(small.Amounts, t.Amounts[i])
		}
		for class, seats := range t.Seats {
			for _, s := range seats {
				// A firm with an ally among them would have fewer dots than the others.
				allied := slices.ContainsFunc(s.Allies, func(i int) bool { return slices.Contains(chosen, i) })
				if own := slices.Index(chosen, s.Own); own >= 0 && !allied {
					small.Seats[class] = append(small.Seats[class], tender.Seat{Firm: s.Firm, Own: own})
				}
			}
		}
		if small.Amounts[0] < small.Amounts[bids-1] && len(small.Seats[small.Class()]) > 0 {
			kept = append(kept, small)
		}
	}
	return kept
}

func drawPaper(markets []labelled.Market, dice *rand.Rand) (d draw) {
	for _, m := range markets {
		bids := map[string]int{}
		all := plots{labelled.Firms(m.Tenders, labelled.Competitive, dice), labelled.Firms(m.Tenders, labelled.Collusive, dice)}
		for _, plot := range slices.Concat(all[:]...) {
			bids[plot[0].Firm] += len(plot)
		}
		inTraining := map[*labelled.Tender]bool{}
		for class, some := range all {
			some = slices.DeleteFunc(some, func(plot labelled.Plot) bool { return bids[plot[0].Firm] < paperBids })
			quarter := len(labelled.Pick(some, len(some)/4, dice))
			d.test[class] = append(d.test[class], some[:quarter]...)
			d.training[class] = append(d.training[class], some[quarter:]...)
			for _, b := range slices.Concat(some[quarter:]...) {
				inTraining[b.Tender] = true
			}
		}
		_, learned := labelled.Split(m.Tenders, func(t *labelled.Tender) bool { return inTraining[t] })
		d.learned = append(d.learned, learned)
		d.tested = append(d.tested, m.Tenders)
	}
	return d
}

// withoutSuspects leaves the competitive label only to firms that have no collusive bid.
func withoutSuspects(m labelled.Market) labelled.Market {
	suspect := map[string]bool{}
	for _, t := range m.Tenders {
		for _, s := range t.Seats[labelled.Collusive] {
			suspect[s.Firm] = s.Firm != ""
		}
	}
	kept := labelled.Market{Name: m.Name}
	for _, t := range m.Tenders {
		own := *t
		own.Seats[labelled.Competitive] = slices.DeleteFunc(slices.Clone(t.Seats[labelled.Competitive]), func(s tender.Seat) bool { return suspect[s.Firm] })
		if len(own.Seats[own.Class()]) > 0 {
			kept.Tenders = append(kept.Tenders, &own)
		}
	}
	return kept
}
