package market

import (
	"context"

	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/market/ties"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Read scores some tenders and returns their book.
func Read(ctx context.Context, run *score.Run, m *score.Model, budget float64) (*Book, error) {
	book := &Book{Links: run.Links}
	return book, run.Scores(ctx, m, budget, func(_ int, s *tender.Score) error {
		book.Add(s)
		return nil
	})
}

// Prioritize scores some tenders, and then calls each for every one in order, with the priority that a Book would give.
// It keeps far less than a Book does. The score has no version, has of its opening only the key unless it is flagged,
// has its bidders' ties among its notes, and is valid only during the call.
func Prioritize(ctx context.Context, run *score.Run, m *score.Model, budget float64, each func(int, *tender.Score, history.Priority) error) error {
	timelines := map[string]*history.Timeline{}
	results := score.NewResults(run.Tenders.Len())
	err := run.Assessments(ctx, m, budget, func(i int, s *tender.Score) error {
		timeline := timelines[s.Market]
		if timeline == nil {
			timeline = new(history.Timeline)
			timelines[s.Market] = timeline
		}
		timeline.Set(timeline.Len(), s)
		results.Keep(i, &s.Assessment)
		return nil
	})
	if err != nil {
		return err
	}
	queues := newQueues(run, timelines)
	var s tender.Score
	for i := range run.Tenders.Len() {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.Assessment, _ = results.Assessment(i)
		if s.Status == tender.Flagged {
			run.Tenders.Opening(i, &s.Opening)
		} else {
			s.Opening = tender.Opening{Key: run.Tenders.Key(i), Bids: s.Bids[:0]}
		}
		q := queues[s.Market]
		at := q.next
		q.next++
		if q.ties.MayHave(at) {
			s.Notes = ties.Notes(s.Notes, q.tiesOn(run, i, at))
		}
		if err := each(i, &s, q.priorities[at]); err != nil {
			return err
		}
	}
	return nil
}
