package tender

import (
	"cmp"
	"time"
)

// Label is what a review found.
type Label string

// A tender that nobody reviewed has no label. It is never taken as competitive.
const (
	Collusive    Label = "collusive"
	Competitive  Label = "competitive"
	Inconclusive Label = "inconclusive"
)

// Selection says how a reviewed tender came to be reviewed.
type Selection string

// Only tenders picked without regard to their scores can verify a false-alarm rate.
const (
	// SelectedByReviewer is the default: a flag, a tip or a choice led to the review.
	SelectedByReviewer Selection = "reviewer"
	// SelectedByAudit marks a tender of the random audit sample.
	SelectedByAudit Selection = "audit"
)

// Verdict is the finding on one tender, or on one firm for a period. The latest on a subject holds.
type Verdict struct {
	Key                 // TenderID is empty in a firm's verdict
	BidderID  string    `json:"bidder_id"`
	From      Date      `json:"from"`
	To        Date      `json:"to"`
	Label     Label     `json:"label"`
	Selection Selection `json:"selection"`
	DecidedAt time.Time `json:"decided_at"` // zero: when it was published
	DecidedBy string    `json:"decided_by"`
	Note      string    `json:"note"`
}

// OnFirm reports whether the verdict is on a firm rather than on a tender.
func (v *Verdict) OnFirm() bool { return v.TenderID == "" }

// Subject is the same for verdicts that replace each other, and is their record key.
func (v *Verdict) Subject() string {
	if v.OnFirm() {
		return Join(v.Market, v.BidderID, v.From.String(), v.To.String())
	}
	return v.String()
}

// Normalize tidies the spelling and checks that the verdict has a subject and a label.
func (v *Verdict) Normalize() (err error) {
	if err := v.tidy(); err != nil {
		return err
	}
	tidy(&v.BidderID)
	if err := bounded("bidder_id", v.BidderID); err != nil {
		return err
	}
	if v.TenderID == "" && v.BidderID == "" {
		return &FieldError{"tender_id or bidder_id", "is empty"}
	}
	if v.To.Known() && v.To < v.From {
		return &FieldError{"to", v.To.String() + " is before from, " + v.From.String()}
	}
	if v.Label, err = oneOf("label", v.Label, Collusive, Competitive, Inconclusive); err != nil {
		return err
	}
	v.Selection, err = oneOf("selection", cmp.Or(v.Selection, SelectedByReviewer), SelectedByReviewer, SelectedByAudit)
	return err
}
