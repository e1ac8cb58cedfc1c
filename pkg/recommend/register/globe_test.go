package register

import (
	"fmt"
	"math"
	"testing"
)

// A quarter of a great circle is π/2 times the radius.
func ExamplePointAt() {
	fmt.Printf("%.0f km\n", PointAt(0, 30).Kilometres(PointAt(90, 0)))
	// Output: 10008 km
}

func TestADegreeAcrossTheDateLineIsADegree(t *testing.T) {
	west, east, want := PointAt(0, 179.5), PointAt(0, -179.5), earthRadius*math.Pi/180
	if got := west.Kilometres(east); math.Abs(got-want) > 0.01 || math.Abs(float64(west.Separation(&east)/separationOf(want))-1) > 1e-4 {
		t.Errorf("got %g km, want %g", got, want)
	}
}

func TestBlankAndImpossibleCoordinatesAreNoPlace(t *testing.T) {
	for _, c := range [][2]float64{{0, 0}, {91, 0}, {1, -181}, {1, math.NaN()}} {
		if PointAt(Coordinates(c[0], c[1])).Known() {
			t.Errorf("%v is a place", c)
		}
	}
}
