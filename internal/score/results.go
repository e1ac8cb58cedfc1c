package score

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// mostShared bounds the assessments that a new one is compared with. A run has few kinds, but any number of reasons
// why a tender is not assessable.
const mostShared = 32

// Results holds the assessments of a run's tenders. Most differ from an earlier one only in their score, and share the
// rest with it, so that a tender takes 16 bytes.
type Results struct {
	kept   []result             // by the tender's place in the run
	shared []*tender.Assessment // the latest few that are not of flags
}

type result struct {
	score float64
	rest  *tender.Assessment // nil where the tender was not kept
}

// NewResults makes room for so many tenders.
func NewResults(tenders int) *Results { return &Results{kept: make([]result, tenders)} }

// Keep takes the assessment of the tender at a place.
func (r *Results) Keep(i int, a *tender.Assessment) { r.kept[i] = result{a.Score, r.share(a)} }

// Assessment returns what was kept at a place, and whether anything was.
func (r *Results) Assessment(i int) (a tender.Assessment, kept bool) {
	if r.kept[i].rest == nil {
		return a, false
	}
	a = *r.kept[i].rest
	a.Score = r.kept[i].score
	return a, true
}

func (r *Results) share(a *tender.Assessment) *tender.Assessment {
	if a.Status == tender.Flagged {
		return new(*a)
	}
	for _, earlier := range r.shared {
		if alike(a, earlier) {
			return earlier
		}
	}
	own := new(*a)
	r.shared = append(r.shared[max(len(r.shared)+1-mostShared, 0):], own)
	return own
}

// alike reports whether two assessments that are not of flags differ in nothing but their scores.
func alike(a, b *tender.Assessment) bool {
	return a.Status == b.Status &&
		math.Float64bits(a.Threshold) == math.Float64bits(b.Threshold) &&
		math.Float64bits(a.AuditedBudget) == math.Float64bits(b.AuditedBudget) &&
		a.Calibrated == b.Calibrated &&
		a.Model == b.Model &&
		slices.Equal(a.Reasons, b.Reasons) &&
		slices.Equal(a.Notes, b.Notes)
}
