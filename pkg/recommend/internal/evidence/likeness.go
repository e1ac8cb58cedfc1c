package evidence

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
)

// peer is a value of a facet, and how much it is like another: the cosine of their sets of winners.
type peer struct {
	value  int32
	cosine float32
}

const (
	maxPeers = 96
	// peerWins is how many of a company's latest wins make peers. It bounds the pairs that one company adds.
	peerWins = 128
)

// peers lists each value's closest peers, the closest first. A company that wins everywhere says little, so
// each counts by one over the root of its number of values.
func (x *Index) peers(facet int) (all columns.Lists[peer]) {
	var valuesOf columns.Lists[int32]
	var values []int32
	for c := range x.wins.Len() {
		values = values[:0]
		for _, t := range latest(x.wins.At(c), peerWins) {
			if v := x.tenders[t].facets[facet]; v != 0 {
				values = append(values, v)
			}
		}
		slices.Sort(values)
		valuesOf.Append(slices.Compact(values)...)
	}
	n := x.byValue[facet].Len()
	winnersOf := columns.Invert(n, valuesOf.Len(), valuesOf.At)
	shared := tally{weights: make([]float32, n)}
	var closest []peer
	for v := range n {
		for _, c := range winnersOf.At(v) {
			others := valuesOf.At(int(c))
			weight := 1 / sqrt(float32(len(others)))
			for _, other := range others {
				if int(other) != v {
					shared.add(other, weight)
				}
			}
		}
		for _, other := range shared.found {
			shared.weights[other] /= sqrt(float32(len(winnersOf.At(v))+2) * float32(len(winnersOf.At(int(other)))+2))
		}
		closest = closest[:0]
		for _, other := range shared.heaviest(maxPeers) {
			closest = append(closest, peer{other, sqrt(shared.weights[other])})
		}
		all.Append(closest...)
		shared.reset()
	}
	return all
}

func spread(like []float32, peers []peer) {
	clear(like)
	for _, k := range peers {
		like[k.value] = k.cosine
	}
}

// maxCode is as much of a code as is read for its hierarchy.
const maxCode = 24

// spreadPrefixes sets how much each value of a facet is like a code: the information in the prefix that they
// share, as a part of that in the whole code. It returns the narrowest range of values with a prefix of the
// code that has at least enough tenders.
func (x *Index) spreadPrefixes(like []float32, facet int, code string, enough int) (first, end int) {
	clear(like)
	values, lists := &x.ledger.Facets[facet].Values, &x.byValue[facet]
	information := func(tenders int) float32 { return log(float32(len(x.tenders)+2) / float32(tenders+1)) }
	place, found := values.Find(code)
	whole := information(0)
	if found {
		whole = information(len(lists.At(place)))
	}
	for length := 1; length <= min(len(code), maxCode); length++ {
		from, to := values.Prefixed(code[:length])
		if from == to {
			break
		}
		start, _ := lists.Span(from)
		_, stop := lists.Span(to - 1)
		if length == 1 || int(stop-start) >= enough {
			first, end = from, to
		}
		for v, share := from, min(1, information(int(stop-start))/whole); v < to; v++ {
			like[v] = share
		}
	}
	if found && place != 0 {
		like[place] = 1
	}
	return first, end
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
func abs(x float32) float32  { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// log is the natural logarithm of a positive number to within 0.001, and never falls as x rises. Describing a
// candidate takes dozens.
func log(x float32) float32 {
	bits := math.Float32bits(x)
	m := math.Float32frombits(bits&(1<<23-1)|127<<23) - 1
	return float32(int32(bits>>23)-127)*math.Ln2 + m*(0.98626+m*(-0.40702+m*0.11390))
}
