package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A spot is a word: the channel in its low half, then a byte each for x and y.
const (
	xAt, yAt       = 2, 3
	xStep, yStep   = 1 << (8 * xAt), 1 << (8 * yAt)
	cellOfSpotMask = 0xFEFE0000
)

// place is y*stride + x of a spot, with both first shifted right by halvings.
func place(spot operand.Mem, stride operand.Op, halvings uint8) reg.Register {
	x, y := build.GP64(), build.GP64()
	build.MOVBQZX(spot.Offset(xAt), x)
	build.MOVBQZX(spot.Offset(yAt), y)
	if halvings > 0 {
		build.SHRQ(operand.U8(halvings), x)
		build.SHRQ(operand.U8(halvings), y)
	}
	build.IMULQ(stride, y)
	build.ADDQ(x, y)
	return y
}

// addMultiple adds a value times consecutive vectors of weights to the sums.
func (w width) addMultiple(sums []reg.VecVirtual, value, weights operand.Mem) {
	factor := w.register()
	build.VBROADCASTSS(value, factor)
	for i, sum := range sums {
		product := w.register()
		build.VMULPS(weights.Offset(i*w.bytes), factor, product)
		build.VADDPS(product, sum, sum)
	}
}

func (w width) loadAll(places []operand.Mem) (sums []reg.VecVirtual) {
	for _, m := range places {
		sum := w.register()
		build.VMOVUPS(m, sum)
		sums = append(sums, sum)
	}
	return sums
}

func storeAll(sums []reg.VecVirtual, places []operand.Mem) {
	for i, m := range places {
		build.VMOVUPS(sums[i], m)
	}
}

const spreadSignature = "func(sums *float32, stride, filters int, stamps *float32, spots []uint32, values []float32)"

// around finds the three rows of sums that a spot adds to, and in them so many vectors for each of nine taps.
func (w width) around(spot operand.Mem, cellBytes, rowBytes reg.Register, vectors int) (rows []reg.Register, sums []operand.Mem) {
	top, middle, bottom := place(spot, inPlace(build.Param("stride")), 1), build.GP64(), build.GP64()
	build.IMULQ(cellBytes, top)
	build.ADDQ(inPlace(build.Param("sums")), top)
	build.LEAQ(indexed(top, rowBytes, 1), middle)
	build.LEAQ(indexed(top, rowBytes, 2), bottom)
	rows = []reg.Register{top, middle, bottom}
	for _, row := range rows {
		for _, cell := range []operand.Mem{at(row, 0), indexed(row, cellBytes, 1), indexed(row, cellBytes, 2)} {
			for v := range vectors {
				sums = append(sums, cell.Offset(v*w.bytes))
			}
		}
	}
	return rows, sums
}

// spread keeps the sums around a cell, so many vectors for each of nine taps, in registers while it goes through that
// cell's channels.
func spread(name string, w width, vectors int) {
	function(name, spreadSignature)
	cellBytes, rowBytes, stamps := inBytes("filters"), param("stride"), param("stamps")
	spots, n, values, i := load(build.Param("spots").Base()), inPlace(build.Param("spots").Len()), load(build.Param("values").Base()), zero()
	spot := indexed(spots, i, 4)
	build.IMULQ(cellBytes, rowBytes)

	build.Label("cell")
	leaveAt(i, n)
	first := build.GP32()
	build.MOVL(spot, first)
	rows, around := w.around(spot, cellBytes, rowBytes, vectors)
	sums := w.loadAll(around)

	build.Label("channel")
	stamp, difference := build.GP64(), build.GP32()
	build.MOVWQZX(spot, stamp)
	build.IMUL3Q(operand.U32(len(sums)*w.bytes), stamp, stamp)
	build.ADDQ(stamps, stamp)
	w.addMultiple(sums, indexed(values, i, 4), at(stamp, 0))
	build.INCQ(i)
	build.CMPQ(i, n)
	jump(build.JGE, "store")
	build.MOVL(spot, difference)
	build.XORL(first, difference)
	build.TESTL(operand.U32(cellOfSpotMask), difference)
	jump(build.JZ, "channel")

	// The cell to the right shares six of the sums, which stay in registers.
	build.MOVL(spot, difference)
	build.ADDL(operand.U32(2*xStep), first)
	build.XORL(first, difference)
	build.TESTL(operand.U32(cellOfSpotMask), difference)
	jump(build.JNZ, "store")
	for r, row := range rows {
		sums, around := sums[r*3*vectors:][:3*vectors], around[r*3*vectors:]
		storeAll(sums, around[:vectors])
		build.ADDQ(cellBytes, row)
		for v := range sums {
			if v < 2*vectors {
				build.VMOVAPS(sums[v+vectors], sums[v])
			} else {
				build.VMOVUPS(around[v], sums[v])
			}
		}
	}
	jump(build.JMP, "channel")

	build.Label("store")
	storeAll(sums, around)
	jump(build.JMP, "cell")
	finish()
}

// spreadPixels is spread for the first convolution. With one channel the only stamp stays in registers, and with no
// look at a pixel's neighbour there is no branch to mispredict.
func spreadPixels() {
	function("spreadPixelsAVX2", spreadSignature)
	cellBytes, rowBytes, stamps := inBytes("filters"), param("stride"), param("stamps")
	spots, n, values, i := load(build.Param("spots").Base()), load(build.Param("spots").Len()), load(build.Param("values").Base()), zero()
	build.IMULQ(cellBytes, rowBytes)
	var places []operand.Mem
	for tap := range 9 {
		places = append(places, at(stamps, tap*vector))
	}
	stamp := ymm.loadAll(places)

	build.Label("pixel")
	leaveAt(i, n)
	value := build.YMM()
	build.VBROADCASTSS(indexed(values, i, 4), value)
	_, around := ymm.around(indexed(spots, i, 4), cellBytes, rowBytes, 1)
	for tap, sum := range around {
		product := build.YMM()
		build.VMULPS(stamp[tap], value, product)
		build.VADDPS(sum, product, product)
		build.VMOVUPS(product, sum)
	}
	build.INCQ(i)
	jump(build.JMP, "pixel")
	finish()
}

func weigh() {
	function("weighAVX2", "func(units *[32]float32, weights *float32, side, filters int, spots []uint32, values []float32)")
	units, weights, side, filters := param("units"), param("weights"), param("side"), param("filters")
	spots, n, values, i := load(build.Param("spots").Base()), load(build.Param("spots").Len()), load(build.Param("values").Base()), zero()
	places := []operand.Mem{at(units, 0), at(units, vector), at(units, 2*vector), at(units, 3*vector)}
	sums := ymm.loadAll(places)

	build.Label("feature")
	leaveAt(i, n)
	row, channel := place(indexed(spots, i, 4), side, 1), build.GP64()
	build.MOVWQZX(indexed(spots, i, 4), channel)
	build.IMULQ(filters, row)
	build.ADDQ(channel, row)
	build.SHLQ(operand.U8(7), row)
	build.ADDQ(weights, row)
	ymm.addMultiple(sums, indexed(values, i, 4), at(row, 0))
	build.INCQ(i)
	jump(build.JMP, "feature")

	build.Label("done")
	storeAll(sums, places)
	build.VZEROUPPER()
	build.RET()
}

// packings lists, for each mask of eight lanes, the lanes that are set. The last entry is every lane in order.
func packings() operand.Mem {
	table := build.GLOBL("packings", build.RODATA|build.NOPTR)
	for mask := range 1 << lanes {
		var packed uint64
		for lane := lanes - 1; lane >= 0; lane-- {
			if mask>>lane&1 == 1 {
				packed = packed<<8 | uint64(lane)
			}
		}
		build.DATA(mask*lanes, operand.U64(packed))
	}
	return table
}

func everyLane(word uint32) reg.VecVirtual {
	scalar, v := build.GP32(), build.YMM()
	build.MOVL(operand.U32(word), scalar)
	build.VMOVD(scalar, v.AsX())
	build.VPBROADCASTD(v.AsX(), v)
	return v
}

// pool stores whole vectors, so its lists must have room for every filter of every cell.
func pool() {
	data := packings()
	function("poolAVX2", "func(sums *float32, stride, filters int, cells, spots []uint32, values []float32) int")
	cellBytes, rowBytes, table := inBytes("filters"), param("stride"), build.GP64()
	build.IMULQ(cellBytes, rowBytes)
	cell, cells := load(build.Param("cells").Base()), load(build.Param("cells").Len())
	spots, values, n := load(build.Param("spots").Base()), load(build.Param("values").Base()), zero()
	build.LEAQ(data, table)
	nothing, nextBlock, laneNumbers := everyLane(0), everyLane(lanes), build.YMM()
	corners := []reg.VecVirtual{everyLane(xStep), everyLane(yStep), everyLane(xStep + yStep)}
	build.VPMOVZXBD(at(table, (1<<lanes-1)*lanes), laneNumbers)

	build.Label("cell")
	build.DECQ(cells)
	jump(build.JL, "count")
	sums, filters, firstCorner := place(at(cell, 0), inPlace(build.Param("stride")), 0), param("filters"), build.YMM()
	build.IMULQ(cellBytes, sums)
	build.ADDQ(inPlace(build.Param("sums")), sums)
	build.VPBROADCASTD(at(cell, 0), firstCorner)
	build.VPADDD(laneNumbers, firstCorner, firstCorner)
	build.ADDQ(operand.U8(4), cell)

	build.Label("block")
	below := build.GP64()
	build.LEAQ(indexed(sums, rowBytes, 1), below)
	four := []operand.Mem{at(sums, 0), indexed(sums, cellBytes, 1), at(below, 0), indexed(below, cellBytes, 1)}
	all, where, greater := ymm.loadAll(four), build.YMM(), build.YMM()
	storeAll([]reg.VecVirtual{nothing, nothing, nothing, nothing}, four)
	best := all[0]
	build.VPXOR(where, where, where)
	const greaterThan = operand.U8(0x1e)
	for i, sum := range all[1:] {
		build.VCMPPS(greaterThan, best, sum, greater)
		build.VMAXPS(best, sum, best)
		build.VPAND(corners[i], greater, greater)
		build.VPMAXUD(greater, where, where) // a later corner has a greater step
	}
	build.VPADDD(firstCorner, where, where)
	mask, packing := build.GP64(), build.YMM()
	build.VCMPPS(greaterThan, nothing, best, greater)
	build.VMOVMSKPS(greater, mask.As32())
	build.VPMOVZXBD(indexed(table, mask, lanes), packing)
	build.VPERMPS(best, packing, best)
	build.VPERMD(where, packing, where)
	build.VMOVUPS(best, indexed(values, n, 4))
	build.VMOVDQU(where, indexed(spots, n, 4))
	build.POPCNTQ(mask, mask)
	build.ADDQ(mask, n)
	build.VPADDD(nextBlock, firstCorner, firstCorner)
	build.ADDQ(operand.U8(vector), sums)
	build.SUBQ(operand.U8(lanes), filters)
	jump(build.JNZ, "block")
	jump(build.JMP, "cell")

	build.Label("count")
	build.Store(n, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}
