package console

import (
	"slices"

	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/services/console/index"
)

// How many of the latest verdicts and unlikely wins a view shows.
const mostVerdicts, mostUnlikely = 50, 10

// source is the index and the registry as a report.Source.
type source struct {
	*index.Index
	registry *registry.Registry
}

func (s source) Entry(r report.Ref) (*report.Entry, error) {
	e, err := s.Resolve(r)
	return &e.Entry, err
}

func (s source) TendersOf(firm *report.Entry, through tender.Date, most int) ([]*report.Entry, bool, error) {
	after := ""
	if through.Known() {
		after = index.Through(through)
	}
	page, err := s.ListOf(firm, index.TendersOf, after, most)
	if err != nil {
		return nil, false, err
	}
	return page.Subjects(), page.Next != "", nil
}

func (s source) Flags(kind report.Kind, market string, most int) ([]*report.Entry, int, error) {
	page, total, err := s.Queue(kind, index.Filter{Market: market}, "", most)
	return page.Subjects(), total, err
}

func (s source) Findings(on *report.Entry) (f report.Findings, err error) {
	record, err := s.ListOf(on, index.VerdictsOn, "", mostVerdicts)
	if err != nil {
		return f, err
	}
	f.Verdicts = markReplaced(record.Entries)
	f.Earlier = record.Next
	wins, err := s.ListOf(on, index.UnlikelyWins, "", mostUnlikely)
	if err != nil {
		return f, err
	}
	for _, e := range wins.Entries {
		f.UnlikelyWins = append(f.UnlikelyWins, e.Unlikely)
	}
	f.MoreUnlikely = wins.Next != ""
	return f, nil
}

// markReplaced takes the start of a subject's list of verdicts, which for a firm has those under all its spellings.
func markReplaced(entries []*index.Entry) (verdicts []report.Verdict) {
	underOneID := func(e *index.Entry) tender.Verdict {
		v := *e.Verdict
		v.BidderID = entries[0].Verdict.BidderID
		return v
	}
	var findings tender.Findings
	for _, e := range slices.Backward(entries) {
		findings.Add(underOneID(e), e.At)
	}
	for _, e := range entries {
		verdicts = append(verdicts, report.Verdict{Verdict: e.Verdict, Replaced: !findings.Holds(underOneID(e), e.At)})
	}
	return verdicts
}

func (s source) Baseline(market string) *score.Baseline { return s.registry.Baseline(market).Baseline }
