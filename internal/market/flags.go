package market

import (
	"math"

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
		Score: p.Score, Priority: p.Priority, Reasons: p.Reasons, Notes: p.Notes, Stake: math.NaN(), Title: p.Name, Model: p.Model,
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

// Withdrawal takes back the flag on a firm or a group.
func Withdrawal(standing *tender.Flag) *tender.Flag {
	flag := *standing
	flag.Status = tender.Withdrawn
	flag.Score = math.NaN()
	flag.Priority = math.NaN()
	flag.Notes = nil
	flag.Bidders = nil
	flag.Reasons = []string{"withdrawn: with the market's tenders as they now stand, the evidence is no longer beyond chance"}
	if flag.Kind == tender.OfGroup {
		flag.Reasons[0] += ", or the group has other members"
	}
	return &flag
}
