package raster_test

import (
	"fmt"

	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

func Example() {
	var view raster.View
	view.Add([]float64{100, 118, 120}, 0) // the firm wins, far below its rivals
	view.Add([]float64{200, 238, 240}, 2) // and then bids highest

	var canvas raster.Canvas
	for _, p := range canvas.Tensor(nil, &view, 32) {
		fmt.Printf("own %2d, rival %2d: %.1f\n", p.X, p.Y, p.Value)
	}
	// Output:
	// own 31, rival  0: 0.5
	// own  0, rival 27: 0.5
	// own 31, rival 29: 0.5
	// own  0, rival 31: 0.5
}
