package cnn

import (
	"math/rand/v2"
	"testing"
)

// eachKernel runs a test with each set of kernels that the processor has. The test must make its own networks.
func eachKernel(t *testing.T, test func(*testing.T)) {
	defer func(avx2, avx512 bool) { useAVX2, useAVX512 = avx2, avx512 }(useAVX2, useAVX512)
	if useAVX512 {
		t.Run("AVX-512", test)
	}
	useAVX512 = false
	if useAVX2 {
		t.Run("AVX2", test)
	}
	useAVX2 = false
	t.Run("portable", test)
}

func TestLogitsHaveTheSameBitsWithEveryKernel(t *testing.T) {
	first := map[[2]int]float32{}
	eachKernel(t, func(t *testing.T) {
		dice := rand.New(rand.NewPCG(7, 0))
		for i, shape := range shapes {
			n := randomNetwork(t, shape, dice)
			for j := range 30 {
				logit := n.Logit(randomPicture(shape.Size, dice.Float64()*dice.Float64(), dice))
				if want, known := first[[2]int{i, j}]; known && logit != want {
					t.Fatalf("%v: logit %v, and with the kernels before %v", shape, logit, want)
				}
				first[[2]int{i, j}] = logit
			}
		}
	})
}
