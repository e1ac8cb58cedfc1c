package cnn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

var shapes = []Shape{{2, []int{8}}, {12, []int{16, 24}}, {16, []int{48, 64, 8}}, {64, []int{8, 16, 32}}}

func randomNetwork(t testing.TB, shape Shape, dice *rand.Rand) *Network {
	t.Helper()
	n, err := blank(shape)
	testenv.Must(t, err)
	n.randomize(dice)
	for i := range hidden {
		n.weights.denseBias[i] = dice.Float32() / 10
	}
	return n
}

// randomPicture inks a share of the pixels, with values of both signs.
func randomPicture(size int, share float64, dice *rand.Rand) (pixels []Pixel) {
	for i := range size * size {
		if dice.Float64() < share {
			pixels = append(pixels, Pixel{uint8(i % size), uint8(i / size), dice.Float32()*1.5 - 0.5})
		}
	}
	return pixels
}

// plainLogit is the network as a textbook has it: dense, and in float64. Boost is the dropout's factor for a feature.
func plainLogit(shape Shape, weights []float64, pixels []Pixel, boost func(feature int) float64) float64 {
	in := make([]float64, shape.Size*shape.Size)
	for _, p := range pixels {
		in[int(p.Y)*shape.Size+int(p.X)] += float64(p.Value)
	}
	for _, l := range shape.layers() {
		out := make([]float64, l.side/2*l.side/2*l.filters)
		for cell := range l.side * l.side {
			for filter := range l.filters {
				var sum float64
				for tap := range taps {
					if x, y := cell%l.side+tap%3-1, cell/l.side+tap/3-1; min(x, y) >= 0 && max(x, y) < l.side {
						for c := range l.channels {
							sum += in[(y*l.side+x)*l.channels+c] * weights[(filter*taps+tap)*l.channels+c]
						}
					}
				}
				pooled := &out[(cell/l.side/2*(l.side/2)+cell%l.side/2)*l.filters+filter]
				*pooled = max(*pooled, sum)
			}
		}
		in, weights = out, weights[l.filters*taps*l.channels:]
	}
	head := weights[len(in)*hidden:]
	logit := head[2*hidden]
	for unit := range hidden {
		sum := head[unit]
		for i, value := range in {
			sum += boost(i) * value * weights[i*hidden+unit]
		}
		logit += max(sum, 0) * head[hidden+unit]
	}
	return logit
}

func widen(weights []float32) (wide []float64) {
	for _, w := range weights {
		wide = append(wide, float64(w))
	}
	return wide
}

func TestSparsePassEqualsTheDenseOne(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		dice := rand.New(rand.NewPCG(1, 0))
		for _, shape := range shapes {
			n := randomNetwork(t, shape, dice)
			for _, share := range []float64{1, 0, 0.003, 0.05} { // the full one first: it must leave nothing behind
				pixels := randomPicture(shape.Size, share, dice)
				want := plainLogit(shape, widen(n.Weights()), pixels, func(int) float64 { return 1 })
				if got := float64(n.Logit(pixels)); math.Abs(got-want) > 1e-4 {
					t.Errorf("%v with %d pixels: logit %v, want %v", shape, len(pixels), got, want)
				}
			}
		}
	})
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		dice := rand.New(rand.NewPCG(2, 0))
		for i, shape := range []Shape{{2, []int{8}}, {8, []int{16, 24}}, {8, []int{8, 32, 8}}} {
			n, dropout := randomNetwork(t, shape, dice), 0.25*float64(i%2)
			s, sample := newLesson(n), Sample{randomPicture(shape.Size, 0.8/float64(i+1), dice), i == 1}
			s.learn(Sample{Pixels: randomPicture(shape.Size, 1, dice)}, 0, dice) // it must leave nothing behind
			clear(s.gradient.all)
			s.learn(sample, dropout, dice)
			boosts := map[int]float64{}
			for _, at := range s.features().spots {
				boosts[n.layers[len(n.layers)-1].feature(at)] = 1 / (1 - dropout)
			}
			weights := widen(n.Weights())
			lossAt := func(j int, shift float64) float64 {
				defer func(w float64) { weights[j] = w }(weights[j])
				weights[j] += shift
				p := 1 / (1 + math.Exp(-plainLogit(shape, weights, sample.Pixels, func(f int) float64 { return boosts[f] })))
				if sample.Positive {
					return -math.Log(p)
				}
				return -math.Log(1 - p)
			}
			first, g := 0, s.gradient
			for part, slopes := range append(slices.Clone(g.convolutions), g.dense, g.denseBias[:], g.output[:], []float32{*g.outputBias}) {
				moving := 0
				for _, j := range dice.Perm(len(slopes))[:min(len(slopes), 70)] {
					const h = 1e-6
					want := (lossAt(first+j, h) - lossAt(first+j, -h)) / (2 * h)
					if math.Abs(float64(slopes[j])-want) > 1e-6+1e-4*math.Abs(want) {
						t.Errorf("%v, part %d, weight %d: gradient %v, want %v", shape, part, j, slopes[j], want)
					}
					if math.Abs(want) > 1e-5 {
						moving++
					}
				}
				first += len(slopes)
				if moving == 0 {
					t.Errorf("%v, part %d: no gradient was far enough from zero to check", shape, part)
				}
			}
		}
	})
}

// corners are pictures whose class shows in the half that has the ink.
func corners(n int, dice *rand.Rand) (samples []Sample) {
	for i := range n {
		s := Sample{Pixels: randomPicture(4, 0.5, dice), Positive: i%2 == 0}
		for j := range s.Pixels {
			s.Pixels[j].X += uint8(i % 2 * 4)
		}
		samples = append(samples, s)
	}
	return samples
}

var small = Shape{8, []int{8, 8}}

func TestTrainingLearnsAndRepeats(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		dice := rand.New(rand.NewPCG(3, 0))
		samples, config := corners(200, dice), Config{Epochs: 10, Dropout: 0.2, Seed: 1}
		n, _, err := Train(t.Context(), small, samples, config)
		testenv.Must(t, err)
		if loss := n.loss(corners(200, dice)); loss > 0.15 {
			t.Errorf("loss %v on new pictures", loss)
		}
		again, _, _ := Train(t.Context(), small, samples, config)
		config.Seed++
		other, _, _ := Train(t.Context(), small, samples, config)
		if !slices.Equal(n.Weights(), again.Weights()) || slices.Equal(n.Weights(), other.Weights()) {
			t.Error("the weights must follow the seed")
		}
	})
}

func TestValidationSamplesChooseTheEpochAndTeachNothing(t *testing.T) {
	samples := corners(240, rand.New(rand.NewPCG(4, 0)))
	for i := range samples[200:] {
		samples[200+i].Positive = !samples[200+i].Positive // so that every epoch makes them worse
	}
	n, report, err := Train(t.Context(), small, samples, Config{Epochs: 6, Validation: 40})
	testenv.Must(t, err)
	first, _, _ := Train(t.Context(), small, samples[:200], Config{Epochs: 1})
	if report.Kept != 0 || report.Training[5] >= report.Training[0] || !slices.Equal(n.Weights(), first.Weights()) {
		t.Errorf("want the first epoch's weights; the report is %+v", report)
	}
}

// With a rate too small to change the gradient, each step of Adam moves a weight by the rate of that step.
func TestAnnealingLowersTheRateEvenly(t *testing.T) {
	samples := corners(8, rand.New(rand.NewPCG(5, 0)))
	for anneal, want := range map[bool]float64{false: 4, true: 1 + 0.75 + 0.5 + 0.25} {
		const rate = 1e-6
		n, _, err := Train(t.Context(), small, samples, Config{Epochs: 4, Rate: rate, Anneal: anneal})
		testenv.Must(t, err)
		if moved := math.Abs(float64(*n.weights.outputBias)) / rate; math.Abs(moved-want) > 0.01 {
			t.Errorf("anneal is %v: the bias moved by %v times the rate, want %v", anneal, moved, want)
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	dice := rand.New(rand.NewPCG(5, 0))
	samples, weights := corners(4, dice), randomNetwork(t, small, dice).Weights()
	train := func(s Shape, c Config) error { _, _, err := Train(t.Context(), s, samples, c); return err }
	load := func(weights []float32) error { _, err := New(small, weights); return err }
	for want, err := range map[string]error{
		"0 convolutions":  train(Shape{Size: 8}, Config{}),
		"size is 6":       train(Shape{6, []int{8, 8}}, Config{}),
		"size is 128":     train(Shape{128, []int{8}}, Config{}),
		"12 filters":      train(Shape{8, []int{12}}, Config{}),
		"above zero":      train(small, Config{Batch: -1}),
		"dropout is 1":    train(small, Config{Dropout: 1}),
		"leave none":      train(small, Config{Validation: 4}),
		"the shape needs": load(weights[1:]),
		"weight 0 is NaN": load(append([]float32{float32(math.NaN())}, weights[1:]...)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Train(ctx, small, samples, Config{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func TestAPixelOutsideThePictureNeverReachesTheKernels(t *testing.T) {
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "outside") {
			t.Errorf("panic %q", message)
		}
	}()
	randomNetwork(t, small, rand.New(rand.NewPCG(6, 0))).Logit([]Pixel{{8, 0, 1}})
}
