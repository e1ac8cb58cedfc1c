package market

import (
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/ties"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// FlagStands reports whether a flag stands on a subject, given its latest score and profile. Either may be nil. A
// tender's flag follows its score, which comes before its profile. A firm's or a group's follows its profile.
func FlagStands(s *tender.Score, p *tender.Profile) bool {
	if s != nil {
		return s.Status == tender.Flagged
	}
	return p != nil && p.Kind != tender.OfTender && p.Status == tender.Flagged
}

// FlagOn returns the flag on a firm or a group, or nil where its profile is not flagged.
func FlagOn(p *tender.Profile) *tender.Flag {
	if !FlagStands(nil, p) {
		return nil
	}
	flag := &tender.Flag{
		Kind: p.Kind, Key: p.Key, BidderID: p.BidderID, GroupID: p.GroupID, Members: p.Members, Status: tender.Flagged,
		Score: p.Score, Priority: p.Priority, Reasons: p.Reasons, Notes: ties.Notes(p.Notes, p.Ties), Stake: math.NaN(),
		Title: p.Name, Model: p.Model,
	}
	if len(p.Stakes) > 0 {
		flag.Stake = p.Stakes[0].Amount
		flag.Currency = p.Stakes[0].Currency
	}
	if p.Kind == tender.OfFirm {
		flag.Date = p.Firm.To
		flag.Bidders = []string{p.Name}
		return flag
	}
	flag.Date = p.Group.To
	for _, member := range p.Group.Firms {
		flag.Bidders = append(flag.Bidders, member.Name)
	}
	return flag
}

// Withdrawal takes back the flag on a firm or a group that the review does not flag.
func (r *Review) Withdrawal(standing *tender.Flag) *tender.Flag {
	flag := *standing
	flag.Status = tender.Withdrawn
	flag.Score = math.NaN()
	flag.Priority = math.NaN()
	flag.Notes = nil
	flag.Bidders = nil
	flag.Reasons = []string{"withdrawn: " + r.whyWithdrawn(standing)}
	return &flag
}

func (r *Review) whyWithdrawn(standing *tender.Flag) string {
	merged := func(id string) bool { return r.FirmID(id) != id }
	if standing.Kind == tender.OfFirm && merged(standing.BidderID) {
		return fmt.Sprintf("this is now taken to be one firm with %q, and is assessed under that id", r.FirmID(standing.BidderID))
	}
	if i := slices.IndexFunc(standing.Members, merged); i >= 0 {
		return fmt.Sprintf("its member %q is now taken to be one firm with %q, so the group no longer stands as it was",
			standing.Members[i], r.FirmID(standing.Members[i]))
	}
	inputs := "tenders"
	if r.linked {
		inputs = "tenders and links"
	}
	reason := "with the market's " + inputs + " as they now stand, the evidence is no longer beyond chance"
	if standing.Kind == tender.OfGroup {
		reason += ", or the group has other members"
	}
	return reason
}
