package learn

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// inputs are columns of numbers, a column for each input of the lasso or the net. The first is all ones.
type inputs [][]float64

// input makes one column from a predictor.
type input struct {
	predictor int
	of        func(value float64) float64
}

// scaling turns predictors into inputs of mean 0 and deviation 1 on the training rows.
type scaling struct {
	width  int
	inputs []input
}

// newScaling takes each predictor as asinh((x - median) / interquartile range), because ratios such as RD have tails
// that would otherwise decide a linear fit alone. An undefined value stands at the median, and a further input marks it.
// Inputs that never vary are left out.
func newScaling(d Data) scaling {
	s := scaling{width: d.Width}
	for p := range d.Width {
		values := column(d.Rows, d.Width, input{p, func(x float64) float64 { return x }})
		defined := slices.DeleteFunc(values, math.IsNaN)
		if len(defined) == 0 {
			continue
		}
		slices.Sort(defined)
		// Not stats.Quantile, which interpolates: the published figures of the lasso and the net rest on this definition.
		quantile := func(q float64) float64 { return stat.Quantile(q, stat.Empirical, defined, nil) }
		median, spread := quantile(0.5), cmp.Or(quantile(0.75)-quantile(0.25), quantile(1)-quantile(0), 1)
		s.add(d, p, func(x float64) float64 {
			if math.IsNaN(x) {
				return 0
			}
			return math.Asinh((x - median) / spread)
		})
		s.add(d, p, func(x float64) float64 {
			if math.IsNaN(x) {
				return 1
			}
			return 0
		})
	}
	return s
}

func (s *scaling) add(d Data, predictor int, of func(float64) float64) {
	if mean, deviation := stat.PopMeanStdDev(column(d.Rows, d.Width, input{predictor, of}), nil); deviation > 0 {
		s.inputs = append(s.inputs, input{predictor, func(x float64) float64 { return (of(x) - mean) / deviation }})
	}
}

func (s scaling) apply(rows []float32) inputs {
	x := inputs{slices.Repeat([]float64{1}, len(rows)/s.width)}
	for _, in := range s.inputs {
		x = append(x, column(rows, s.width, in))
	}
	return x
}

func column(rows []float32, width int, in input) []float64 {
	values := make([]float64, len(rows)/width)
	for i := range values {
		values[i] = in.of(float64(rows[i*width+in.predictor]))
	}
	return values
}

func (x inputs) only(rows []int) inputs {
	part := make(inputs, len(x))
	for j := range x {
		part[j] = pick(x[j], rows)
	}
	return part
}
