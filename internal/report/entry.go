package report

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Entry is the latest that is known of one thing. Its kind decides which of the fields it can have.
type Entry struct {
	Ref
	Count int          // the tenders of a market, a buyer or an obstacle
	At    time.Time    // when its event was written
	Label tender.Label // of the latest verdict on a tender or a firm

	Score   *tender.Score
	Profile *tender.Profile
}

// Name is what the entry is called.
func (e *Entry) Name() string {
	switch {
	case e.Kind == KindMarket:
		return e.Market
	case e.Lot != "":
		return e.ID + ", lot " + e.Lot
	case e.Kind == KindFirm && e.Profile != nil:
		return wording.Firm(cmp.Or(e.Profile.Name, e.ID))
	case e.Kind == KindFirm:
		return wording.Firm(e.ID)
	case e.Kind == KindGroup && e.Profile != nil && e.Profile.Group != nil && len(e.Profile.Group.Firms) > 0:
		g := e.Profile.Group
		return wording.Firm(g.Firms[0].Name) + " and " + wording.Plural(g.Size-1, "other")
	}
	return e.ID
}

// IDs lists the ids and spellings under which a firm bids, its own id first.
func (e *Entry) IDs() []string {
	if !e.Profiled() {
		return []string{e.ID}
	}
	return append([]string{e.ID}, e.Profile.Aliases...)
}

// Profiled reports whether the entry has a profile that still holds. A tender's goes by its score and not by its version,
// since a profile that a revision or a rescoring leaves the same is not published again.
func (e *Entry) Profiled() bool {
	return e.Profile != nil && e.Profile.Status != tender.Withdrawn &&
		(e.Kind != KindTender || e.Score != nil && cmp.Compare(e.Profile.Score, e.Score.Score) == 0)
}

// Flagged reports whether a flag stands on the entry.
func (e *Entry) Flagged() bool { return market.FlagStands(e.Score, e.Profile) }

// Priority orders the flags. A tender's is its score until its profile has come.
func (e *Entry) Priority() float64 {
	if e.Kind == KindTender && !e.Profiled() {
		return e.Score.Score
	}
	return e.Profile.Priority
}

// Rank is a flag's place in an order, the highest first. Tie is a hash, so the order of arrival does not matter.
type Rank struct {
	First, Second float64
	Tie           uint64
}

// Compare is negative where r comes before o.
func (r Rank) Compare(o Rank) int {
	return cmp.Or(cmp.Compare(o.First, r.First), cmp.Compare(o.Second, r.Second), cmp.Compare(o.Tie, r.Tie))
}

// Rank places a flagged entry by its priority, and then by the money in its first currency. What is unknown counts as 0.
func (e *Entry) Rank() Rank {
	stake := 0.0
	if e.Score != nil {
		stake = e.Score.Stake()
	} else if len(e.Profile.Stakes) > 0 {
		stake = e.Profile.Stakes[0].Amount
	}
	return Rank{orZero(e.Priority()), orZero(stake), xxhash.Sum64String(e.Text())}
}

func orZero(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}

// FirmsOf gives the ids of the firms that have a part in a tender's bids, each once.
func FirmsOf(o *tender.Opening) (ids []string) {
	for i := range o.Bids {
		ids = append(ids, o.Bids[i].BidderID)
		ids = append(ids, o.Bids[i].Members...)
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}
