package report

import (
	"iter"
	"math"
	"strings"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// results holds the assessments of a run's tenders. Most differ from some other only in their score, and share the
// rest, so that a tender takes 16 bytes.
type results struct {
	tenders score.Tenders
	kept    []result // by the tender's place in the run
	shared  map[commonPart]*tender.Assessment
}

type result struct {
	score float64
	rest  *tender.Assessment // nil where the tender was not kept
}

// commonPart is all but the score of an assessment that has no drivers and no subgroup.
type commonPart struct {
	status                tender.Status
	threshold             uint64 // its bits, since NaN equals nothing
	calibrated            bool
	reasons, notes, model string
}

func newResults(tenders score.Tenders) *results {
	return &results{tenders: tenders, kept: make([]result, tenders.Len()), shared: map[commonPart]*tender.Assessment{}}
}

func (r *results) keep(i int, a *tender.Assessment) {
	if len(a.Drivers) > 0 || len(a.Subgroup) > 0 {
		r.kept[i] = result{a.Score, new(*a)}
		return
	}
	const separator = "\xff" // which is in no UTF-8 text
	part := commonPart{a.Status, math.Float64bits(a.Threshold), a.Calibrated, strings.Join(a.Reasons, separator), strings.Join(a.Notes, separator), a.Model}
	rest := r.shared[part]
	if rest == nil {
		rest = new(*a)
		r.shared[part] = rest
	}
	r.kept[i] = result{a.Score, rest}
}

// all yields the kept tenders' scores in order, each with its opening. A score is valid only until the next.
func (r *results) all() iter.Seq[*tender.Score] {
	return func(yield func(*tender.Score) bool) {
		var s tender.Score
		for i, kept := range r.kept {
			if kept.rest == nil {
				continue
			}
			position := r.tenders.Opening(i, &s.Opening)
			s.Version = s.Opening.Version(position)
			s.Assessment = *kept.rest
			s.Score = kept.score
			if !yield(&s) {
				return
			}
		}
	}
}
