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

// Origin says where a verdict came from. It is empty for a person's finding.
type Origin string

const (
	// FileLabel marks what the label column of a bids file said.
	FileLabel Origin = "label"
	// UnknownOrigin marks a verdict that an earlier format stored just as it stored a label uploaded by a named person.
	UnknownOrigin Origin = "unknown"
)

// Verdict is the finding on one tender, or on one firm for a period. Findings says which of several holds.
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
	Origin    Origin    `json:"origin"`
	// Withdrawn takes earlier verdicts back, as TakesBack says.
	Withdrawn bool `json:"withdrawn"`
}

// TakesBack reports whether v withdraws an earlier verdict. A label takes back all the labels of its tender, and any
// other verdict those that it is a copy of.
func (v *Verdict) TakesBack(earlier Verdict) bool {
	if !v.Withdrawn {
		return false
	}
	if v.Origin == FileLabel {
		return earlier.Origin == FileLabel && earlier.Subject() == v.Subject()
	}
	sameTime := earlier.DecidedAt.Equal(v.DecidedAt)
	earlier.DecidedAt, earlier.Withdrawn = v.DecidedAt, true
	return sameTime && earlier == *v
}

// Rank orders the verdicts on a tender before their times do. One of unknown origin may be a label or a finding, so it
// lies between them. Files label no firm, so all verdicts on a firm have one rank.
func (v *Verdict) Rank() int {
	switch {
	case v.OnFirm() || v.Origin == "":
		return 2
	case v.Origin == UnknownOrigin:
		return 1
	}
	return 0
}

// CountsFrom is the time that orders a verdict among others: when it was decided, but no later than it was published,
// or a mistyped year would block every correction.
func (v *Verdict) CountsFrom(published time.Time) time.Time {
	if v.DecidedAt.IsZero() || v.DecidedAt.After(published) && !published.IsZero() {
		return published
	}
	return v.DecidedAt
}

// OnFirm reports whether the verdict is on a firm rather than on a tender.
func (v *Verdict) OnFirm() bool { return v.TenderID == "" }

// Subject names the tender, or the firm and the period. It is the record key.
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
	if v.Origin != "" {
		v.Origin, err = oneOf("origin", v.Origin, FileLabel, UnknownOrigin)
		if err != nil {
			return err
		}
	}
	v.Selection, err = oneOf("selection", cmp.Or(v.Selection, SelectedByReviewer), SelectedByReviewer, SelectedByAudit)
	return err
}
