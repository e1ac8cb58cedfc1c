package report

import (
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Source is what the views are read from.
type Source interface {
	Inquirer
	// Entry returns what is known of something. One that is unknown has nothing but its Ref. A firm may be asked for
	// by any of its ids and spellings, and its entry has the Ref that stands for them all.
	Entry(Ref) (*Entry, error)
	// TendersOf returns some of a firm's tenders, the latest first and then by DateTie, and reports whether it has more.
	// If through is known, they are those up to that day.
	TendersOf(firm *Entry, through tender.Date, most int) (tenders []*Entry, more bool, err error)
	// TendersOfSeveral returns, in that order, some of the tenders in which two of some firms or more have a part.
	TendersOfSeveral(firms []*Entry, most int) (tenders []*Entry, more bool, err error)
	// Census counts a market's firms, and lists so many of those that cannot be assessed.
	Census(market string, most int) (Census, error)
	// Flags returns some of a market's flags of one kind, by Rank, and counts all of them.
	Flags(kind Kind, market string, most int) (flags []*Entry, total int, err error)
	// Total counts a market's tenders.
	Total(market string) (Tally, error)
	// Months returns some of a market's dated months that have tenders, the latest first.
	Months(market string, most int) ([]*Month, error)
	// Obstacles returns some of the reasons why a market's tenders cannot be assessed, by count and then by name.
	Obstacles(market string, most int) ([]*Entry, error)
	// Superseded returns the earlier versions of a tender's score, the latest first. Of too many, it keeps those with Data.
	Superseded(Ref) ([]Revision, error)
	// Findings returns those on a tender or a firm.
	Findings(*Entry) (Findings, error)
	// Baseline returns a market's baseline, or nil.
	Baseline(market string) *score.Baseline
}
