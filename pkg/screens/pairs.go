package screens

import "math"

// pair is a value of SPD or DIFFP, and the number of subgroups that have it.
type pair struct {
	bits   uint64 // of a float that is not negative, so they have its order
	weight int
}

// spreads summarises SPD and DIFFP over m subgroups. Each depends on two bids only, so it takes one value for each
// pair of bids, weighted by the ways to choose the others: between the two for SPD, and above them for DIFFP.
func (s *survey) spreads(m int, out *Predictors) {
	bids, others := s.bids[:s.n], s.size-2
	room := choose(s.n, 2)
	if len(s.pairs) < 2*room {
		s.pairs = make([]pair, 2*room)
	}
	for _, screen := range [...]int{SPD, DIFFP} {
		pairs, sum, low, high := s.pairs[:0], 0.0, uint64(math.MaxUint64), uint64(0)
		for j := 1; j < len(bids); j++ {
			for i := range j {
				among := j - i - 1
				if screen == DIFFP {
					among = len(bids) - 1 - j
				}
				if among < others {
					break
				}
				x, weight := spread(bids[i], bids[j]), choose(among, others)
				bits := math.Float64bits(x)
				pairs = append(pairs, pair{bits, weight})
				sum += float64(x * float64(weight))
				low = min(low, bits)
				high = max(high, bits)
			}
		}
		x0, x1 := findWeighted(pairs, s.pairs[room:], (m-1)/2, m/2)
		float := math.Float64frombits
		out.summarise(s.size, screen, sum/float64(m), float(x0), float(x1), float(low), float(high))
	}
}

// findWeighted is a quickselect for the ranks k0 and k1 (k0 or k0+1), whose inner loop has no branch to mispredict.
// It overwrites pairs and spare.
func findWeighted(pairs, spare []pair, k0, k1 int) (x0, x1 uint64) {
	for {
		n := len(pairs)
		a, b, c := pairs[n/4].bits, pairs[n/2].bits, pairs[n-1-n/4].bits
		pivot := max(min(a, b), min(max(a, b), c))
		var lower, higher, below, upTo int
		spare = spare[:n]
		for _, p := range pairs {
			less, more := int((p.bits-pivot)>>63), int((pivot-p.bits)>>63)
			pairs[lower], spare[higher] = p, p
			lower += less
			higher += more
			below += p.weight & -less
			upTo += p.weight & (more - 1)
		}
		switch {
		case k1 < below:
			pairs = pairs[:lower]
		case k0 >= upTo:
			pairs, spare, k0, k1 = spare[:higher], pairs, k0-upTo, k1-upTo
		case k0 < below:
			for _, p := range pairs[:lower] {
				x0 = max(x0, p.bits)
			}
			return x0, pivot
		case k1 >= upTo:
			x1 = math.MaxUint64
			for _, p := range spare[:higher] {
				x1 = min(x1, p.bits)
			}
			return pivot, x1
		default:
			return pivot, pivot
		}
	}
}
