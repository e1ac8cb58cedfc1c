// Command cnn times pkg/interaction/cnn on the pictures in a folder (see job.py). It trains on those that have labels, and leaves
// the weights and every picture's logit there.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/bidscreen/bidscreen/bench/internal/measure"
	"github.com/bidscreen/bidscreen/pkg/interaction/cnn"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: cnn FOLDER SIZE")
	}
	in := func(name string) string { return filepath.Join(os.Args[1], name) }
	size, err := strconv.Atoi(os.Args[2])
	measure.Check(err)
	var samples []cnn.Sample
	for picture := range slices.Chunk(measure.Read[float32](in("pictures")), size*size) {
		var s cnn.Sample
		for i, value := range picture {
			if value != 0 {
				s.Pixels = append(s.Pixels, cnn.Pixel{X: uint8(i % size), Y: uint8(i / size), Value: value})
			}
		}
		samples = append(samples, s)
	}
	labels := measure.Read[float32](in("labels"))
	for i, label := range labels {
		samples[i].Positive = label == 1
	}

	var network *cnn.Network
	training := measure.Seconds(func() {
		shape, config := cnn.Shape{Size: size, Filters: []int{8, 16, 32}}, cnn.Config{Epochs: 40, Batch: 16, Dropout: 0.25}
		network, _, err = cnn.Train(context.Background(), shape, samples[:len(labels)], config)
		measure.Check(err)
	})
	logits := make([]float32, len(samples))
	inference := measure.Seconds(func() {
		for i, s := range samples {
			logits[i] = network.Logit(s.Pixels)
		}
	})
	measure.Write(in("weights"), network.Weights())
	measure.Write(in("logits"), logits)
	measure.Report(map[string]float64{"training": training, "inference": inference})
}
