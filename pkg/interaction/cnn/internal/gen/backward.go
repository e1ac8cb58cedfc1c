package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// addPatches reads moves of three words: to, from and the scale. A row is a multiple of three or of four vectors, or,
// in the first convolution, of three numbers, so each has a loop of its own with no remainder.
func addPatches() {
	function("addPatchesAVX2", "func(to, from *float32, rows, width, toStride, fromStride int, moves *uint32, n int)")
	width, toStride, fromStride := inBytes("width"), inBytes("toStride"), inBytes("fromStride")
	move, n := param("moves"), param("n")
	build.CMPQ(width, operand.U8(vector))
	jump(build.JL, "numbers")
	build.TESTQ(operand.U32(4*vector-1), width)
	jump(build.JNZ, "threes")

	for _, loop := range []struct {
		name        string
		count, size int
	}{{"fours", 4, vector}, {"threes", 3, vector}, {"numbers", 3, 4}} {
		build.Label(loop.name)
		to, from, scale, rows := build.GP64(), build.GP64(), build.YMM(), param("rows")
		build.MOVL(at(move, 0), to.As32())
		build.MOVL(at(move, 4), from.As32())
		build.VBROADCASTSS(at(move, 8), scale)
		build.SHLQ(operand.U8(2), to)
		build.SHLQ(operand.U8(2), from)
		build.ADDQ(inPlace(build.Param("to")), to)
		build.ADDQ(inPlace(build.Param("from")), from)

		build.Label(loop.name + "Row")
		i := zero()
		build.Label(loop.name + "Step")
		for k := range loop.count {
			sum, target, source := build.YMM(), indexed(to, i, 1).Offset(k*loop.size), indexed(from, i, 1).Offset(k*loop.size)
			if loop.size == vector {
				build.VMOVUPS(target, sum)
				build.VFMADD231PS(source, scale, sum)
				build.VMOVUPS(sum, target)
			} else {
				build.VMOVSS(target, sum.AsX())
				build.VFMADD231SS(source, scale.AsX(), sum.AsX())
				build.VMOVSS(sum.AsX(), target)
			}
		}
		build.ADDQ(operand.U32(loop.count*loop.size), i)
		build.CMPQ(i, width)
		jump(build.JL, loop.name+"Step")
		build.ADDQ(toStride, to)
		build.ADDQ(fromStride, from)
		build.DECQ(rows)
		jump(build.JNZ, loop.name+"Row")

		build.ADDQ(operand.U8(12), move)
		build.DECQ(n)
		jump(build.JNZ, loop.name)
		jump(build.JMP, "done")
	}
	finish()
}
