package cnn

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// These choose the kernels. GODEBUG=cpu.avx2=off and cpu.avx512f=off turn them off. The assembly takes its bounds on
// trust: every spot comes from a pixel that read has checked, or from pool.
var (
	useAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasPOPCNT
	useAVX512 = useAVX2 && cpu.X86.HasAVX512F
)

func blockOf(filters int) int {
	switch {
	case !useAVX2:
		return filters
	case useAVX512 && filters%32 == 0:
		return 32
	case useAVX512 && filters%16 == 0:
		return 16
	}
	return lanes
}

// words views spots as the assembly reads them.
func words(spots []spot) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(spots))), len(spots))
}

func spread(sums []float32, l layer, block int, stamps []float32, in *sparse) {
	switch {
	case !useAVX2:
		spreadGo(sums, l, block, stamps, in)
	case block == 32:
		spread32AVX512(&sums[0], l.stride(), l.filters, &stamps[0], words(in.spots), in.values)
	case block == 16:
		spread16AVX512(&sums[0], l.stride(), l.filters, &stamps[0], words(in.spots), in.values)
	case l.channels == 1:
		spreadPixelsAVX2(&sums[0], l.stride(), l.filters, &stamps[0], words(in.spots), in.values)
	default:
		spread8AVX2(&sums[0], l.stride(), l.filters, &stamps[0], words(in.spots), in.values)
	}
}

func pool(sums []float32, l layer, cells []spot, out *sparse) {
	if !useAVX2 {
		poolGo(sums, l, cells, out)
		return
	}
	most := len(cells) * l.filters
	n := poolAVX2(&sums[(l.stride()+1)*l.filters], l.stride(), l.filters, words(cells), words(out.spots[:most]), out.values[:most])
	out.spots, out.values = out.spots[:n], out.values[:n]
}

func weigh(units *[hidden]float32, weights []float32, last layer, in *sparse) {
	if !useAVX2 {
		weighGo(units, weights, last, in)
		return
	}
	weighAVX2(units, &weights[0], last.side/2, last.filters, words(in.spots), in.values)
}

func addPatches(to, from []float32, p patch, moves []move) {
	if !useAVX2 || len(moves) == 0 {
		addPatchesGo(to, from, p, moves)
		return
	}
	addPatchesAVX2(&to[0], &from[0], p.rows, p.width, p.toStride, p.fromStride, &moves[0].to, len(moves))
}
