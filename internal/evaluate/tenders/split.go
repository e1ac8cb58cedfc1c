package tenders

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// split gives the tenders to learn from and those to test on, for one repeat.
type split func(seed uint64) (training, test tenders)

// seededHash is a random number that only the seed and the name decide.
func seededHash(seed uint64, name string) uint64 {
	return xxhash.Sum64(append(binary.LittleEndian.AppendUint64(nil, seed), name...))
}

// balanced shuffles each class, and cuts the larger to the size of the smaller. The lots of a tender stay together.
func (ts tenders) balanced(seed uint64) [2]tenders {
	classes := ts.classes()
	size := min(len(classes[0]), len(classes[1]))
	for c, class := range classes {
		type hashed struct {
			number uint64
			labelledTender
		}
		order := each(class, func(k labelledTender) hashed { return hashed{seededHash(seed, k.Record.TenderID), k} })
		slices.SortStableFunc(order, func(a, b hashed) int { return cmp.Compare(a.number, b.number) })
		classes[c] = each(order[:size], func(t hashed) labelledTender { return t.labelledTender })
	}
	return classes
}

func (ts tenders) evened(seed uint64) tenders {
	classes := ts.balanced(seed)
	return slices.Concat(classes[0], classes[1])
}

// apartFrom leaves out the other lots of the test tenders, which would give their answers away.
func (ts tenders) apartFrom(test tenders) tenders {
	tested := make(map[string]bool, len(test))
	for _, k := range test {
		tested[k.Record.TenderID] = true
	}
	return ts.where(func(k labelledTender) bool { return !tested[k.Record.TenderID] })
}

// atRandom is the paper's split: equal classes, and a quarter of each to test on.
func (ts tenders) atRandom(seed uint64) (training, test tenders) {
	for _, class := range ts.balanced(seed) {
		quarter := (len(class) + 2) / 4
		training = append(training, class[quarter:]...)
		test = append(test, class[:quarter]...)
	}
	return training.apartFrom(test), test
}

// cutByDate parts dated tenders at the day that comes nearest to leaving three quarters before it. Tenders of one day
// stay together, so where all share a day none is earlier.
func (ts tenders) cutByDate() (earlier, later tenders, first tender.Date) {
	dates := each(ts, func(k labelledTender) tender.Date { return k.Record.Date })
	slices.Sort(dates)
	nearest := 4 * len(dates)
	for i := 1; i < len(dates); i++ {
		if off := max(4*i-3*len(dates), 3*len(dates)-4*i); dates[i] != dates[i-1] && off < nearest {
			first, nearest = dates[i], off
		}
	}
	return ts.where(func(k labelledTender) bool { return k.Record.Date < first }), ts.where(func(k labelledTender) bool { return k.Record.Date >= first }), first
}
