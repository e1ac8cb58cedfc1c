package report

import "github.com/bidscreen/bidscreen/pkg/tender"

// Cover is what investigators have recorded of a case, for the head of its case file.
type Cover struct {
	Owner  string
	Status tender.CaseStatus
	// Notes are the steps that have one, the oldest first.
	Notes []tender.CaseChange
	// Absent names the case's firms and tenders of which nothing is published now.
	Absent []string
}
