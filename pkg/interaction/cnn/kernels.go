package cnn

import "gonum.org/v1/gonum/blas/blas32"

//go:generate go run ./internal/gen -out avx_amd64.s -stubs avx_amd64.go -pkg cnn

// These are the portable kernels, and the contracts of their twins in assembly. Those of the forward pass round each
// product before adding it, which keeps a compiler from fusing the two, and add in the order of the list.

// spreadGo adds each value's stamp to the sums around it, in one block of filters.
func spreadGo(sums []float32, l layer, block int, stamps []float32, in *sparse) {
	for i, s := range in.spots {
		corner, value, stamp := s.y()/2*l.stride()+s.x()/2, in.values[i], stamps[s.channel()*taps*block:]
		for tap := range taps {
			sum := sums[(corner+tap/3*l.stride()+tap%3)*l.filters:][:block]
			for filter, w := range stamp[tap*block:][:block] {
				sum[filter] += float32(value * w)
			}
		}
	}
}

// poolGo lists the greatest sum of each 2x2 cell and filter, where it is above zero, and clears the cells. Of equal
// sums the first is taken.
func poolGo(sums []float32, l layer, cells []spot, out *sparse) {
	out.spots, out.values = out.spots[:0], out.values[:0]
	for _, c := range cells {
		above := sums[((c.y()+1)*l.stride()+(c.x()+1))*l.filters:]
		below := above[l.stride()*l.filters:]
		four := [4][]float32{above, above[l.filters:], below, below[l.filters:]}
		for filter := range l.filters {
			best, at := float32(0), 0
			for corner, sum := range four {
				if sum[filter] > best {
					best, at = sum[filter], corner
				}
				sum[filter] = 0
			}
			if best > 0 {
				out.spots = append(out.spots, spotAt(c.x()+at%2, c.y()+at/2, filter))
				out.values = append(out.values, best)
			}
		}
	}
}

// weighGo adds each feature times its row of weights to the units.
func weighGo(units *[hidden]float32, weights []float32, last layer, in *sparse) {
	for i, s := range in.spots {
		for unit, w := range (*[hidden]float32)(weights[last.feature(s)*hidden:]) {
			units[unit] += float32(in.values[i] * w)
		}
	}
}

// move adds a multiple of one patch to another. The assembly relies on this layout.
type move struct {
	to, from uint32
	scale    float32
}

// patch is the shape of what a move adds: rows of a width, which lie a stride apart on each side.
type patch struct{ rows, width, toStride, fromStride int }

func addPatchesGo(to, from []float32, p patch, moves []move) {
	blas := blas32.Implementation()
	for _, m := range moves {
		for row := range p.rows {
			blas.Saxpy(p.width, m.scale, from[int(m.from)+row*p.fromStride:], 1, to[int(m.to)+row*p.toStride:], 1)
		}
	}
}
