package recommend

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/forest"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/evidence"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
)

// cuts are where the history is stopped, as parts of its length. The tenders up to the next cut but one are asked,
// so that the ranker also meets a history that has grown stale.
var cuts = [...]float64{0.55, 0.7, 0.85}

const (
	// maxAsked bounds the tenders that are asked after each cut.
	maxAsked = 6000
	// minHits is about how many of them must have a winner among their candidates for a learned order to beat the
	// fixed one.
	minHits = 200
	// A choice keeps the best supported candidates, the winners, and a sample that stands for the rest.
	keptCandidates, sampledCandidates = 16, 24
	// maxWinners keeps a framework with a hundred winners from outweighing a hundred tenders.
	maxWinners = 8
)

// smallForest only has to name a few candidates, so it is a fraction of the paper's.
var smallForest = forest.Config{Trees: 8, MinLeaf: 4}

// learn trains the ranker. It stops the history at several points, and asks the tenders that
// followed, of an index and a forest that know nothing from their day on.
func learn(ctx context.Context, l *ledger.Ledger, prepared *evidence.Prepared, progress func()) (ranker, error) {
	var choices []choice
	for i, cut := range cuts {
		known, end := startOfDay(l, int(cut*float64(l.Len()))), l.Len()
		if i+2 < len(cuts) {
			end = int(cuts[i+2] * float64(l.Len()))
		}
		if asked := sample(l, known, end); known > 0 && hasAwards(l, known) {
			trees, _, err := ledger.TrainForest(ctx, l, known, smallForest)
			if err != nil {
				return ranker{}, err
			}
			index, first := prepared.Index(known, trees, nil), len(choices)
			choices = append(choices, make([]choice, len(asked))...)
			if err := Parallel(ctx, len(asked), func(i int) { choices[first+i] = choiceOf(l, index, asked[i]) }); err != nil {
				return ranker{}, err
			}
		}
		progress()
	}
	hits := 0
	for _, list := range choices {
		if slices.ContainsFunc(list.Chosen[:len(list.Chosen)-1], func(times float32) bool { return times > 0 }) {
			hits++
		}
	}
	if hits < minHits {
		return ranker{}, nil
	}
	return trainRanker(ctx, choices, evidence.Width)
}

// startOfDay moves a cut back to the first tender of its day. Where dates are missing or give little more
// than the year, so that half the history would go, there is no order to respect and it stays.
func startOfDay(l *ledger.Ledger, t int) int {
	if first, _ := slices.BinarySearch(l.Dates, l.Dates[t]); first > t/2 {
		return first
	}
	return t
}

func hasAwards(l *ledger.Ledger, n int) bool {
	_, awards := l.Winners.Span(n - 1)
	return awards > 0
}

// sample takes evenly spaced tenders that have a winner.
func sample(l *ledger.Ledger, from, to int) (asked []int) {
	n := min(to-from, maxAsked)
	for i := range n {
		if t := from + i*(to-from)/n; len(l.Winners.At(t)) > 0 {
			asked = append(asked, t)
		}
	}
	return asked
}

// choiceOf gives a tender's candidates, and last the outsider, with who won.
func choiceOf(l *ledger.Ledger, index *evidence.Index, t int) (list choice) {
	q, won := l.Query(t), l.Winners.At(t)
	random := rand.New(rand.NewPCG(q.Key, 0))
	blank(&q, random)
	s := index.Search(&q)
	defer s.Close()
	each := min(1, maxWinners/float32(len(won)))
	outside := len(won)
	var kept, rest []int32
	for i, c := range s.Candidates {
		chosen := slices.Contains(won, c)
		if chosen || i < keptCandidates {
			kept = append(kept, c)
			list.Chosen = append(list.Chosen, 0)
		} else {
			rest = append(rest, c)
		}
		if chosen {
			list.Chosen[len(kept)-1] = each
			outside--
		}
	}
	random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	sampled := rest[:min(len(rest), sampledCandidates)]
	list.Rows, list.Scores = describe(s, append(kept, sampled...))
	for i := range sampled {
		list.Scores[len(kept)+i] += float32(math.Log(float64(len(rest)) / float64(len(sampled))))
	}
	list.Chosen = append(append(list.Chosen, make([]float32, len(sampled))...), each*float32(outside))
	return list
}

// The chance that a field is blanked: usually, and in one tender of every sparseEvery.
const usualBlankChance, sparseBlankChance, sparseEvery = 0.02, 0.6, 20

// blank takes a field, or several, out of about one tender in seven, so that the ranker also serves notices
// that lack what every past tender had.
func blank(q *ledger.Query, random *rand.Rand) {
	chance := usualBlankChance
	if random.IntN(sparseEvery) == 0 {
		chance = sparseBlankChance
	}
	if random.Float64() < chance {
		q.Title = ""
	}
	for _, facet := range []int{ledger.Buyer, ledger.Category, ledger.Region} {
		if random.Float64() < chance {
			q.Facets[facet] = ""
		}
	}
	if random.Float64() < chance {
		q.Measures[ledger.Estimate] = float32(math.NaN())
		q.Measures[ledger.Duration] = float32(math.NaN())
		clear(q.Facets[ledger.Type:])
	}
}

// describe returns the features and the fixed scores of some candidates, and last those of the outsider.
func describe(s *evidence.Search, companies []int32) (rows, scores []float32) {
	rows, scores = make([]float32, (len(companies)+1)*evidence.Width), make([]float32, len(companies)+1)
	for i, c := range companies {
		s.Describe(c, rows[i*evidence.Width:][:evidence.Width])
		scores[i] = s.Prior(c)
	}
	s.DescribeOutsider(rows[len(companies)*evidence.Width:])
	return rows, scores
}
