package screens

import "golang.org/x/sys/cpu"

// useAVX2 chooses the kernels. GODEBUG=cpu.avx2=off turns it off. The slicing in these wrappers checks the bounds
// that the assembly takes on trust.
var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

func fillRows(size int, bids *ranked, groups []group, rows []row) {
	groups, rows = groups[:padded(len(groups))], rows[:padded(len(groups))]
	switch {
	case !useAVX2:
		fillRowsGo(size, bids, groups, rows)
	case size == 3:
		rows3AVX2(bids, groups, &rows[0])
	default:
		rows4AVX2(bids, groups, &rows[0])
	}
}

func sortRows(rows []row, network [][2]uint16, sums *[8]float64, counts *[8]int) {
	if useAVX2 {
		sortRowsAVX2(rows, network, sums, counts)
	} else {
		sortRowsGo(rows, network, sums, counts)
	}
}

func fillBatches(size int, bids *ranked, groups []group, batches []batch) {
	groups = groups[:lanes*len(batches)]
	switch {
	case !useAVX2:
		fillBatchesGo(size, bids, groups, batches)
	case size == 3:
		batches3AVX2(bids, groups, &batches[0].lowest[0])
	default:
		batches4AVX2(bids, groups, &batches[0].lowest[0])
	}
}

func fillColumns(size int, batches []batch, lift float64, inner bool, c *columns) {
	first := &c.values[0][c.filled : c.filled+lanes*len(batches)][0]
	switch {
	case !useAVX2:
		fillColumnsGo(size, batches, lift, inner, c)
	case inner:
		inner4AVX2(&batches[0].lowest[0], len(batches), lift, first, stride, &c.tallies[0].sum[0])
	case size == 3:
		columns3AVX2(&batches[0].lowest[0], len(batches), lift, first, stride, &c.tallies[0].sum[0])
	default:
		columns4AVX2(&batches[0].lowest[0], len(batches), lift, first, stride, &c.tallies[0].sum[0])
	}
}

func split(values, to []float64, low, high float64) (below, kept int) {
	if !useAVX2 {
		return splitGo(values, to, low, high)
	}
	return splitAVX2(values[:padded(len(values))], &to[:len(values)+lanes][0], low, high)
}

// splitSparse is split, tuned for keeping under one value in a hundred.
func splitSparse(values, to []float64, low, high float64) (below, kept int) {
	if !useAVX2 {
		return splitGo(values, to, low, high)
	}
	return sparseAVX2(values[:padded(len(values))], &to[:len(values)+lanes][0], low, high)
}

func pick(values []float64, n, step, k0, k1 int) (x0, x1 float64) {
	if !useAVX2 {
		return pickGo(values, n, step, k0, k1)
	}
	return pickAVX2(&values[:(n-1)*step+1][0], n, step, k0, k1)
}
