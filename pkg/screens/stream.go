package screens

import (
	"math"
	"math/bits"
)

// siftSize is how many values gather in a column before its bracket takes them.
const siftSize = 384

// limits trade time against memory. They never change a result.
type limits struct {
	margin float64 // half the width of a bracket, in standard errors of a sample's median
	kept   int     // the most values that a bracket may hold
}

var defaultLimits = limits{margin: 3.5, kept: 240_000}

// stream finds the middle values of m subgroups that are too many to keep. Random samples bracket each median; one
// pass over every subgroup then counts the values below the bracket and collects those inside. Chance decides only
// the time: in the rare case that a bracket misses its median or overflows, new samples are drawn.
func (s *survey) stream(m int) {
	s.random.Seed(1, 2)
	for found := false; !found; {
		for _, screen := range s.wanted {
			s.brackets[screen].reset(math.Inf(-1), math.Inf(1))
		}
		s.narrow(m, m)
		s.visitAll()
		found = true
		for _, screen := range s.wanted {
			b, n := &s.brackets[screen], s.defined[screen]
			if n > 0 && !b.holds((n-1)/2, n/2) {
				found = false
			} else if n > 0 {
				s.middles[screen][0], s.middles[screen][1] = b.find(&s.finder, (n-1)/2, n/2)
			}
		}
	}
}

// narrow tightens the brackets for a pass over that many of the m subgroups. A sample of size k leaves about
// pass·margin/√k of them inside. The size pass^⅔ balances the two costs, unless memory asks for more. A large sample
// needs brackets of its own.
func (s *survey) narrow(pass, m int) {
	needed := float64(pass) * s.limits.margin / (0.8 * float64(s.limits.kept))
	k := int(max(math.Cbrt(float64(pass)*float64(pass)), needed*needed))
	if k > maxListed {
		s.narrow(k, m)
	}
	s.visitSample(k)
	for _, screen := range s.wanted {
		// The number of sampled values below the median is binomial.
		b, chance := &s.brackets[screen], float64(s.defined[screen])/float64(2*m)
		expected := float64(k) * chance
		reach := 1 + s.limits.margin*math.Sqrt(expected*(1-chance))
		low, _ := b.find(&s.finder, int(expected-reach)-1, int(expected-reach)-1)
		high, _ := b.find(&s.finder, int(expected+reach), int(expected+reach))
		b.reset(low, high)
	}
}

// visitSample sifts k subgroups, each drawn uniformly.
func (s *survey) visitSample(k int) {
	s.reset()
	n := uint64(s.n)
	for ; k > 0; k -= blockSize {
		for filled := 0; filled < min(k, blockSize); {
			a, rest := bits.Mul64(s.random.Uint64(), n)
			b, rest := bits.Mul64(rest, n)
			c, rest := bits.Mul64(rest, n)
			d, _ := bits.Mul64(rest, n)
			if s.size == 3 {
				d = n
			}
			a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
			a, c, b, d = min(a, c), max(a, c), min(b, d), max(b, d)
			b, c = min(b, c), max(b, c)
			s.block[filled] = group{uint8(a), uint8(b), uint8(c), uint8(d)}
			filled += int(((a - b) & (b - c) & (c - d)) >> 63) // only if the four differ
		}
		s.visit(s.prepareBlock(min(k, blockSize)), 0, s.size == 4)
	}
	s.finish()
}

// visitAll sifts every subgroup. It prepares a block of losing bids once, with zero as the lowest bid, and then lifts
// that to each bid below them. Every screen but KURTO is monotone in the lowest bid, so has its extremes at the ends.
func (s *survey) visitAll() {
	const zero = uint8(len(s.bids) - 1) // no bid is ever stored there
	s.reset()
	for second := 1; second < s.n; second++ {
		third, fourth := second+1, second+2
		for left := choose(s.n-1-second, s.size-2); left > 0; left -= blockSize {
			for i := range min(left, blockSize) {
				s.block[i] = group{zero, uint8(second), uint8(third), uint8(fourth)}
				third++
				if third == fourth {
					fourth++
					if s.size == 4 {
						third = second + 1
					}
				}
			}
			batches := s.prepareBlock(min(left, blockSize))
			for first, lowest := range s.bids[:second] {
				s.visit(batches, lowest, s.size == 4 && first > 0 && first < second-1)
			}
		}
	}
	s.finish()
}

// prepareBlock prepares the first m subgroups of the block, followed by undefined ones.
func (s *survey) prepareBlock(m int) []batch {
	nan := uint8(s.n)
	for i := m; i < padded(m); i++ {
		s.block[i] = group{nan, nan, nan, nan}
	}
	return s.prepare(s.block[:m])
}

func (s *survey) visit(batches []batch, lift float64, inner bool) {
	s.appendScreens(batches, lift, inner)
	if s.filled >= siftSize {
		s.sift()
	}
}

func (s *survey) sift() {
	for _, screen := range s.wanted {
		s.brackets[screen].add(s.values[screen][:s.filled], s.limits.kept)
	}
	s.filled = 0
}

func (s *survey) finish() {
	s.sift()
	for _, screen := range s.wanted {
		s.brackets[screen].settle()
	}
}
