package evidence

import (
	"math"
	"slices"
)

// tally sums positive weights for a few of many things.
type tally struct {
	weights []float32
	found   []int32
	keys    []uint64
}

func (t *tally) add(thing int32, weight float32) {
	if t.weights[thing] == 0 {
		t.found = append(t.found, thing)
	}
	t.weights[thing] += weight
}

// addOthers adds a weight to all the things but one.
func (t *tally) addOthers(things []int32, but int, weight float32) {
	for _, thing := range things {
		if int(thing) != but {
			t.add(thing, weight)
		}
	}
}

// raise keeps the greater of two weights.
func (t *tally) raise(thing int32, weight float32) {
	if weight > t.weights[thing] {
		t.add(thing, weight-t.weights[thing])
	}
}

func (t *tally) reset() {
	for _, thing := range t.found {
		t.weights[thing] = 0
	}
	t.found = t.found[:0]
}

// heaviest returns up to k things, the heaviest first and the lower among equals.
func (t *tally) heaviest(k int) []int32 {
	// Weights are counted by their leading bits first, so that few more than k need sorting.
	const shift = 21
	var counts [1 << (32 - shift)]int32
	for _, thing := range t.found {
		counts[math.Float32bits(t.weights[thing])>>shift]++
	}
	least := uint32(len(counts))
	for above := 0; above < k && least > 0; above += int(counts[least]) {
		least--
	}
	t.keys = t.keys[:0]
	for _, thing := range t.found {
		if bits := math.Float32bits(t.weights[thing]); bits>>shift >= least {
			t.keys = append(t.keys, uint64(^bits)<<32|uint64(thing))
		}
	}
	slices.Sort(t.keys)
	things := make([]int32, min(k, len(t.keys)))
	for i := range things {
		things[i] = int32(uint32(t.keys[i]))
	}
	return things
}
