package market

import (
	"context"
	"slices"

	"github.com/bidscreen/bidscreen/internal/dictionary"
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
func Prioritize(ctx context.Context, run *score.Run, m *score.Model, budget float64, each func(int, *tender.Score, Priority) error) error {
	q := queue{markets: map[string]*lane{}, places: make([]place, 0, run.Tenders.Len())}
	if err := run.Assessments(ctx, m, budget, q.add); err != nil {
		return err
	}
	for _, l := range q.markets {
		*l = lane{results: l.timeline.Results()}
	}
	var s tender.Score
	for i, p := range q.places {
		if s.Assessment = *q.assessments[p.assessment]; s.Status == tender.Flagged {
			run.Tenders.Opening(i, &s.Opening)
		} else {
			s.Opening = tender.Opening{Key: run.Tenders.Key(i), Bids: s.Bids[:0]}
		}
		s.Score = p.score
		l := q.markets[s.Market]
		if err := each(i, &s, l.results[0]); err != nil {
			return err
		}
		if l.results = l.results[1:]; ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// queue holds assessments until their priorities are known.
type queue struct {
	markets     map[string]*lane
	places      []place
	assessments []*tender.Assessment
	plain       []int // the latest few assessments that are not of flags; most tenders differ from one only in score
	field       tender.Lineup
	ids         []string
	bidders     []uint32
}

type place struct {
	score      float64
	assessment int
}

// lane is one market.
type lane struct {
	firms    dictionary.Dictionary
	timeline Timeline
	results  []Priority
}

func (q *queue) add(_ int, s *tender.Score) error {
	l := q.markets[s.Market]
	if l == nil {
		l = new(lane)
		q.markets[s.Market] = l
	}
	q.field.Set(&s.Opening)
	q.ids, q.bidders = q.ids[:0], q.bidders[:0]
	for i := range q.field.Seats {
		q.ids = append(q.ids, q.field.Seats[i].Firm)
	}
	l.firms.Warm(q.ids)
	for _, id := range q.ids {
		q.bidders = append(q.bidders, l.firms.Code(id))
	}
	l.timeline.Add(s.Date, s.Score, q.bidders)
	q.places = append(q.places, place{s.Score, q.keep(&s.Assessment)})
	return nil
}

func (q *queue) keep(a *tender.Assessment) int {
	const mostPlain = 16
	if a.Status != tender.Flagged {
		for _, i := range q.plain {
			if b := q.assessments[i]; alike(a, b) {
				return i
			}
		}
		q.plain = append(q.plain[max(0, len(q.plain)-mostPlain):], len(q.assessments))
	}
	q.assessments = append(q.assessments, new(*a))
	return len(q.assessments) - 1
}

func alike(a, b *tender.Assessment) bool {
	return a.Status == b.Status && (a.Threshold == b.Threshold || a.Status == tender.NotAssessable) && a.Calibrated == b.Calibrated &&
		a.Model == b.Model && slices.Equal(a.Reasons, b.Reasons) && slices.Equal(a.Notes, b.Notes) && len(a.Drivers)+len(a.Subgroup)+len(b.Drivers)+len(b.Subgroup) == 0
}
