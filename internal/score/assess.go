package score

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"sync"

	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Assess writes the assessment of each record to out, which must be at least as long. A tender is flagged where its
// score is above the threshold that the budget gives, which must pass CheckBudget. baselineOf may be nil, or return nil.
//
// An assessment does not depend on the other records. Its Notes may be shared: append to them, but do not change them.
func (m *Model) Assess(records []*tender.Features, baselineOf func(market string) *Baseline, budget float64, out []tender.Assessment) {
	for start := 0; start < len(records); {
		name, end := records[start].Market, start+1
		for end < min(len(records), start+batchSize) && records[end].Market == name {
			end++
		}
		j := m.judge(name, lookUp(baselineOf, name), budget)
		j.assess(records[start:end], out[start:end])
		start = end
	}
}

func lookUp(baselineOf func(string) *Baseline, market string) *Baseline {
	if baselineOf == nil {
		return nil
	}
	return baselineOf(market).usable()
}

func awardRule(r *tender.Features) string { return cmp.Or(r.AwardRule, tender.LowestPrice) }

// judge is a model set up for one market.
type judge struct {
	*Model
	baseline  *Baseline // nil where there is no usable one
	tightness float64
	budget    float64

	learned     *learned // nil where the starter does all
	foreign     bool     // it was trained on a market that is known to be another
	threshold   float64  // the forest's
	forestNotes note
}

func (m *Model) judge(market string, baseline *Baseline, budget float64) judge {
	j := judge{Model: m, baseline: baseline, tightness: tightnessOf(baseline), budget: budget}
	for _, l := range m.content.Forests {
		if l.Market == market {
			j.learned = l
		}
	}
	// A file that names no market may well be the one that the model was trained on.
	if j.learned == nil && len(m.content.Forests) == 1 {
		j.learned, j.forestNotes = m.content.Forests[0], assumedMarket
		j.foreign = market != tender.DefaultMarket && j.learned.Market != tender.DefaultMarket
	}
	if j.learned != nil {
		var verified bool
		if j.threshold, verified = j.learned.threshold(budget); !verified || j.forestNotes != 0 {
			j.forestNotes |= unverifiedForest
		}
	}
	return j
}

const batchSize = 512

// batch holds the tenders that wait for a forest, which is faster on many at once.
type batch struct {
	places []int
	rows   []float32
	votes  [batchSize]float64
}

var batches = sync.Pool{New: func() any { return new(batch) }}

func (j *judge) assess(records []*tender.Features, out []tender.Assessment) {
	b := batches.Get().(*batch)
	defer batches.Put(b)
	b.places, b.rows = b.places[:0], b.rows[:0]
	for i, r := range records {
		out[i] = tender.Assessment{Status: tender.NotAssessable, Score: math.NaN(), Threshold: math.NaN(), Notes: r.Notes, Model: j.id}
		if !r.Assessable() {
			out[i].Reasons = []string{r.Obstacle}
			continue
		}
		switch why, byForest := j.route(r); {
		case byForest:
			b.places, b.rows = append(b.places, i), j.learned.appendRow(b.rows, r)
		case awardRule(r) == tender.LowestPrice:
			j.byStarter(r, why, &out[i])
		default:
			out[i].Reasons = []string{declined(r, why)}
		}
	}
	if len(b.places) == 0 {
		return
	}
	j.learned.forest.ScoreBatch(b.rows, b.votes[:len(b.places)])
	for k, i := range b.places {
		r, a := records[i], &out[i]
		a.Notes = j.forestNotes.after(r.Notes)
		if decide(a, j.learned.score(b.votes[k]), j.threshold) {
			j.explainForest(r, a)
		}
	}
}

// route says whether the forest scores a tender, or else why a trained model leaves it to the starter.
func (j *judge) route(r *tender.Features) (why note, byForest bool) {
	switch {
	case len(j.content.Forests) == 0:
		return 0, false
	case j.learned == nil, j.foreign && awardRule(r) == tender.LowestPrice:
		return otherMarket, false
	case math.IsNaN(j.threshold):
		return smallBudget, false
	}
	why = j.learned.unlike(r)
	return why, why == 0
}

func (j *judge) byStarter(r *tender.Features, notes note, a *tender.Assessment) {
	if !j.baseline.compares() {
		notes |= noBaseline
	} else if j.baseline.figures.WideSpread < closestWideSpread {
		notes |= closeMarket
	}
	if r.Predictors[screens.NbrBids] == 2 {
		notes |= twoBids
	}
	if decide(a, j.content.Starter.score(&r.Predictors, j.tightness), 1-j.budget) {
		notes |= unverifiedStarter
		j.explainStarter(r, a)
	}
	a.Notes = notes.after(r.Notes)
}

func decide(a *tender.Assessment, score, threshold float64) (flagged bool) {
	a.Status, a.Score, a.Threshold = tender.Clear, score, threshold
	if score > threshold {
		a.Status = tender.Flagged
	}
	return a.Status == tender.Flagged
}

// declined is the reason for a tender that neither the starter nor a forest can score.
func declined(r *tender.Features, why note) string {
	remedy := "a model trained on this market's verdicts can assess it"
	if why != 0 {
		remedy = strings.TrimSuffix(noteLists[why][0], toStarter)
	}
	return fmt.Sprintf("the award rule is %q, and the starter knows only lowest-price sealed bids; %s", r.AwardRule, remedy)
}
