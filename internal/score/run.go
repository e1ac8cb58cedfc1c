package score

import (
	"context"
	"io"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// keepAbove is the number of bids above which predictors are kept between passes. Smaller tenders are
// quicker to compute again than they are to store.
const keepAbove = 10

// Run works on one set of tenders.
type Run struct {
	Tenders Tenders
	// Links say who the bidders are and what they share. They may be nil. No score depends on them, but a market's history does.
	Links *tender.Links
	// Progress, if set, is told how many tenders a step has done.
	Progress func(step string, done, total int)

	kept      map[int]*tender.Features
	baselines map[string]*Baseline
}

func (r *Run) extract(c *chunk) []*tender.Features {
	for i := range c.openings {
		if o := &c.openings[i]; len(o.Bids) > keepAbove && r.kept[c.first+i] != nil {
			*c.records[i] = *r.kept[c.first+i]
			c.records[i].Opening = *o
		} else {
			c.extractor.Screen(o, c.records[i])
		}
	}
	return c.records[:len(c.openings)]
}

// pass is eachChunk for the run's tenders, with its progress told.
func (r *Run) pass(ctx context.Context, step string, work func(*chunk), consume func(*chunk) error) error {
	return eachChunk(ctx, r.Tenders, work, func(c *chunk) error {
		if r.Progress != nil {
			r.Progress(step, c.end, r.Tenders.Len())
		}
		return consume(c)
	})
}

// Features calls each for every tender in order. The record has no version. It and its bids are valid only during the call.
func (r *Run) Features(ctx context.Context, each func(i int, record *tender.Features)) error {
	return r.pass(ctx, "computing screens", func(c *chunk) { r.extract(c) }, func(c *chunk) error {
		for i := range c.openings {
			each(c.first+i, c.records[i])
		}
		return nil
	})
}

// WriteFeatures writes what row appends for every tender, in order. It calls row on all cores.
func (r *Run) WriteFeatures(ctx context.Context, w io.Writer, row func([]byte, *tender.Features) []byte) error {
	return r.pass(ctx, "computing screens", func(c *chunk) {
		c.output = c.output[:0]
		for _, record := range r.extract(c) {
			c.output = row(c.output, record)
		}
	}, func(c *chunk) error {
		_, err := w.Write(c.output)
		return err
	})
}

// Survey computes each market's baseline, for BaselineOf and Scores. It calls each, if set, as Features does.
func (r *Run) Survey(ctx context.Context, each func(i int, record *tender.Features)) error {
	builders := map[string]*BaselineBuilder{}
	kept := map[int]*tender.Features{}
	surveyed := *r
	if each == nil {
		surveyed.Tenders = outlines{r.Tenders}
	}
	err := surveyed.pass(ctx, "computing screens", func(c *chunk) {
		c.entries = slices.Grow(c.entries[:0], len(c.openings))[:len(c.openings)]
		for i, record := range r.extract(c) {
			c.entries[i].set(record)
		}
	}, func(c *chunk) error {
		for i, record := range c.records[:len(c.openings)] {
			builder := builders[record.Market]
			if builder == nil {
				builder = new(BaselineBuilder)
				builders[record.Market] = builder
			}
			builder.add(&c.entries[i])
			if len(record.Bids) > keepAbove {
				bare := *record
				bare.Opening = tender.Opening{}
				kept[c.first+i] = &bare
			}
			if each != nil {
				each(c.first+i, record)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	r.kept = kept
	r.baselines = make(map[string]*Baseline, len(builders))
	for market, builder := range builders {
		r.baselines[market] = builder.Baseline()
	}
	return nil
}

// BaselineOf returns a market's baseline, once Survey, Examples or Scores has run.
func (r *Run) BaselineOf(market string) *Baseline { return r.baselines[market] }

// Examples surveys the tenders, and returns the assessable ones that label calls collusive or competitive.
func (r *Run) Examples(ctx context.Context, label func(i int) tender.Label) (examples []Example, err error) {
	err = r.Survey(ctx, func(i int, record *tender.Features) {
		if l := label(i); record.Assessable() && (l == tender.Collusive || l == tender.Competitive) {
			own := *record
			own.Bids = slices.Clone(own.Bids)
			examples = append(examples, Example{Record: &own, Collusive: l == tender.Collusive})
		}
	})
	return examples, err
}

// Scores calls each for every tender in order. The score and its bids are valid only during the call.
func (r *Run) Scores(ctx context.Context, m *Model, budget float64, each func(i int, score *tender.Score) error) error {
	return r.score(ctx, m, budget, true, each)
}

// Assessments is Scores without the versions, and quicker.
func (r *Run) Assessments(ctx context.Context, m *Model, budget float64, each func(i int, score *tender.Score) error) error {
	return r.score(ctx, m, budget, false, each)
}

// Unassessable calls each for every tender that Scores would find not assessable, with the reason. Nearly always a tender's
// own bids tell that, and nothing is then scored.
func (r *Run) Unassessable(ctx context.Context, m *Model, budget float64, each func(k tender.Key, reason string)) error {
	var doubtful []int
	outlined := Run{Tenders: outlines{r.Tenders}, Progress: r.Progress}
	err := outlined.pass(ctx, "checking", func(c *chunk) {
		for i := range c.openings {
			o, obstacle := &c.openings[i], &c.records[i].Obstacle
			*obstacle = c.extractor.obstacle(o)
			if *obstacle != "" { // it may name a bidder
				r.Tenders.Opening(c.first+i, o)
				*obstacle = c.extractor.obstacle(o)
			}
		}
	}, func(c *chunk) error {
		for i := range c.openings {
			if o, obstacle := &c.openings[i], c.records[i].Obstacle; obstacle != "" {
				each(o.Key, obstacle)
			} else if !o.LowestPriceWins() && len(m.content.Forests) == 0 {
				each(o.Key, declined(o, 0))
			} else if !anyModelAssesses(o) {
				doubtful = append(doubtful, c.first+i)
			}
		}
		return nil
	})
	if err != nil || doubtful == nil {
		return err
	}
	return r.Assessments(ctx, m, budget, func(i int, s *tender.Score) error {
		if _, doubted := slices.BinarySearch(doubtful, i); doubted && s.Status == tender.NotAssessable {
			each(s.Key, s.Reasons[0])
		}
		return nil
	})
}

func (r *Run) score(ctx context.Context, m *Model, budget float64, versioned bool, each func(int, *tender.Score) error) error {
	if r.baselines == nil {
		if err := r.Survey(ctx, nil); err != nil {
			return err
		}
	}
	scorer := Scorer{Model: m, BaselineOf: r.BaselineOf, Budget: budget}
	return r.pass(ctx, "scoring", func(c *chunk) {
		records := r.extract(c)
		if versioned {
			for i, record := range records {
				record.Version = record.Opening.Version(c.positions[i])
			}
		}
		c.scores = scorer.Append(c.scores[:0], records...)
	}, func(c *chunk) error {
		for i := range c.scores {
			if err := each(c.first+i, &c.scores[i]); err != nil {
				return err
			}
		}
		return nil
	})
}
