package report

import (
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Kind says what a Ref names.
type Kind string

// The first three are the subjects of flags and profiles.
const (
	KindTender      = Kind(tender.OfTender)
	KindFirm        = Kind(tender.OfFirm)
	KindGroup       = Kind(tender.OfGroup)
	KindNotice Kind = "notice"
	// A market, a buyer and an obstacle (a reason why tenders cannot be assessed) have only a name and a count.
	KindMarket   Kind = "market"
	KindBuyer    Kind = "buyer"
	KindObstacle Kind = "obstacle"
)

// Ref names something that has a page or a row.
type Ref struct {
	Kind       Kind
	Market, ID string
	Lot        string // of a tender or a notice
}

// TenderRef names a tender.
func TenderRef(k tender.Key) Ref { return Ref{KindTender, k.Market, k.TenderID, k.LotID} }

// FirmRef names a firm.
func FirmRef(market, id string) Ref { return Ref{Kind: KindFirm, Market: market, ID: id} }

// GroupRef names a group.
func GroupRef(market, id string) Ref { return Ref{Kind: KindGroup, Market: market, ID: id} }

// MarketRef names a market.
func MarketRef(market string) Ref { return Ref{Kind: KindMarket, Market: market} }

// ProfileRef names what a profile is about.
func ProfileRef(p *tender.Profile) Ref {
	switch p.Kind {
	case tender.OfFirm:
		return FirmRef(p.Market, p.BidderID)
	case tender.OfGroup:
		return GroupRef(p.Market, p.GroupID)
	}
	return TenderRef(p.Key)
}

// SubjectOf names the tender or the firm that a verdict is on.
func SubjectOf(v *tender.Verdict) Ref {
	if v.OnFirm() {
		return FirmRef(v.Market, v.BidderID)
	}
	return TenderRef(v.Key)
}

// ObstacleRef names the reason why a tender cannot be assessed, without what is particular to the tender.
func ObstacleRef(s *tender.Score) Ref {
	var kinds []string
	for _, reason := range s.Reasons {
		if kind := score.KindOfReason(reason); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return Ref{Kind: KindObstacle, Market: s.Market, ID: strings.Join(kinds, "; ")}
}

func roundRef(market string, r tender.Round) Ref { return Ref{KindTender, market, r.TenderID, r.LotID} }

// Key is the identity of the tender or the notice that r names.
func (r Ref) Key() tender.Key { return tender.Key{Market: r.Market, TenderID: r.ID, LotID: r.Lot} }

// Text is r as one text, which no other Ref has.
func (r Ref) Text() string { return tender.Join(string(r.Kind), r.Market, r.ID, r.Lot) }

// DateTie orders the tenders of one day, the highest first. It is a hash, so the order of arrival does not matter.
func (r Ref) DateTie() int64 { return int64(score.AuditRank(r.Key()) % math.MaxInt32) }

// AuditPlace orders tenders for an audit. A market's sample of N is its N assessable tenders with the highest places, so
// a larger sample includes a smaller one. A place is never negative.
func AuditPlace(k tender.Key) int64 { return int64(^score.AuditRank(k) >> 1) }
