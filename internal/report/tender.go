package report

import (
	"math"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Tender is the view of a tender.
type Tender struct {
	*Entry
	Findings
	Screens   []Screen
	Revisions []Revision
	// Compared is the number of tenders behind the market's medians.
	Compared int
	// PriceMatches show the items behind the first few ties of unit prices.
	PriceMatches []PriceMatch
}

// Revision sums up one version of a tender's score.
type Revision struct {
	Version tender.Version
	At      time.Time
	Status  tender.Status
	Score   float64
	Model   string
	Bids    int
	Stake   string
	// Data is the score itself. It may be nil where a later version is of the same opening.
	Data *tender.Score
}

// RevisionOf sums up a score that was written at some time.
func RevisionOf(s *tender.Score, at time.Time) Revision {
	return Revision{s.Version, at, s.Status, s.Score, s.Model, s.Listed(), wording.Money(s.Stake(), s.Currency), s}
}

// Screen is one statistic of a tender's bids beside its market's.
type Screen struct {
	Name, Meaning string
	// Sign says which side of the median cover bids tend to fall on.
	Sign          string
	Value, Median float64
	Spell         func(float64) string
	// Signed is true where the screen can be negative, so that a ratio means nothing.
	Signed bool
}

// Leans reports whether the tender lies on the side of the median that cover bids tend to.
func (s Screen) Leans() bool {
	return s.Sign == "lower" && s.Value < s.Median || s.Sign == "higher" && s.Value > s.Median
}

var screenWordings = [...]Screen{
	screens.CV:    {Name: "Variation (CV)", Meaning: "Deviation of the bids over their mean", Sign: "lower", Spell: wording.FigurePercent},
	screens.KURTO: {Name: "Bunching (kurtosis)", Meaning: "How far most bids cluster", Sign: "higher", Spell: wording.Figure, Signed: true},
	screens.SPD:   {Name: "Range (SPD)", Meaning: "Highest bid above the lowest", Sign: "lower", Spell: wording.FigurePercent},
	screens.DIFFP: {Name: "Gap (DIFFP)", Meaning: "Second bid above the lowest", Sign: "higher", Spell: wording.FigurePercent},
	screens.RD:    {Name: "Relative gap (RD)", Meaning: "That gap, in deviations of the losing bids", Sign: "higher", Spell: wording.Figure},
	screens.RDNOR: {Name: "Relative gap (RDNOR)", Meaning: "That gap, in average steps between bids", Sign: "higher", Spell: wording.Figure},
	screens.RDALT: {Name: "Relative gap (RDALT)", Meaning: "That gap, in steps between losing bids", Sign: "higher", Spell: wording.Figure},
	screens.SKEW:  {Name: "Skewness", Meaning: "Negative where a low bid stands apart", Sign: "lower", Spell: wording.Figure, Signed: true},
	screens.KS:    {Name: "Closeness (KS)", Meaning: "About the mean bid over its deviation", Sign: "higher", Spell: wording.Figure},
}

// ViewTender reads the view of an entry that has a score.
func ViewTender(from Source, e *Entry) (*Tender, error) {
	baseline := from.Baseline(e.Market)
	t := &Tender{Entry: e, Compared: baseline.Tenders()}
	var record tender.Features
	new(score.Extractor).Screen(&e.Score.Opening, &record)
	if record.Assessable() {
		for i, s := range screenWordings {
			s.Value = record.Predictors[i]
			s.Median = baseline.Median(i)
			t.Screens = append(t.Screens, s)
		}
	}
	earlier, err := from.Superseded(e.Ref)
	if err != nil {
		return nil, err
	}
	// A tender that was only sent again has no new revision.
	t.Revisions = slices.CompactFunc(slices.Insert(earlier, 0, RevisionOf(e.Score, e.At)), func(a, b Revision) bool {
		return a.Version.Content == b.Version.Content && a.Version.Activation == b.Version.Activation
	})
	if t.PriceMatches, err = priceMatches(from, e); err != nil {
		return nil, err
	}
	t.Findings, err = from.Findings(e)
	return t, err
}

// Bid is a row of a tender's table.
type Bid struct {
	tender.Bid
	Place int
	// Above is how far it is above the lowest. It is NaN where it does not count.
	Above  float64
	Marked bool
}

// Bids lists the bids, the lowest first.
func (t *Tender) Bids() (bids []Bid) {
	lowest := math.NaN()
	for i, b := range t.Score.Bids {
		above := math.NaN()
		if b.Counts() && tender.Positive(b.Amount) && b.Currency == "" {
			if math.IsNaN(lowest) {
				lowest = b.Amount
			}
			above = b.Amount/lowest - 1
		}
		bids = append(bids, Bid{b, i + 1, above, slices.Contains(t.Score.Subgroup, i)})
	}
	return bids
}

// Innocent lists what could have made these bids without any agreement.
func (t *Tender) Innocent() (explanations []string) {
	const (
		near  = 0.05 // to the estimate, as the text below says
		apart = 0.03 // a gap after the lowest bid that a reader would notice
	)
	var tied, nearEstimate int
	var joint bool
	dear := slices.ContainsFunc(t.Score.Drivers, func(d tender.Driver) bool { return d.Predictor == tender.PricePredictor })
	bids := slices.DeleteFunc(t.Bids(), func(b Bid) bool { return math.IsNaN(b.Above) })
	for i, b := range bids {
		joint = joint || len(b.Members) > 0
		if i > 0 && b.Amount == bids[i-1].Amount {
			tied++
		}
		if math.Abs(b.Amount/t.Score.Estimate-1) < near {
			nearEstimate++
		}
	}
	for _, e := range []struct {
		applies bool
		text    string
	}{
		{dear, "The price is high. The estimate may be out of date or leave work out, the job may be urgent or risky, or the firms' order books may be full."},
		{tied > 0, "Some bids are identical. A published price list, or a legal floor or ceiling, can lead independent firms to one figure."},
		{2*nearEstimate > len(bids), "Most bids are within 5% of the estimate. If it was published, or is easy to work out, firms may each have priced from it."},
		{len(bids) <= 3, "There are few bids, and few bids often lie close together by chance."},
		{len(t.PriceMatches) > 0, "Some unit prices match. Rivals that take quotes from one subcontractor or supplier may each pass them on, as they are or with a mark-up."},
		{t.Profiled() && hasLinks(t.Profile), "Some bidders have ties. Related firms may lawfully bid in one tender where the buyer's rules allow it, and unrelated ones may share a building or an agent."},
		{joint, "A consortium bid. Firms that lawfully work together know each other's costs."},
		{len(bids) > 2 && bids[1].Above > apart, "The lowest bid stands apart. That firm may be nearer the site, have idle capacity, or have made a mistake."},
		{true, "The bidders may share a supplier, a subcontractor or estimating software, which brings costs close together."},
		{true, "The work may be so standard, or so much of its price fixed by the buyer, that little is left to compete on."},
	} {
		if e.applies {
			explanations = append(explanations, e.text)
		}
	}
	return explanations
}
