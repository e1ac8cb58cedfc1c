package tender

// RecommendationStatus says whether a notice could be answered.
type RecommendationStatus string

// With any status but Recommended the list is empty, and the message says why.
const (
	Recommended RecommendationStatus = "recommended"
	NoHistory   RecommendationStatus = "no-history"
	NoCompanies RecommendationStatus = "no-companies"
	// NoticeWithdrawn takes back the answers to a notice whose publication or market was withdrawn.
	NoticeWithdrawn RecommendationStatus = "withdrawn"
)

// Recommendation answers a notice. It goes to buyers and suppliers, so nothing in it comes from a suspicion.
type Recommendation struct {
	Notice
	Status    RecommendationStatus `json:"status"`
	Message   string               `json:"message"`
	Companies []Candidate          `json:"companies"` // the best first
	Notes     []string             `json:"notes"`     // what the notice or the history lacked
	Model     string               `json:"model"`
	Version   Version              `json:"version"`
}

// Candidate is a company worth inviting.
type Candidate struct {
	Rank      int      `json:"rank"` // from 1
	CompanyID string   `json:"company_id"`
	Name      string   `json:"name"`
	Score     float64  `json:"score"` // from 0 to 1; it orders a list and is no promise of a win
	Reasons   []string `json:"reasons"`
	New       bool     `json:"new"` // it has won nothing in the market's history
}

// RecommendationRequest asks for a notice to be answered again. Its version is that of the notice when it came, with the
// activation that the answer needs.
type RecommendationRequest struct {
	Notice
	Version Version `json:"version"`
}

// UnlikelyWinner notes, for investigators, that nothing in a market's history pointed to an award's winner.
// It is evidence and not a flag.
type UnlikelyWinner struct {
	Award
	Rank     float64     `json:"rank"` // NaN where the winner was not among the candidates
	Reasons  []string    `json:"reasons"`
	Expected []Candidate `json:"expected"`
	Model    string      `json:"model"`
	Version  Version     `json:"version"`
}
