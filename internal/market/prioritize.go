package market

import (
	"context"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Read scores some tenders and returns their book.
func Read(ctx context.Context, run *score.Run, m *score.Model, budget float64) (*Book, error) {
	book := new(Book)
	return book, run.Scores(ctx, m, budget, func(_ int, s *tender.Score) error {
		book.Add(s)
		return nil
	})
}

// Prioritize scores some tenders, and then calls each for every one in order, with the priority that a Book would give.
// It keeps far less than a Book does. The score has no version, has of its opening only the key unless it is flagged,
// and is valid only during the call.
func Prioritize(ctx context.Context, run *score.Run, m *score.Model, budget float64, each func(int, *tender.Score, history.Priority) error) error {
	timelines := map[string]*history.Timeline{}
	held := heldScores{places: make([]heldScore, 0, run.Tenders.Len())}
	err := run.Assessments(ctx, m, budget, func(_ int, s *tender.Score) error {
		timeline := timelines[s.Market]
		if timeline == nil {
			timeline = new(history.Timeline)
			timelines[s.Market] = timeline
		}
		timeline.Set(timeline.Len(), s)
		held.add(&s.Assessment)
		return nil
	})
	if err != nil {
		return err
	}
	priorities := make(map[string][]history.Priority, len(timelines))
	for market, timeline := range timelines {
		priorities[market] = timeline.Priorities()
		delete(timelines, market)
	}
	var s tender.Score
	for i := range held.places {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.Assessment = held.assessment(i)
		if s.Status == tender.Flagged {
			run.Tenders.Opening(i, &s.Opening)
		} else {
			s.Opening = tender.Opening{Key: run.Tenders.Key(i), Bids: s.Bids[:0]}
		}
		rest := priorities[s.Market]
		priorities[s.Market] = rest[1:]
		if err := each(i, &s, rest[0]); err != nil {
			return err
		}
	}
	return nil
}

// heldScores keeps assessments until their priorities are known. Most differ from an earlier one only in the score, and
// share the rest with it.
type heldScores struct {
	places      []heldScore
	assessments []*tender.Assessment
	plain       []int // the latest few assessments that are not of flags
}

type heldScore struct {
	score      float64
	assessment int
}

func (h *heldScores) add(a *tender.Assessment) {
	h.places = append(h.places, heldScore{a.Score, h.share(a)})
}

func (h *heldScores) assessment(i int) tender.Assessment {
	a := *h.assessments[h.places[i].assessment]
	a.Score = h.places[i].score
	return a
}

func (h *heldScores) share(a *tender.Assessment) int {
	const mostPlain = 16
	if a.Status != tender.Flagged {
		for _, i := range h.plain {
			if alike(a, h.assessments[i]) {
				return i
			}
		}
		h.plain = append(h.plain[max(0, len(h.plain)-mostPlain):], len(h.assessments))
	}
	h.assessments = append(h.assessments, new(*a))
	return len(h.assessments) - 1
}

// alike reports whether two assessments that are not of flags differ in nothing but their scores.
func alike(a, b *tender.Assessment) bool {
	return a.Status == b.Status &&
		(a.Threshold == b.Threshold || a.Status == tender.NotAssessable) &&
		a.Calibrated == b.Calibrated &&
		a.Model == b.Model &&
		slices.Equal(a.Reasons, b.Reasons) &&
		slices.Equal(a.Notes, b.Notes)
}
