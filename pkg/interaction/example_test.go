package interaction_test

import (
	"fmt"

	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

func Example() {
	var covered, contested raster.View
	for turn := range 5 { // the firm takes each place once
		covered.Add([]float64{100, 108, 108.5, 109.2, 110}, turn)
		contested.Add([]float64{100, 101 + float64(turn), 106, 108 + float64(turn), 120}, turn)
	}
	// Above 0.5 a plot looks collusive. The scores are the same on every processor.
	for _, view := range []*raster.View{&covered, &contested} {
		if score, ok := interaction.Starter().Score(view); ok {
			fmt.Println(score)
		}
	}
	// Output:
	// 0.995698
	// 0.009261
}
