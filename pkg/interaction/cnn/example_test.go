package cnn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bidscreen/bidscreen/pkg/interaction/cnn"
)

func Example() {
	var samples []cnn.Sample
	for y := range uint8(8) {
		samples = append(samples,
			cnn.Sample{Pixels: []cnn.Pixel{{X: 1, Y: y, Value: 1}}},
			cnn.Sample{Pixels: []cnn.Pixel{{X: 6, Y: y, Value: 1}}, Positive: true})
	}
	network, _, err := cnn.Train(context.Background(), cnn.Shape{Size: 8, Filters: []int{8}}, samples, cnn.Config{Epochs: 100})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("left:", network.Logit([]cnn.Pixel{{X: 1, Y: 2, Value: 1}, {X: 1, Y: 5, Value: 1}}) > 0)
	fmt.Println("right:", network.Logit([]cnn.Pixel{{X: 6, Y: 2, Value: 1}, {X: 6, Y: 5, Value: 1}}) > 0)
	// Output:
	// left: false
	// right: true
}
