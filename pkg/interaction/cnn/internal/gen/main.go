// Command gen writes the vector kernels of package cnn. Each has a portable twin in that package, which states its
// contract. Those of the forward pass must do the same arithmetic in the same order, so they do not fuse.
package main

import (
	"log"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes  = 8
	vector = 4 * lanes // bytes
)

// width is a kind of vector register.
type width struct {
	register func() reg.VecVirtual
	bytes    int
}

var ymm, zmm = width{build.YMM, vector}, width{build.ZMM, 2 * vector}

func main() {
	build.ConstraintExpr("amd64")
	spread("spread8AVX2", ymm, 1)
	spread("spread16AVX512", zmm, 1)
	spread("spread32AVX512", zmm, 2)
	spreadPixels()
	pool()
	weigh()
	addPatches()
	build.Generate()
}

func function(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

func finish() {
	build.Label("done")
	build.VZEROUPPER()
	build.RET()
}

func load(c gotypes.Component) reg.Register { return build.Load(c, build.GP64()) }

func param(name string) reg.Register { return load(build.Param(name)) }

// inBytes loads a parameter that counts float32s.
func inBytes(name string) reg.Register {
	r := param(name)
	build.SHLQ(operand.U8(2), r)
	return r
}

// inPlace is a parameter where it lies on the stack, for a kernel that is short of registers.
func inPlace(c gotypes.Component) operand.Mem {
	resolved, err := c.Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return resolved.Addr
}

func at(base reg.Register, offset int) operand.Mem { return operand.Mem{Base: base, Disp: offset} }

func indexed(base, index reg.Register, scale uint8) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: scale}
}

func zero() reg.GPVirtual {
	r := build.GP64()
	build.XORL(r.As32(), r.As32())
	return r
}

func jump(instruction func(operand.Op), label string) { instruction(operand.LabelRef(label)) }

// leaveAt ends the kernel once i has reached n.
func leaveAt(i, n operand.Op) {
	build.CMPQ(i, n)
	jump(build.JGE, "done")
}
