package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func sortRows() {
	begin("sortRowsAVX2", "func(rows [][8]float64, network [][2]uint16, sums *[8]float64, counts *[8]int)")
	row, left := slice("rows")
	var sums, counts [2]vector
	for half := range 2 {
		sums[half], counts[half] = load(constant(0)), load(constant(0))
	}
	loop("total", left, 1, func() {
		for half := range 2 {
			x := load(row.Offset(32 * half))
			defined := ordered(x, x)
			build.VADDPD(and(x, defined), sums[half], sums[half])
			build.VPSUBQ(defined, counts[half], counts[half])
			build.VMOVUPD(least(x, infinity()), row.Offset(32*half))
		}
		advance(row, 64)
	})
	for half := range 2 {
		build.VMOVUPD(sums[half], pointer("sums").Offset(32*half))
		build.VMOVUPD(counts[half], pointer("counts").Offset(32*half))
	}

	rows, _ := slice("rows")
	network, left := slice("network")
	loop("exchange", left, 1, func() {
		i, j := build.GP64(), build.GP64()
		build.MOVWQZX(network, i)
		build.MOVWQZX(network.Offset(2), j)
		build.SHLQ(operand.U8(6), i)
		build.SHLQ(operand.U8(6), j)
		for half := range 2 {
			low, high := rows.Offset(32*half).Idx(i, 1), rows.Offset(32*half).Idx(j, 1)
			x, y := load(low), load(high)
			build.VMOVUPD(least(x, y), low)
			build.VMOVUPD(most(x, y), high)
		}
		advance(network, 4)
	})
	end()
}

// packings holds the VPERMD indices that move chosen lanes to the front. Those for a mask from VMOVMSKPS, which has
// two bits a lane, start at eight times that mask. Entries overlap only in lanes that nobody reads.
func packings() operand.Mem {
	table := build.GLOBL("packings", build.RODATA|build.NOPTR)
	for choice := range 16 {
		var chosen []int
		mask := 0
		for lane := range 4 {
			if choice>>lane&1 == 1 {
				chosen = append(chosen, lane)
				mask |= 3 << (2 * lane)
			}
		}
		for i, lane := range chosen {
			build.DATA(8*(mask+i), operand.U64(2*lane|(2*lane+1)<<32))
		}
	}
	return table
}

func zero() reg.GPVirtual {
	r := build.GP64()
	build.XORQ(r, r)
	return r
}

// split can skip the packing of vectors with nothing to keep, which pays only where that is nearly always so.
func split(name string, table operand.Mem, sparse bool) {
	begin(name, "func(values []float64, to *float64, low, high float64) (below, kept int)")
	values, left := slice("values")
	to, packing := pointer("to"), operand.Mem{Base: build.GP64()}
	build.LEAQ(table, packing.Base)
	low, high := broadcast(address(build.Param("low"))), broadcast(address(build.Param("high")))
	below, halves := load(constant(0)), zero() // halves is twice the number kept
	step := func(vectors int) func() {
		return func() {
			x, inside := make([]reg.VecVirtual, vectors), make([]vector, vectors)
			for i := range x {
				x[i] = load(values.Offset(32 * i))
				under := less(x[i], low)
				build.VPSUBQ(under, below, below)
				inside[i] = andNot(under, atMost(x[i], high))
			}
			if sparse && vectors == 4 {
				some := or(or(inside[0], inside[1]), or(inside[2], inside[3]))
				build.VTESTPD(some, some)
				build.JZ(operand.LabelRef("packed"))
			}
			for i := range x {
				mask := build.GP64()
				build.VMOVMSKPS(inside[i], mask.As32())
				build.VPERMD(x[i], load(packing.Idx(mask, 8)), x[i])
				build.VMOVUPD(x[i], to.Idx(halves, 4))
				build.POPCNTQ(mask, mask)
				build.ADDQ(mask, halves)
			}
			if sparse && vectors == 4 {
				build.Label("packed")
			}
			advance(values, 32*vectors)
		}
	}
	build.SUBQ(operand.U8(12), left)
	build.JLE(operand.LabelRef("rest"))
	loop("sixteen", left, 16, step(4))
	build.Label("rest")
	build.ADDQ(operand.U8(12), left)
	build.JLE(operand.LabelRef("done"))
	loop("four", left, 4, step(1))
	build.Label("done")
	build.VMOVUPD(load(constant(math.NaN())), to.Idx(halves, 4))
	build.VMOVQ(fold(build.VPADDQ, below), address(build.Return("below")))
	build.SHRQ(operand.U8(1), halves)
	build.Store(halves, build.Return("kept"))
	end()
}

// pick counts, for each of 16 values, how many are smaller. The value of rank k is the greatest with at most k.
func pick() {
	begin("pickAVX2", "func(values *float64, n, stride, k0, k1 int) (x0, x1 float64)")
	values := pointer("values")
	n, stride := integer("n"), integer("stride")
	build.SHLQ(operand.U8(3), stride)
	padding := build.GP64()
	build.LEAQ(infinity(), padding)

	var places [16]operand.Mem
	var x, smaller [4]reg.VecVirtual
	copies := build.AllocLocal(16 * 8)
	for i := range places {
		at := build.GP64()
		build.MOVQ(values.Base, at)
		build.CMPQ(n, operand.U8(i))
		build.CMOVQLE(padding, at)
		build.ADDQ(stride, values.Base)
		value := broadcast(operand.Mem{Base: at})
		places[i] = copies.Offset(8 * i)
		build.VMOVSD(value.AsX(), places[i])
		if i%4 == 0 {
			x[i/4], smaller[i/4] = value, load(constant(0))
		} else {
			build.VBLENDPD(operand.U8(1<<(i%4)), value, x[i/4], x[i/4])
		}
	}
	for _, place := range places {
		value := broadcast(place)
		for i := range x {
			build.VPSUBQ(less(value, x[i]), smaller[i], smaller[i])
		}
	}
	for _, which := range []string{"0", "1"} {
		rank, best := broadcast(address(build.Param("k"+which))), load(constant(math.Inf(-1)))
		for i := range x {
			beyond := build.YMM()
			build.VPCMPGTQ(rank, smaller[i], beyond)
			build.VMAXPD(best, or(x[i], beyond), best) // a lane of ones is NaN, which loses
		}
		build.VMOVSD(fold(build.VMAXPD, best), address(build.Return("x"+which)))
	}
	end()
}
