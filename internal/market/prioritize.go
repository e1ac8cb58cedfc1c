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

// Ranking is the assessments of a run's tenders, with the priorities that a Book would give. It keeps far less than a Book
// does, and is safe for concurrent use.
type Ranking struct {
	run     *score.Run
	results *score.Results
	queues  map[string]*queue
	places  []uint32 // of each tender in its market's queue
}

// Rank scores some tenders.
func Rank(ctx context.Context, run *score.Run, m *score.Model, budget float64) (*Ranking, error) {
	r := &Ranking{run: run, results: score.NewResults(run.Tenders.Len()), places: make([]uint32, run.Tenders.Len())}
	timelines := map[string]*history.Timeline{}
	err := run.Assessments(ctx, m, budget, func(i int, s *tender.Score) error {
		timeline := timelines[s.Market]
		if timeline == nil {
			timeline = new(history.Timeline)
			timelines[s.Market] = timeline
		}
		r.places[i] = uint32(timeline.Len())
		timeline.Set(timeline.Len(), s)
		r.results.Keep(i, &s.Assessment)
		return nil
	})
	if err != nil {
		return nil, err
	}
	r.queues = newQueues(run, timelines)
	return r, nil
}

// Assess gives s the assessment of the run's tender i, with its bidders' ties among its notes, and returns its priority. The
// score must have the tender's key.
func (r *Ranking) Assess(i int, s *tender.Score) history.Priority {
	s.Assessment, _ = r.results.Assessment(i)
	q, at := r.queues[s.Market], int(r.places[i])
	if q.ties.MayHave(at) {
		s.Notes = ties.Notes(s.Notes, q.tiesOn(r.run, i, at))
	}
	return q.priorities[at]
}

// Prioritize ranks some tenders, and then calls each for every one in order. The score has no version, has of its opening
// only the key unless it is flagged, and is valid only during the call.
func Prioritize(ctx context.Context, run *score.Run, m *score.Model, budget float64, each func(int, *tender.Score, history.Priority) error) error {
	ranking, err := Rank(ctx, run, m, budget)
	if err != nil {
		return err
	}
	var s tender.Score
	for i := range run.Tenders.Len() {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.Opening = tender.Opening{Key: run.Tenders.Key(i), Bids: s.Bids[:0]}
		priority := ranking.Assess(i, &s)
		if s.Status == tender.Flagged {
			run.Tenders.Opening(i, &s.Opening)
		}
		if err := each(i, &s, priority); err != nil {
			return err
		}
	}
	return nil
}
