package screens

import (
	"math"
	"slices"
)

//go:generate go run ./internal/gen -out avx2_amd64.s -stubs avx2_amd64.go -pkg screens

// These are the portable kernels. Each has an AVX2 twin that gives the same bits.

// fillRowsGo writes a row of screens for each subgroup.
func fillRowsGo(size int, bids *ranked, groups []group, rows []row) {
	var s nine
	var t batch
	for i, g := range groups {
		t.prepare(0, size, bids, g)
		s.of(&t, 0, size, t.lowest[0])
		s[SPD], s[DIFFP] = spread(bids[g[0]], bids[g[size-1]]), spread(bids[g[0]], bids[g[1]])
		for lane := range rows[i] {
			rows[i][lane] = s[rowScreens[size][lane]]
		}
	}
}

// sortRowsGo sums and counts each lane's defined values, turns the others into +Inf, and sorts each lane.
func sortRowsGo(rows []row, network [][2]uint16, sums *[8]float64, counts *[8]int) {
	*sums, *counts = [8]float64{}, [8]int{}
	for i := range rows {
		for lane, x := range rows[i] {
			if math.IsNaN(x) {
				rows[i][lane] = math.Inf(1)
				continue
			}
			sums[lane] += x
			counts[lane]++
		}
	}
	for _, pair := range network {
		low, high := &rows[pair[0]], &rows[pair[1]]
		for lane := range low {
			low[lane], high[lane] = min(low[lane], high[lane]), max(low[lane], high[lane])
		}
	}
}

// fillBatchesGo prepares a batch for every four subgroups.
func fillBatchesGo(size int, bids *ranked, groups []group, batches []batch) {
	for i, g := range groups[:lanes*len(batches)] {
		batches[i/lanes].prepare(i%lanes, size, bids, g)
	}
}

// fillColumnsGo writes the screens of the batches, with lift added to each lowest bid, to the columns from the place
// c.filled on, and tallies them. If inner, the subgroups have four bids and only KURTO can be at an extreme.
func fillColumnsGo(size int, batches []batch, lift float64, inner bool, c *columns) {
	var s nine
	for i := range batches {
		for lane := range lanes {
			s.of(&batches[i], lane, size, batches[i].lowest[lane]+lift)
			for _, screen := range columnScreens[size] {
				x, t := s[screen], &c.tallies[screen]
				c.values[screen][c.filled+lanes*i+lane] = x
				if !math.IsNaN(x) {
					t.sum[lane] += x
				}
				if inner && screen != KURTO {
					continue
				}
				if x < t.low[lane] {
					t.low[lane] = x
				}
				if x > t.high[lane] {
					t.high[lane] = x
				}
			}
		}
	}
}

// splitGo counts the values below low, and copies those from low to high, both included, to the start of to, with
// a vector of NaN after them. NaN is neither counted nor copied. The capacity of to must exceed the number of values
// by lanes, and it may start where they do.
func splitGo(values, to []float64, low, high float64) (below, kept int) {
	to = to[:len(values)+lanes]
	for _, x := range values {
		var under, upTo int
		if x < low {
			under = 1
		}
		if x <= high {
			upTo = 1
		}
		to[kept] = x
		below += under
		kept += upTo &^ under
	}
	for i := range lanes {
		to[kept+i] = math.NaN()
	}
	return below, kept
}

// pickGo returns the values of ranks k0 and k1 among n finite values, at most maxPick, that lie step apart.
func pickGo(values []float64, n, step, k0, k1 int) (x0, x1 float64) {
	var sample [maxPick]float64
	for i := range n {
		sample[i] = values[i*step]
	}
	slices.Sort(sample[:n])
	return sample[k0], sample[k1]
}
