package tender

// Subject says what a flag or a profile is about.
type Subject string

// A tender is one tender or lot. A firm is one bidder in one market, under all its ids and spellings. A group is a set of firms.
const (
	OfTender Subject = "tender"
	OfFirm   Subject = "firm"
	OfGroup  Subject = "group"
)

// recordKey is the key of all the records about one subject.
func (s Subject) recordKey(k Key, bidderID, groupID string) string {
	switch s {
	case OfFirm:
		return Join(string(s), k.Market, bidderID)
	case OfGroup:
		return Join(string(s), k.Market, groupID)
	}
	return Join(string(s), k.Market, k.TenderID, k.LotID)
}

// Flag is a lead for an investigator, or its withdrawal.
type Flag struct {
	Kind     Subject  `json:"kind"`
	Key               // a firm or a group has only the market
	BidderID string   `json:"bidder_id"`
	GroupID  string   `json:"group_id"`
	Members  []string `json:"members"` // a group's ids
	Status   Status   `json:"status"`  // Flagged or Withdrawn
	Score    float64  `json:"score"`
	Priority float64  `json:"priority"`
	Reasons  []string `json:"reasons"`
	Notes    []string `json:"notes"`
	Bidders  []string `json:"bidders"` // those that look coordinated, by name where known
	Stake    float64  `json:"stake"`
	Currency string   `json:"currency"`
	Date     Date     `json:"date"`
	Buyer    string   `json:"buyer"`
	Title    string   `json:"title"`
	Model    string   `json:"model"`
	Version  Edition  `json:"version"`
}

// ID is the same for a flag and all that replace or withdraw it. It is their record key, and that of the profile.
func (f *Flag) ID() string { return f.Kind.recordKey(f.Key, f.BidderID, f.GroupID) }
