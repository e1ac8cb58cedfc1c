package evidence

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/terms"
)

// Many awards name no place, yet their buyers can be placed beside each other. Neighbours share small suppliers, and the
// rare words of a buyer's name are mostly places, which recur in its neighbours' names, titles and winners' names.

const (
	// mostSharers bounds the work: a winner or a word that more buyers share ties none of them.
	mostSharers = 40
	// A word ties buyers wordWeight times as strongly as a winner, and less so the more buyers share it.
	wordWeight, wordRarity = 5, 1.5
	// A walk from a buyer takes walkSteps steps, each worth walkDecay of the last, and follows the walkWidth strongest ties.
	walkSteps, walkDecay, walkWidth = 4, 0.7, 32
	maxNeighbours                   = 64
	// halfLift is how many times more often than chance a walk must reach a buyer for it to be half near.
	halfLift = 5
)

// tie joins a buyer to another.
type tie struct {
	buyer  int32
	weight float32
}

// sharing says which buyers have which things: winners, or stems.
type sharing struct {
	things columns.Lists[int32] // of each buyer
	buyers columns.Lists[int32] // of each thing
}

// shareOut gives each buyer the things of its tenders, and its own. One with no tender, or no name, has none.
func (x *Index) shareOut(things int, own func(buyer int) []int32, ofTender func(found []int32, t int) []int32) (s sharing) {
	tenders := &x.byValue[ledger.Buyer]
	var found []int32
	for buyer := range tenders.Len() {
		found = found[:0]
		if buyer > 0 && len(tenders.At(buyer)) > 0 {
			found = append(found, own(buyer)...)
			for _, t := range tenders.At(buyer) {
				found = ofTender(found, int(t))
			}
		}
		slices.Sort(found)
		s.things.Append(slices.Compact(found)...)
	}
	s.buyers = columns.Invert(things, s.things.Len(), s.things.At)
	return s
}

// tying adds a buyer's ties of one kind to a tally.
type tying func(buyer int, ties *tally)

func (x *Index) tiesOfWinners() tying {
	none := func(int) []int32 { return nil }
	winners := x.shareOut(x.wins.Len(), none, func(found []int32, t int) []int32 { return append(found, x.ledger.Winners.At(t)...) })
	return func(buyer int, ties *tally) {
		for _, winner := range winners.things.At(buyer) {
			if sharers := winners.buyers.At(int(winner)); len(sharers) <= mostSharers {
				ties.addOthers(sharers, buyer, 1/float32(len(sharers)-1))
			}
		}
	}
}

// tiesOfWords tie a buyer that has a word in its name to those that mention the word.
func (x *Index) tiesOfWords(buyers, titles, companies *terms.Corpus) tying {
	stems := buyers.Stems()
	inNames := buyers.Mentions(stems, x.byValue[ledger.Buyer].Len())
	inTitles, inWinners := titles.Mentions(stems, len(x.tenders)), companies.Mentions(stems, x.wins.Len())
	named := x.shareOut(len(stems), inNames.At, func(found []int32, _ int) []int32 { return found })
	mentioned := x.shareOut(len(stems), inNames.At, func(found []int32, t int) []int32 {
		for _, winner := range x.ledger.Winners.At(t) {
			found = append(found, inWinners.At(int(winner))...)
		}
		return append(found, inTitles.At(t)...)
	})
	return func(buyer int, ties *tally) {
		for _, sides := range [][2]*sharing{{&named, &mentioned}, {&mentioned, &named}} {
			for _, stem := range sides[0].things.At(buyer) {
				if others := len(mentioned.buyers.At(int(stem))) - 1; others < mostSharers {
					ties.addOthers(sides[1].buyers.At(int(stem)), buyer, float32(wordWeight/math.Pow(float64(others), wordRarity)))
				}
			}
		}
	}
}

// network holds each buyer's strongest ties, as the chances of a step along them.
type network struct {
	steps columns.Lists[tie]
	// usual is the chance that a long walk is at a buyer. It is raised by that of a typical one, so that a buyer with a
	// single tie is not taken for a close neighbour.
	usual []float32
}

func newNetwork(buyers int, kinds ...tying) *network {
	n, ties := &network{usual: make([]float32, buyers)}, tally{weights: make([]float32, buyers)}
	var total, tied float32
	var steps []tie
	for buyer := range buyers {
		for _, add := range kinds {
			add(buyer, &ties)
		}
		strongest := ties.heaviest(walkWidth)
		for _, other := range strongest {
			n.usual[buyer] += ties.weights[other]
		}
		steps = steps[:0]
		for _, other := range strongest {
			steps = append(steps, tie{other, ties.weights[other] / n.usual[buyer]})
		}
		n.steps.Append(steps...)
		total += n.usual[buyer]
		tied += float32(min(1, len(steps)))
		ties.reset()
	}
	for buyer, strength := range n.usual {
		n.usual[buyer] = (strength/total + 1/tied) / 2
	}
	return n
}

// neighbours lists each buyer's, the nearest first, with a nearness from 0 to 1.
func (n *network) neighbours() (all columns.Lists[tie]) {
	newTally := func() *tally { return &tally{weights: make([]float32, len(n.usual))} }
	reached, here, next := newTally(), newTally(), newTally()
	var nearest []tie
	for start := range int32(len(n.usual)) {
		here.add(start, 1-walkDecay)
		for range walkSteps {
			for _, buyer := range here.heaviest(walkWidth) {
				for _, step := range n.steps.At(int(buyer)) {
					chance := here.weights[buyer] * step.weight
					next.add(step.buyer, walkDecay*chance)
					if step.buyer != start {
						reached.add(step.buyer, chance/n.usual[step.buyer])
					}
				}
			}
			here.reset()
			here, next = next, here
		}
		nearest = nearest[:0]
		for _, buyer := range reached.heaviest(maxNeighbours) {
			nearest = append(nearest, tie{buyer, reached.weights[buyer] / (reached.weights[buyer] + halfLift)})
		}
		all.Append(nearest...)
		here.reset()
		reached.reset()
	}
	return all
}
