package report

import (
	"cmp"
	"html/template"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/report/chart"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// firmIDs gives, for one market's ids and spellings, the id that stands for them all. One that it lacks stands for itself.
type firmIDs map[string]string

// idsOf knows the ids of one firm, of which the first stands for all.
func idsOf(ids []string) firmIDs {
	f := firmIDs{}
	for _, id := range ids {
		f[id] = ids[0]
	}
	return f
}

func (f firmIDs) of(id string) string { return cmp.Or(f[id], id) }

// learn looks up the firms of a tender.
func (f firmIDs) learn(from Source, o *tender.Opening) error {
	for _, id := range FirmsOf(o) {
		if f[id] != "" {
			continue
		}
		firm, err := from.Entry(FirmRef(o.Market, id))
		if err != nil {
			return err
		}
		f[id] = firm.ID
	}
	return nil
}

// rename returns a copy of an opening in which each firm bids under one id.
func (f firmIDs) rename(o tender.Opening) *tender.Opening {
	o.Bids = slices.Clone(o.Bids)
	market.RenameBidders(o.Bids, f.of)
	return &o
}

// Bid is a bid, and how it fared. Every table of bids or tenders, and the CSV, takes it from here.
type Bid struct {
	tender.Bid
	// Firms are its bidder or, for a consortium, the members, each by the id that stands for all its spellings.
	Firms []string
	// Counted is true where it is in its firms' figures: it counts, and its tender stands and has amounts that can be compared.
	Counted bool
	// Place is one more than the number of lower bids, and Equals counts the other bids that share it. It is 0 where the
	// bid does not count, or the amounts cannot be compared.
	Place, Equals int
	// Above is how far it is above the lowest. It is NaN where it has no place.
	Above float64
	// Won is true of a winner, and Assumed too where the tender states none.
	Won, Assumed bool
	Marked       bool // as one of the subgroup
}

// bidsOf lists a tender's bids, the lowest first. The ids may be nil.
func bidsOf(o *tender.Opening, subgroup []int, ids firmIDs) []Bid {
	renamed := ids.rename(*o)
	winner, stated := renamed.Winner()
	stands := o.Standing != tender.Cancelled
	renamed.Standing = tender.Active // a cancelled tender's bids have places too
	var lineup tender.Lineup
	lineup.Set(renamed)
	var placed []float64
	bids := make([]Bid, len(o.Bids))
	for i, b := range o.Bids {
		ranks := b.Counts() && len(lineup.Amounts) > 0
		assumed := i == winner && !stated && ranks
		bids[i] = Bid{
			Bid: b, Firms: firmsOf(&renamed.Bids[i]), Counted: ranks && stands, Above: math.NaN(),
			Won: b.Winner && b.Status.Made() || assumed, Assumed: assumed, Marked: slices.Contains(subgroup, i),
		}
		if ranks {
			placed = append(placed, b.Amount)
			bids[i].Above = b.Amount/placed[0] - 1
		}
	}
	for i := range bids {
		if b := &bids[i]; !math.IsNaN(b.Above) {
			lower, _ := slices.BinarySearch(placed, b.Amount)
			notHigher, _ := slices.BinarySearch(placed, math.Nextafter(b.Amount, math.Inf(1)))
			b.Place = lower + 1
			b.Equals = notHigher - lower - 1
		}
	}
	return bids
}

func firmsOf(b *tender.Bid) []string {
	if len(b.Members) > 0 || b.BidderID == "" {
		return b.Members
	}
	return []string{b.BidderID}
}

// bidLine draws the bids that have a place.
func bidLine(o *tender.Opening, subgroup []int) template.HTML {
	var drawn []chart.Bid
	for _, b := range bidsOf(o, subgroup, nil) {
		if b.Place > 0 {
			drawn = append(drawn, chart.Bid{Bidder: b.Bidder(), Amount: b.Amount, Place: b.Place, Marked: b.Marked})
		}
	}
	return chart.Bids(o, drawn)
}

// Tenders is a table of tenders.
type Tenders struct {
	Entries []*Entry
	// Bidder has the ids of the firm whose own bids are shown, if any.
	Bidder []string
}

// Own is the bid that stands for the firm in a tender. Of equals, that is the lowest.
func (t Tenders) Own(e *Entry) Bid {
	merits := func(b Bid) []bool { return []bool{b.Counts(), b.Won, b.Status.Made(), b.Status != tender.BidInvited} }
	own := slices.DeleteFunc(bidsOf(&e.Score.Opening, nil, idsOf(t.Bidder)), func(b Bid) bool {
		return !slices.Contains(t.Bidder, b.BidderID) && !slices.Contains(b.Firms, t.Bidder[0])
	})
	if len(own) == 0 {
		return Bid{}
	}
	return slices.MinFunc(own, func(a, b Bid) int { return slices.CompareFunc(merits(a), merits(b), trueFirst) })
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Uncounted is how many of the tenders are not in the firm's figures.
func (t Tenders) Uncounted() int { return t.count(func(own Bid) bool { return !own.Counted }) }

// Absent is how many of the tenders list the firm without a bid that it made.
func (t Tenders) Absent() int { return t.count(func(own Bid) bool { return !own.Status.Made() }) }

func (t Tenders) count(test func(own Bid) bool) (n int) {
	for _, e := range t.Entries {
		if len(t.Bidder) > 0 && test(t.Own(e)) {
			n++
		}
	}
	return n
}
