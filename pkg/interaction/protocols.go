package interaction

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction/cnn"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Protocol is a way to split a history into what is learned from and what is tested on.
type Protocol string

const (
	// Strict cuts every tender to the same number of bids, splits the tenders in halves, and tests on plots of
	// MinTenders tenders each. So the two sides share no tender, and dots cannot be counted.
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

// plots are hands by class.
type plots [2][]hand

func (p *plots) add(more plots) {
	for class := range p {
		p[class] = append(p[class], more[class]...)
	}
}

func (p plots) count() score.Counts { return counts([2]int{len(p[competitive]), len(p[collusive])}) }

// draw is one run's split.
type draw struct {
	learned, tested [][]*round // by market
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
func drawStrict(learnOn, testOn []market, dice *rand.Rand) (d draw) {
	learn := func(rounds []*round) {
		if n := countTenders(rounds); min(n.Collusive, n.Competitive) > 0 {
			d.learned = append(d.learned, rounds)
			d.training.add(smallPlots(rounds, dice))
		}
	}
	test := func(rounds []*round) {
		d.tested = append(d.tested, rounds)
		d.test.add(smallPlots(rounds, dice))
	}
	if learnOn[0].name != testOn[0].name {
		learn(cut(learnOn[0].rounds, dice))
		test(cut(testOn[0].rounds, dice))
		return d
	}
	for _, m := range learnOn {
		rounds := cut(m.rounds, dice)
		var seen [2]int
		first, second := split(pick(rounds, len(rounds), dice), func(r *round) bool {
			seen[r.class()]++
			return seen[r.class()]%2 == 0
		})
		learn(first)
		test(second)
	}
	return d
}

// smallPlots gives a plot of MinTenders random tenders for each firm and label that has so many.
func smallPlots(rounds []*round, dice *rand.Rand) (p plots) {
	for class := range p {
		for _, h := range firms(rounds, class, dice) {
			if len(h) >= MinTenders {
				p[class] = append(p[class], pick(h, MinTenders, dice))
			}
		}
	}
	return p
}

// usualBids is strictBids, or the median number of bidders under the label that has fewer.
func usualBids(rounds []*round) int {
	var sizes [2][]int
	for _, r := range rounds {
		sizes[r.class()] = append(sizes[r.class()], len(r.amounts))
	}
	bids := strictBids
	for _, s := range sizes {
		if slices.Sort(s); len(s) > 0 {
			bids = min(bids, s[len(s)/2])
		}
	}
	return bids
}

// cut returns the rounds that have the usual number of bidders or more, each with just so many, drawn at random.
func cut(rounds []*round, dice *rand.Rand) (kept []*round) {
	bids := usualBids(rounds)
	for _, r := range rounds {
		if len(r.amounts) < bids {
			continue
		}
		chosen := slices.Sorted(slices.Values(dice.Perm(len(r.amounts))[:bids]))
		small := &round{key: r.key}
		for _, i := range chosen {
			small.amounts = append(small.amounts, r.amounts[i])
		}
		for class, seats := range r.seats {
			for _, s := range seats {
				// A firm with an ally among them would have fewer dots than the others.
				allied := slices.ContainsFunc(s.Allies, func(i int) bool { return slices.Contains(chosen, i) })
				if own := slices.Index(chosen, s.Own); own >= 0 && !allied {
					small.seats[class] = append(small.seats[class], tender.Seat{Firm: s.Firm, Own: own})
				}
			}
		}
		if small.amounts[0] < small.amounts[bids-1] && len(small.seats[small.class()]) > 0 {
			kept = append(kept, small)
		}
	}
	return kept
}

func drawPaper(markets []market, dice *rand.Rand) (d draw) {
	for _, m := range markets {
		all, bids := plots{firms(m.rounds, competitive, dice), firms(m.rounds, collusive, dice)}, map[string]int{}
		for _, h := range slices.Concat(all[:]...) {
			bids[h[0].Firm] += len(h)
		}
		inTraining := map[*round]bool{}
		for class, hands := range all {
			hands = slices.DeleteFunc(hands, func(h hand) bool { return bids[h[0].Firm] < paperBids })
			quarter := len(pick(hands, len(hands)/4, dice))
			d.test[class], d.training[class] = append(d.test[class], hands[:quarter]...), append(d.training[class], hands[quarter:]...)
			for _, b := range slices.Concat(hands[quarter:]...) {
				inTraining[b.round] = true
			}
		}
		_, learned := split(m.rounds, func(r *round) bool { return inTraining[r] })
		d.learned, d.tested = append(d.learned, learned), append(d.tested, m.rounds)
	}
	return d
}

// fitAsPaper trains on the plots as they are: 40 epochs, batches of 16, and a tenth for validation.
func fitAsPaper(ctx context.Context, training plots, dice *rand.Rand) (network, error) {
	var (
		samples []cnn.Sample
		e       tensorBuffer
	)
	for class, hands := range training {
		for _, h := range hands {
			samples = append(samples, e.sample(h.view(), class))
		}
	}
	config := cnn.Config{Epochs: 40, Batch: 16, Dropout: 0.25, Validation: len(samples) / 10, Seed: dice.Uint64()}
	return train(ctx, pick(samples, len(samples), dice), config)
}

// withoutSuspects leaves the competitive label only to firms that have no collusive bid.
func (m market) withoutSuspects() market {
	suspect := map[string]bool{}
	for _, r := range m.rounds {
		for _, s := range r.seats[collusive] {
			suspect[s.Firm] = s.Firm != ""
		}
	}
	kept := market{name: m.name}
	for _, r := range m.rounds {
		own := *r
		own.seats[competitive] = slices.DeleteFunc(slices.Clone(r.seats[competitive]), func(s tender.Seat) bool { return suspect[s.Firm] })
		if len(own.seats[own.class()]) > 0 {
			kept.rounds = append(kept.rounds, &own)
		}
	}
	return kept
}
