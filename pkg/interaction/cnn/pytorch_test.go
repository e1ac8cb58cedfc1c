package cnn

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

// The expected values come from bench/cnn/expected.py, which makes the same weights and pictures.
func TestLogitsMatchPyTorchBeforeAndAfterStepsOfAdam(t *testing.T) {
	file, err := os.ReadFile("testdata/pytorch.json")
	testenv.Must(t, err)
	var want struct {
		Shape              Shape
		Steps              int
		Ink, Before, After []float64
	}
	if err := json.Unmarshal(file, &want); err != nil || len(want.Ink) == 0 {
		t.Fatal("no pictures: ", err)
	}
	size, samples := want.Shape.Size, make([]Sample, len(want.Ink))
	for i, ink := range want.Ink {
		samples[i].Positive = i%2 == 1
		for j := range size * size {
			index := float64(i*size*size + j)
			if wave := math.Abs(math.Sin(index * index)); wave < ink {
				samples[i].Pixels = append(samples[i].Pixels, Pixel{uint8(j % size), uint8(j / size), float32(1 - wave)})
			}
		}
	}
	eachKernel(t, func(t *testing.T) {
		weights := newParameters(want.Shape.layers()).all
		for i := range weights {
			weights[i] = float32(0.25 * math.Sin(float64(i*i)))
		}
		n, err := New(want.Shape, weights)
		testenv.Must(t, err)
		compare := func(when string, logits []float64, tolerance float64) {
			for i, s := range samples {
				if got := float64(n.Logit(s.Pixels)); math.Abs(got-logits[i]) > tolerance {
					t.Errorf("%s training, picture %d has the logit %v, and in PyTorch %v", when, i, got, logits[i])
				}
			}
		}
		compare("before", want.Before, 1e-5)
		lesson, optimiser := newLesson(n), newAdam(0.001, len(weights))
		for range want.Steps {
			for _, s := range samples {
				lesson.learn(s, 0, nil)
			}
			optimiser.step(n.weights.all, lesson.gradient.all, len(samples))
			n.cutStamps()
		}
		compare("after", want.After, 1e-4)
	})
}
