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

func (r *Run) extract(e *Extractor, c *chunk) []*tender.Features {
	for i := range c.openings {
		if kept := r.kept[c.first+i]; kept != nil {
			*c.records[i] = *kept
			c.records[i].Opening = c.openings[i]
		} else {
			e.Screen(&c.openings[i], c.records[i])
		}
	}
	return c.records[:len(c.openings)]
}

func (r *Run) pass(ctx context.Context, step string, work func(*chunk, []*tender.Features), consume func(*chunk) error) error {
	return eachChunk(ctx, r.Tenders, func(e *Extractor, c *chunk) { work(c, r.extract(e, c)) }, func(c *chunk) error {
		if r.Progress != nil {
			r.Progress(step, c.first+len(c.openings), r.Tenders.Len())
		}
		return consume(c)
	})
}

// Features calls each for every tender in order. The record has no version. It and its bids are valid only during the call.
func (r *Run) Features(ctx context.Context, each func(i int, record *tender.Features)) error {
	return r.pass(ctx, "computing screens", func(*chunk, []*tender.Features) {}, func(c *chunk) error {
		for i := range c.openings {
			each(c.first+i, c.records[i])
		}
		return nil
	})
}

// WriteFeatures writes what row appends for every tender, in order. It calls row on all cores.
func (r *Run) WriteFeatures(ctx context.Context, w io.Writer, row func([]byte, *tender.Features) []byte) error {
	return r.pass(ctx, "computing screens", func(c *chunk, records []*tender.Features) {
		for _, record := range records {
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
	err := surveyed.Features(ctx, func(i int, record *tender.Features) {
		if builders[record.Market] == nil {
			builders[record.Market] = new(BaselineBuilder)
		}
		builders[record.Market].Add(record)
		if len(record.Bids) > keepAbove {
			bare := *record
			bare.Opening = tender.Opening{}
			kept[i] = &bare
		}
		if each != nil {
			each(i, record)
		}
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

func (r *Run) score(ctx context.Context, m *Model, budget float64, versioned bool, each func(int, *tender.Score) error) error {
	if r.baselines == nil {
		if err := r.Survey(ctx, nil); err != nil {
			return err
		}
	}
	scorer := Scorer{Model: m, BaselineOf: r.BaselineOf, Budget: budget}
	return r.pass(ctx, "scoring", func(c *chunk, records []*tender.Features) {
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
