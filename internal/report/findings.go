package report

import "github.com/bidscreen/bidscreen/pkg/tender"

// Findings are what reviewers and the recommender have said of a tender or a firm.
type Findings struct {
	// Verdicts are the latest first. Earlier is the cursor of any more.
	Verdicts []Verdict
	Earlier  string
	// UnlikelyWins are the latest first. MoreUnlikely is true where earlier ones are left out.
	UnlikelyWins []*tender.UnlikelyWinner
	MoreUnlikely bool
	// Draft is what the form for a new verdict holds.
	Draft Draft
}

// Verdict is a verdict in the record.
type Verdict struct {
	*tender.Verdict
	// Replaced is true where another holds in its place, as tender.Findings decides.
	Replaced bool
}

// Draft is a verdict as it was typed.
type Draft struct{ Label, From, To, Note string }
