package history

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// EachFirm calls a function for every firm, in parallel. worker makes that function, once for each core.
func (m *Market) EachFirm(ctx context.Context, worker func() func(firm uint32)) error {
	const stride = 64
	firms := m.byNeighbourhood()
	var workers errgroup.Group
	var taken atomic.Int64
	for range min(cmp.Or(m.Cores, runtime.GOMAXPROCS(0)), len(firms)/stride+1) {
		each := worker()
		workers.Go(func() error {
			for ctx.Err() == nil {
				start := int(taken.Add(stride)) - stride
				if start >= len(firms) {
					break
				}
				for _, firm := range firms[start:min(start+stride, len(firms))] {
					each(firm)
				}
			}
			return ctx.Err()
		})
	}
	return workers.Wait()
}

// byNeighbourhood lists the firms so that those that share tenders follow each other, and find them in the cache.
func (m *Market) byNeighbourhood() []uint32 {
	if m.walk != nil {
		return m.walk
	}
	listed, opened := make([]bool, m.Numbers()), make([]bool, m.Len())
	list := func(firm uint32) {
		if !listed[firm] {
			listed[firm] = true
			m.walk = append(m.walk, firm)
		}
	}
	next := 0
	for _, first := range m.Firms {
		for list(first); next < len(m.walk); next++ {
			const enough = 3 // tenders, to find a firm's neighbours
			bids := m.Bids(m.walk[next])
			for _, b := range bids[:min(len(bids), enough)] {
				if !opened[b.At] {
					opened[b.At] = true
					for _, s := range m.Seats(m.Tender(int(b.At))) {
						list(s.Firm)
					}
				}
			}
		}
	}
	return m.walk
}
