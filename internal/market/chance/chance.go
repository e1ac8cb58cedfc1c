package chance

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Level is the chance, anywhere in a market, at or below which a statistic is beyond chance.
const Level = 0.01

// Deviate puts a score on the standard normal scale, where scores can be averaged. A tender's score is the share of
// competitive tenders below it, so competitive tenders have deviates of mean 0 and deviation 1. NaN stays NaN.
func Deviate(score float64) float64 {
	const edge = 1e-6
	return math.Sqrt2 * math.Erfinv(2*min(max(score, edge), 1-edge)-1)
}

// Score is the inverse of Deviate: the standard normal distribution function.
func Score(deviate float64) float64 { return math.Erfc(-deviate/math.Sqrt2) / 2 }

// Poisson is the chance of at least count events where mean are expected.
func Poisson(count, mean float64) float64 {
	if count <= 0 {
		return 1
	}
	return mathext.GammaIncReg(count, mean)
}

// Binomial is the chance of at least count successes in so many trials, each with the given rate.
func Binomial(count, trials int, rate float64) float64 {
	if count <= 0 || rate >= 1 {
		return 1
	}
	return mathext.RegIncBeta(float64(count), float64(trials-count+1), max(rate, 0))
}

// Beyond is the chance that a standard normal deviate exceeds this one.
func Beyond(deviate float64) float64 { return Score(-deviate) }

// Together is Fisher's chance that independent tests give chances whose product is as small as that of these.
func Together(chances ...float64) float64 {
	var surprise float64
	for _, p := range chances {
		surprise -= math.Log(max(p, math.SmallestNonzeroFloat64))
	}
	return mathext.GammaIncRegComp(float64(len(chances)), surprise)
}

// Among is Bonferroni's bound on the chance that any of so many comparisons does as well as one whose own chance is p.
// It has two digits, and stops at 1e-12: no model of a market is good further out.
func Among(comparisons, p float64) float64 {
	return Digits(min(max(p*max(comparisons, 1), 1e-12), 1), 2)
}

// Digits rounds to so many significant digits. Published figures are rounded so that one more tender in a large market
// does not change them all.
func Digits(x float64, digits int) float64 {
	if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return x
	}
	shift := digits - 1 - int(math.Floor(math.Log10(math.Abs(x))))
	if shift < 0 {
		return math.Round(x/math.Pow10(-shift)) * math.Pow10(-shift)
	}
	return math.Round(x*math.Pow10(shift)) / math.Pow10(shift)
}

// Count spells an expected count.
func Count(expected float64) string {
	switch {
	case expected < 0.05:
		return "under 0.1"
	case expected < 9.95:
		return fmt.Sprintf("%.1f", expected)
	}
	return fmt.Sprintf("%.0f", expected)
}

// Evidence sets what was seen beside its baseline. p is from Among.
func Evidence(signal string, observed, expected, p float64, seen string) tender.Evidence {
	verdict := "within chance"
	switch {
	case p <= 1e-6:
		verdict = "chance: under 1 in a million"
	case p <= Level:
		verdict = "chance: 1 in " + wording.Count(int(Digits(1/p, 1)))
	}
	return tender.Evidence{
		Signal: signal, Observed: Digits(observed, 3), Expected: Digits(expected, 3), Chance: p, Significant: p <= Level,
		Text: seen + " (" + verdict + ")",
	}
}
