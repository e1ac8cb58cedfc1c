package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Scorer is all that a score depends on besides its tender.
type Scorer struct {
	Model *Model
	// BaselineOf may be nil, or return nil.
	BaselineOf func(market string) *Baseline
	// Budget is the share of competitive tenders that may be flagged. It must pass CheckBudget.
	Budget float64
	// Activation numbers the last change to any of these on the models topic. It is 0 for files.
	Activation int64
}

// Append appends each record's score. A score shares its record's bids, and does not depend on the other records.
// Its Notes may be shared: append to them, but do not change them.
func (s Scorer) Append(scores []tender.Score, records ...*tender.Features) []tender.Score {
	scores = slices.Grow(scores, len(records))
	for len(records) > 0 {
		market := records[0].Market
		n := 1
		for n < min(len(records), batchSize) && records[n].Market == market {
			n++
		}
		start := len(scores)
		for _, r := range records[:n] {
			scores = scores[:len(scores)+1]
			score := &scores[len(scores)-1]
			score.Opening, score.Version = r.Opening, r.Version
			score.Version.Activation = s.Activation
		}
		j := s.Model.judge(market, lookUp(s.BaselineOf, market), s.Budget)
		j.assess(records[:n], scores[start:])
		records = records[n:]
	}
	return scores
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
	baseline *Baseline // nil where there is no usable one
	budget   float64
	// auditedBudget is the budget where an audit has set the thresholds for it, and otherwise NaN.
	auditedBudget float64

	starterThreshold float64
	starterNotes     note // of its flags

	learned     *learned // nil where the starter does all
	foreign     bool     // it was trained on a market that is known to be another
	threshold   float64  // the forest's
	forestNotes note
}

func (m *Model) judge(market string, baseline *Baseline, budget float64) judge {
	j := judge{Model: m, baseline: baseline, budget: budget, auditedBudget: math.NaN(), starterThreshold: 1 - budget, starterNotes: unverifiedStarter}
	for _, l := range m.content.Forests {
		if l.Market == market {
			j.learned = l
		}
	}
	// A file that names no market may well be the one that the model was trained on.
	if j.learned == nil && len(m.content.Forests) == 1 {
		j.learned = m.content.Forests[0]
		j.forestNotes = assumedMarket
		j.foreign = market != tender.DefaultMarket && j.learned.Market != tender.DefaultMarket
	}
	if j.learned != nil {
		var verified bool
		j.threshold, verified = j.learned.threshold(budget)
		if !verified || j.forestNotes != 0 {
			j.forestNotes |= unverifiedForest
		}
	}
	j.calibrate(market)
	return j
}

const batchSize = 512

// batch holds the tenders that wait for a forest, which is faster on many at once.
type batch struct {
	places  []int
	rows    []float32
	votes   [batchSize]float64
	credits []float64
}

var batches = sync.Pool{New: func() any { return new(batch) }}

func (j *judge) assess(records []*tender.Features, out []tender.Score) {
	b := batches.Get().(*batch)
	defer batches.Put(b)
	b.places, b.rows = b.places[:0], b.rows[:0]
	for i, r := range records {
		out[i].Assessment = tender.Assessment{Status: tender.NotAssessable, Score: math.NaN(), Threshold: math.NaN(), AuditedBudget: math.NaN(), Notes: r.Notes, Model: j.id}
		if !r.Assessable() {
			out[i].Reasons = []string{r.Obstacle}
			continue
		}
		switch why, byForest := j.route(r); {
		case byForest:
			b.places = append(b.places, i)
			e := gather(r, j.baseline)
			b.rows = j.learned.appendRow(b.rows, r, &e)
		case r.LowestPriceWins():
			j.byStarter(r, why, &out[i].Assessment)
		default:
			out[i].Reasons = []string{declined(&r.Opening, why)}
		}
	}
	if len(b.places) == 0 {
		return
	}
	j.learned.forest.ScoreBatch(b.rows, b.votes[:len(b.places)])
	// The flagged ones move to the front, to be explained together.
	width, flagged := len(j.learned.columns), 0
	for k, i := range b.places {
		a := &out[i].Assessment
		a.Notes = j.forestNotes.after(records[i].Notes)
		if j.decide(a, j.learned.score(b.votes[k]), j.threshold) {
			b.places[flagged] = i
			copy(b.rows[flagged*width:], b.rows[k*width:][:width])
			flagged++
		}
	}
	if flagged == 0 {
		return
	}
	b.credits = slices.Grow(b.credits[:0], flagged*width)[:flagged*width]
	j.learned.forest.ContributionsBatch(b.rows[:flagged*width], b.credits)
	for k, i := range b.places[:flagged] {
		e := gather(records[i], j.baseline)
		j.explainForest(records[i], &e, b.credits[k*width:][:width], &out[i].Assessment)
	}
}

// anyModelAssesses reports whether a tender with no obstacle gets a score whatever the model and the market.
func anyModelAssesses(o *tender.Opening) bool { return o.LowestPriceWins() && !o.PartlyListed() }

// route says whether the forest scores a tender, or else why a trained model leaves it to the starter.
func (j *judge) route(r *tender.Features) (why note, byForest bool) {
	switch {
	case len(j.content.Forests) == 0:
		return 0, false
	case j.learned == nil, j.foreign && r.LowestPriceWins():
		return otherMarket, false
	case math.IsNaN(j.threshold):
		return smallBudget, false
	}
	why = j.learned.unlike(r)
	return why, why == 0
}

func (j *judge) byStarter(r *tender.Features, notes note, a *tender.Assessment) {
	e := gather(r, j.baseline)
	score := j.content.Starter.score(&e)
	notes |= j.lacks(r, &e)
	switch {
	case !math.IsNaN(score):
	case e.price.AtFloor:
		score = 0.5
	case r.PartlyListed():
		a.Reasons = []string{"over a quarter of its bids are not listed, and its price has no estimate, ceiling or like tenders to be judged by"}
		return
	default:
		// Two bids are ranked by their closeness, within log-odds of 1 either way.
		score = stats.Logistic(math.Tanh(math.Log(j.baseline.rivalSpread()/spreadOf(&r.Predictors)) / 4))
		notes |= twoBids
	}
	if j.decide(a, score, j.starterThreshold) {
		notes |= j.starterNotes | ordinaryPrice.when(e.price.Deviate <= 0)
		j.explainStarter(r, &e, a)
	}
	a.Notes = notes.after(r.Notes)
}

// lacks says what the starter had to do without.
func (j *judge) lacks(r *tender.Features, e *evidence) note {
	priced := !math.IsNaN(e.price.Deviate)
	return noBaseline.when(!j.baseline.compares() && (!priced || !math.IsNaN(e.closeness))) |
		closeMarket.when(e.riggedMarket) |
		twoBidsPriced.when(priced && e.bids == 2) |
		atFloor.when(e.price.AtFloor) |
		partlyListed.when(r.PartlyListed()) |
		incrediblePrice.when(e.price.Incredible) |
		unsurveyedPrice.when(priced && !e.price.Surveyed)
}

func (j *judge) decide(a *tender.Assessment, score, threshold float64) (flagged bool) {
	a.Status = tender.Clear
	a.Score = score
	a.Threshold = threshold
	a.AuditedBudget = j.auditedBudget
	if score > threshold {
		a.Status = tender.Flagged
	}
	return a.Status == tender.Flagged
}

const starterRules = ", and the starter knows only lowest-price sealed bids; "

// declined is the reason for a tender that neither the starter nor a forest can score.
func declined(o *tender.Opening, why note) string {
	remedy := "a model trained on this market's verdicts can assess it"
	if why != 0 {
		remedy = strings.TrimSuffix(why.texts()[0], toStarter)
	}
	return fmt.Sprintf("the award rule is %q%s%s", o.AwardRule, starterRules, remedy)
}
