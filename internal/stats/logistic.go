package stats

import "math"

// Logistic turns log-odds into a chance: 1 / (1 + e^-x).
func Logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// Softplus is log(1 + e^x), computed so that it does not overflow.
func Softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }
