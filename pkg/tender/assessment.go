package tender

// Status is the outcome of screening.
type Status string

// A flag is a lead for an investigator, never proof. Only flags are ever withdrawn.
const (
	Flagged       Status = "flagged"
	Clear         Status = "clear"
	NotAssessable Status = "not-assessable"
	Withdrawn     Status = "withdrawn"
)

// Driver is a predictor that moved a score.
type Driver struct {
	Predictor    string  `json:"predictor"`
	Value        float64 `json:"value"`
	MarketMedian float64 `json:"market_median"`
	Contribution float64 `json:"contribution"` // its part in the score; above zero is more suspicious
}

// PricePredictor names the driver that stands for a tender's winning price.
const PricePredictor = "price"

// Assessment is what a model makes of one tender.
type Assessment struct {
	Status Status `json:"status"`
	// Score runs from 0 to 1, higher being more suspicious. It is NaN where the tender is not assessable.
	Score float64 `json:"score"`
	// Threshold is the score above which this tender is flagged.
	Threshold float64 `json:"threshold"`
	// Calibrated is true only where the score may be read as a probability.
	Calibrated bool `json:"calibrated"`
	// Reasons say in plain words why the tender is flagged, or why it is not assessable.
	Reasons []string `json:"reasons"`
	// Notes say what the assessment lacked or assumed.
	Notes []string `json:"notes"`
	// Drivers are the predictors behind a flag, the strongest first.
	Drivers []Driver `json:"drivers"`
	// Subgroup holds the places, among the opening's bids, of those that look coordinated.
	Subgroup []int `json:"subgroup"`
	// Model names the model that made the assessment.
	Model string `json:"model"`
	// AuditedBudget is the false-alarm budget for which an audit set the threshold. It is NaN where none did.
	AuditedBudget float64 `json:"audited_budget"`
}

// FalseAlarmRate is the share of competitive tenders that the threshold is meant to flag.
func (a *Assessment) FalseAlarmRate() float64 {
	if a.AuditedBudget > 0 {
		return a.AuditedBudget
	}
	return 1 - a.Threshold
}

// OnPriceAlone reports whether a flag rests only on the winning price, and so points to no bid more than another.
func (a *Assessment) OnPriceAlone() bool {
	return len(a.Drivers) == 1 && a.Drivers[0].Predictor == PricePredictor
}

// Score is a tender's revision together with its assessment.
type Score struct {
	Opening
	Assessment
	Version Version `json:"version"`
}

// SubgroupBidders names the bidders of the subgroup, as far as they are known.
func (s *Score) SubgroupBidders() []string {
	var names []string
	for _, i := range s.Subgroup {
		if i >= 0 && i < len(s.Bids) && s.Bids[i].Bidder() != "" {
			names = append(names, s.Bids[i].Bidder())
		}
	}
	return names
}
