package forest

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/bidscreen/bidscreen/internal/envelope"
)

// The payload of format version 1. Numbers are unsigned varints unless a type is given, in little-endian order.
//
//	width, classes
//	the number of class weights (0 or classes), then each as a float64
//	the number of monotone signs (0 or width), then each plus one
//	the numbers of trees, of nodes and of class counts
//	each tree's nodes, depth first, the left side first:
//	    a split   2*slot, then the threshold as a float32
//	    a leaf    2*n+1, then n times: the classes skipped since the last, and the draws
//
// Children are implied by the order, so no file can describe a cycle. Shares are derived on loading, so no file can
// break its own monotone constraints.
const (
	fileKind    = "forest"
	fileVersion = 1
)

// MarshalBinary returns the forest as a versioned and checksummed file. It never fails.
func (f *Forest) MarshalBinary() ([]byte, error) {
	out := make([]byte, 0, 4*len(f.nodes)+3*len(f.tallies))
	put := func(numbers ...int) {
		for _, n := range numbers {
			out = binary.AppendUvarint(out, uint64(n))
		}
	}
	put(f.width, f.classes, len(f.classWeights))
	for _, w := range f.classWeights {
		out = binary.LittleEndian.AppendUint64(out, math.Float64bits(w))
	}
	put(len(f.monotone))
	for _, sign := range f.monotone {
		put(int(sign) + 1)
	}
	put(len(f.roots), len(f.nodes), len(f.tallies))
	var pending []uint32
	for _, root := range f.roots {
		for pending = append(pending, root); len(pending) > 0; {
			at := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if n := &f.nodes[at]; !n.isLeaf() {
				put(2 * int(n.slot))
				out = binary.LittleEndian.AppendUint32(out, math.Float32bits(valueOf(n.threshold)))
				pending = append(pending, n.child+1, n.child)
				continue
			}
			put(2*len(f.counts(at)) + 1)
			next := uint32(0)
			for _, c := range f.counts(at) {
				put(int(c.Class-next), int(c.Draws))
				next = c.Class + 1
			}
		}
	}
	return envelope.Seal(fileKind, fileVersion, out), nil
}

// Unmarshal reads a file that MarshalBinary wrote, in this release or an earlier one. Its errors are those of
// package envelope. Whatever the bytes, it takes time and memory in proportion to their number, and a forest that it
// returns is safe to score. The caller should check that Width and Classes are what it expects.
func Unmarshal(file []byte) (*Forest, error) {
	payload, _, err := envelope.Open(file, fileKind, fileVersion)
	if err != nil {
		return nil, err
	}
	d := decoder{rest: payload}
	f := d.forest()
	if d.err != nil {
		return nil, fmt.Errorf("%w: at byte %d of the forest, %w", envelope.ErrCorrupt, len(payload)-len(d.rest), d.err)
	}
	return f, nil
}

// decoder reads a payload. After the first fault it consumes nothing and yields zeros.
type decoder struct {
	rest []byte
	err  error

	pending []uint32
	counts  []ClassCount
}

func (d *decoder) fail(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

// number reads a varint from low to high.
func (d *decoder) number(what string, low, high int) int {
	v, size := binary.Uvarint(d.rest)
	switch {
	case d.err != nil:
	case size <= 0:
		d.fail("%s is unreadable", what)
	case v > math.MaxInt32 || int(v) < low || int(v) > high:
		d.fail("%s is %d, outside %d to %d", what, v, low, high)
	default:
		d.rest = d.rest[size:]
		return int(v)
	}
	return 0
}

// take reads up to eight bytes.
func (d *decoder) take(what string, size int) []byte {
	if len(d.rest) < size {
		d.fail("%s is cut short", what)
	}
	if d.err != nil {
		return make([]byte, size)
	}
	taken := d.rest[:size]
	d.rest = d.rest[size:]
	return taken
}

func (d *decoder) forest() *Forest {
	f := &Forest{width: d.number("the width", 1, maxWidth), classes: d.number("the number of classes", 1, maxClasses)}
	for range d.number("the number of class weights", 0, len(d.rest)/8) {
		f.classWeights = append(f.classWeights, math.Float64frombits(binary.LittleEndian.Uint64(d.take("a class weight", 8))))
	}
	for range d.number("the number of monotone signs", 0, len(d.rest)) {
		f.monotone = append(f.monotone, int8(d.number("a monotone sign", 0, 2)-1))
	}
	if err := checkShape(f.width, f.classes, f.classWeights, f.monotone); err != nil {
		d.fail("%w", err)
	}
	// A node takes at least three bytes and a class count two, which bounds what a false header can allocate.
	trees := d.number("the number of trees", 1, maxTrees)
	nodes := d.number("the number of nodes", trees, len(d.rest)/3)
	tallies := d.number("the number of class counts", trees, len(d.rest)/2)
	f.nodes, f.spans, f.tallies = make([]node, 0, nodes), make([]span, 0, nodes), make([]ClassCount, 0, tallies)
	var shares shareSetter
	for range trees {
		d.tree(f, nodes)
		if d.err != nil {
			return nil
		}
		shares.set(f, &f.treeSet)
	}
	if len(f.nodes) != nodes || len(f.tallies) != tallies || len(d.rest) > 0 {
		d.fail("the trees do not have the stated size")
	}
	return f
}

func (d *decoder) tree(f *Forest, nodes int) {
	draws := 0
	for d.pending = append(d.pending, f.plant()); len(d.pending) > 0 && d.err == nil; {
		at := d.pending[len(d.pending)-1]
		d.pending = d.pending[:len(d.pending)-1]
		tag := d.number("a node", 0, math.MaxInt32)
		if tag%2 == 1 {
			draws += d.leaf(f, at, tag/2, maxRows-draws)
			continue
		}
		slot := tag / 2
		threshold := math.Float32frombits(binary.LittleEndian.Uint32(d.take("a threshold", 4)))
		switch {
		case slot >= 2*f.width:
			d.fail("a split is on predictor %d of %d", slot/2, f.width)
		case threshold != threshold:
			d.fail("a threshold is undefined")
		case len(f.nodes)+2 > nodes:
			d.fail("the trees have more nodes than stated")
		default:
			child := f.fork(at, uint32(slot), keyOf(threshold))
			d.pending = append(d.pending, child+1, child)
		}
	}
}

// leaf reads a leaf of some classes and returns its draws, which may be at most room.
func (d *decoder) leaf(f *Forest, at uint32, classes, room int) (draws int) {
	if classes == 0 {
		d.fail("a leaf is empty")
	}
	d.counts = d.counts[:0]
	for next := 0; len(d.counts) < classes && d.err == nil; next++ {
		next += d.number("a step between classes", 0, f.classes-1-next)
		n := d.number("a number of draws", 1, room-draws)
		d.counts = append(d.counts, ClassCount{uint32(next), uint32(n)})
		draws += n
	}
	f.seal(at, d.counts)
	return draws
}
