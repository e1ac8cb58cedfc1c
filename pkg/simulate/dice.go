package simulate

import "math/rand/v2"

// A stream is a family of independent random sequences, one for each tender, company and so on. A change to
// one thing therefore leaves the draws of all others as they were.
type stream uint64

const (
	regionStream stream = iota + 1
	companyStream
	cartelStream
	tenderStream
	guessStream
)

// dice draws numbers that are the same on every platform. math.Exp and rand.NormFloat64 are not, nor is
// x*y + z, which some processors round once and others twice. So throughout this package a product is
// converted with float64(...) before it is added to anything, which forbids the fused operation.
type dice struct {
	*rand.Rand
	source *rand.PCG
	seed   uint64
}

func newDice(seed uint64) dice {
	source := new(rand.PCG)
	return dice{rand.New(source), source, seed}
}

// start turns to the sequence of the i-th thing in a stream.
func (d dice) start(s stream, i int) {
	d.source.Seed(d.seed, uint64(s)<<56|uint64(i))
	d.source.Seed(d.source.Uint64(), d.source.Uint64()) // neighbouring seeds would give related sequences
}

func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) between(low, high float64) float64 { return low + float64((high-low)*d.Float64()) }

// normal is close to a standard normal variate: the scaled sum of eight uniform bytes, within ±4.9.
func (d dice) normal() float64 {
	sum := 0
	for bits := d.Uint64(); bits != 0; bits >>= 8 {
		sum += int(bits & 0xff)
	}
	return (d.between(-0.5, 0.5) + float64(sum-1020)) / 209
}

// factor is close to log-normal, with median 1 and the given deviation of its logarithm.
func (d dice) factor(sigma float64) float64 {
	x := 1 + float64(sigma*d.normal()/256)
	for range 8 { // (1 + z/256)^256 stands in for exp(z)
		x = float64(x * x)
	}
	return x
}

func pick[T any](d dice, from []T) T { return from[d.IntN(len(from))] }
