package raster

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func TestBidsAreScaledBetweenTheLowestAndHighestInAnyCurrency(t *testing.T) {
	// A quarter and a half of the 254 inner places, counted from 1.
	want := []Dot{{64, 0, 3}, {64, Highest, 3}, {64, 128, 3}}
	for _, rate := range []float64{1, 0.1, 1.0937, 157.3, 1e-9, 1e12} {
		var v View
		if !v.Add([]float64{100 * rate, 140 * rate, 110 * rate, 120 * rate}, 2) || !slices.Equal(v.Dots, want) {
			t.Errorf("at a rate of %v the dots are %v, want %v", rate, v.Dots, want)
		}
	}
}

func TestTendersWithNoShapePlotNothing(t *testing.T) {
	for _, amounts := range [][]float64{{5}, {5, 5, 5}, {5, 6, math.NaN()}, {5, 6, math.Inf(1)}} {
		var v View
		if v.Add(amounts, 0) || !reflect.DeepEqual(v, View{}) {
			t.Errorf("%v gave %+v", amounts, v)
		}
	}
	var v View
	if v.Add([]float64{5, 6}, 0, 1) || v.Tenders != 0 {
		t.Errorf("an ally was plotted: %+v", v)
	}
	v.Add([]float64{5, 6}, 0)
	if v.Tenders != 1 || v.Shaped != 0 || len(new(Canvas).Tensor(nil, &v, 32)) != 0 {
		t.Errorf("one rival belongs in the picture and not in the tensor: %+v", v)
	}
}

func TestATensorIgnoresOrderAndHowBusyTheFirmIs(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 0))
	var canvas Canvas
	for range 50 {
		var once, thrice View
		tenders := make([][]float64, 1+dice.IntN(20))
		for i := range tenders {
			for range 3 + dice.IntN(10) {
				tenders[i] = append(tenders[i], 1+dice.Float64())
			}
			once.Add(tenders[i], 0)
		}
		for _, i := range dice.Perm(3 * len(tenders)) {
			thrice.Add(tenders[i/3], 0)
		}
		size := 3 + dice.IntN(MaxSize-2)
		pixels := canvas.Tensor(nil, &once, size)
		ink := 0.0
		for _, p := range pixels {
			ink += float64(p.Value * p.Value)
			if int(max(p.X, p.Y)) >= size {
				t.Fatalf("%v lies outside a size of %d", p, size)
			}
		}
		if math.Abs(ink-1) > 1e-5 || !slices.Equal(pixels, canvas.Tensor(nil, &thrice, size)) {
			t.Fatalf("the squares sum to %v, or the same tenders thrice give another tensor", ink)
		}
	}
}
