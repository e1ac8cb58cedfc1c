package overcharge

import (
	"math"

	"github.com/bidscreen/bidscreen/internal/market/chance"
)

// unknown is the variance of a level of which nothing is known: far wider than any share or logarithm of a price.
const unknown = 100

// reading is a signal's value in one tender.
type reading struct {
	step  int
	year  int16
	value float64
}

// signal is a figure of a group's tenders that conduct raises. Without conduct its level is normal about 0 with the
// variance level. A reading strays from that with the variance noise, and conduct adds a half-normal amount of the
// deviation rise, or as likely nothing.
type signal struct {
	level, noise, rise float64
	sums, counts       []float64 // of the readings before each step, and of all
}

func newSignal(steps int, readings []reading, level, noise, rise float64) *signal {
	s := &signal{level: level, noise: noise, rise: rise, sums: make([]float64, steps+1), counts: make([]float64, steps+1)}
	for _, r := range readings {
		s.sums[r.step+1] += r.value
		s.counts[r.step+1]++
	}
	for i := range steps {
		s.sums[i+1] += s.sums[i]
		s.counts[i+1] += s.counts[i]
	}
	return s
}

// count is that of the readings in a period.
func (s *signal) count(p period) float64 { return s.counts[p.last+1] - s.counts[p.first] }

func (s *signal) total() float64 { return s.counts[len(s.counts)-1] }

// shift estimates how far the signal lies above its honest level in a period, which must have a reading. The readings
// before and after say what that level is, as far as they are many.
func (s *signal) shift(p period) (shift, variance float64) {
	count, sum := s.count(p), s.sums[p.last+1]-s.sums[p.first]
	doubt := s.level * s.noise / (s.noise + s.level*(s.total()-count))
	honest := doubt * (s.sums[len(s.sums)-1] - sum) / s.noise
	return sum/count - honest, s.noise/count + doubt
}

// support is the logarithm of the Bayes factor for conduct in a period, against none at all.
func (s *signal) support(p period) float64 {
	if s.count(p) == 0 {
		return 0
	}
	shift, variance := s.shift(p)
	kept := s.rise * s.rise / (variance + s.rise*s.rise)
	deviate := shift * math.Sqrt(kept/variance)
	const lowest = -30 // the factor is all but level from here, and its terms would soon overflow
	deviate = max(deviate, lowest)
	raised := deviate*deviate/2 + math.Log(2*math.Sqrt(1-kept)*chance.Score(deviate))
	return max(raised, 0) + math.Log1p(math.Exp(-math.Abs(raised))) - math.Ln2
}

// scatter is the variance of some readings, from the differences between neighbours, which a shift hardly touches. A few
// readings are drawn towards the usual variance.
func scatter(readings []reading, usual float64) float64 {
	const usualWeight = 10
	sum := usualWeight * usual
	for i := 1; i < len(readings); i++ {
		difference := readings[i].value - readings[i-1].value
		sum += difference * difference / 2
	}
	return sum / float64(usualWeight+max(len(readings)-1, 0))
}

// perYear is how many readings the average reading's year has. What a year's readings have in common counts so many
// times over, as in Kish's design effect.
func perYear(readings []reading) (mean float64) {
	for _, year := range runs(readings, func(r reading) int { return int(r.year) }) {
		mean += float64(len(year)*len(year)) / float64(len(readings))
	}
	return mean
}
