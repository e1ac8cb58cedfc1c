package report

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Tender is the view of a tender.
type Tender struct {
	*Entry
	Findings
	Screens []Screen
	// Revisions are the versions of its score, and Changes those of its opening, the latest first. MoreRevisions is true
	// where some are left out.
	Revisions     []Revision
	Changes       []Change
	MoreRevisions bool
	// Compared is the number of tenders behind the market's medians.
	Compared int
	// PriceMatches show the items behind the first few ties of unit prices.
	PriceMatches []PriceMatch
	// Blind keeps the subgroup, and links to pages that have scores, out of the templates "tender-facts" and "bid-table".
	Blind bool

	ids firmIDs
}

// Screen is one statistic of a tender's bids beside its market's.
type Screen struct {
	Name, Meaning string
	// Sign says which side of the median cover bids tend to fall on.
	Sign          string
	Value, Median float64
	// Share is true where it is shown as a percentage.
	Share bool
	// Signed is true where the screen can be negative, so that a ratio means nothing.
	Signed bool
}

// medianError is how far a baseline's median may lie from the true one, as a share of it.
const medianError = 0.004

// Leans reports whether the tender lies on the side of the median that cover bids tend to, by more than the median's error.
func (s Screen) Leans() bool {
	margin := medianError * math.Abs(s.Median)
	return s.Sign == "lower" && s.Value < s.Median-margin || s.Sign == "higher" && s.Value > s.Median+margin
}

// Here spells the tender's value.
func (s Screen) Here() string {
	if s.Share {
		return wording.FigurePercent(s.Value)
	}
	return wording.Figure(s.Value)
}

// Usual spells the market's median, of which only two digits are known.
func (s Screen) Usual() string {
	if s.Share {
		return wording.RoughPercent(s.Median)
	}
	return wording.Rough(s.Median)
}

var screenWordings = [...]Screen{
	screens.CV:    {Name: "Variation (CV)", Meaning: "Deviation of the bids over their mean", Sign: "lower", Share: true},
	screens.KURTO: {Name: "Bunching (kurtosis)", Meaning: "How far most bids cluster", Sign: "higher", Signed: true},
	screens.SPD:   {Name: "Range (SPD)", Meaning: "Highest bid above the lowest", Sign: "lower", Share: true},
	screens.DIFFP: {Name: "Gap (DIFFP)", Meaning: "Second bid above the lowest", Sign: "higher", Share: true},
	screens.RD:    {Name: "Relative gap (RD)", Meaning: "That gap, in deviations of the losing bids", Sign: "higher"},
	screens.RDNOR: {Name: "Relative gap (RDNOR)", Meaning: "That gap, in average steps between bids", Sign: "higher"},
	screens.RDALT: {Name: "Relative gap (RDALT)", Meaning: "That gap, in steps between losing bids", Sign: "higher"},
	screens.SKEW:  {Name: "Skewness", Meaning: "Negative where a low bid stands apart", Sign: "lower", Signed: true},
	screens.KS:    {Name: "Closeness (KS)", Meaning: "About the mean bid over its deviation", Sign: "higher"},
}

// ViewTender reads the view of an entry that has a score.
func ViewTender(from Source, e *Entry) (*Tender, error) {
	baseline := from.Baseline(e.Market)
	t := &Tender{Entry: e, Compared: baseline.Tenders(), ids: firmIDs{}}
	var record tender.Features
	new(score.Extractor).Screen(&e.Score.Opening, &record)
	if record.Assessable() {
		for i, s := range screenWordings {
			s.Value = record.Predictors[i]
			s.Median = baseline.Median(i)
			t.Screens = append(t.Screens, s)
		}
	}
	if err := t.ids.learn(from, &e.Score.Opening); err != nil {
		return nil, err
	}
	if err := t.readRevisions(from); err != nil {
		return nil, err
	}
	t.PriceMatches = priceMatches(e, t.ids)
	findings, err := from.Findings(e)
	t.Findings = findings
	return t, err
}

// Bids lists the bids, the lowest first.
func (t *Tender) Bids() []Bid {
	if t.Blind {
		return bidsOf(&t.Score.Opening, nil, t.ids)
	}
	return bidsOf(&t.Score.Opening, t.Score.Subgroup, t.ids)
}

// StakeIs says which bid the money at stake is. It is empty where there is none.
func (t *Tender) StakeIs() string {
	switch {
	case math.IsNaN(t.Score.Stake()):
		return ""
	case slices.ContainsFunc(t.Score.Bids, func(b tender.Bid) bool { return b.Winner && b.Counts() && b.Amount == t.Score.Stake() }):
		return "the winner's bid"
	}
	return "the lowest bid"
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
		{2*nearEstimate > len(bids), "Most of these bids are within 5% of the estimate. If it was published, or is easy to work out, firms may each have priced from it."},
		{t.Score.OffersMade() <= 3, "There are few bids, and few bids often lie close together by chance."},
		{t.Score.OffersMade() > len(t.Score.Bids), "Not every bid is listed. The lowest few of many lie closer together than all of them do."},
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
