package index

import (
	"iter"
	"slices"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// bidderName is the kind of entry that a bidder's id makes with one name that bids give it, which is the Ref's Lot and is empty for
// the id alone. A profile has only one name, and a consortium has no profile. Counting each name's tenders would cost a write for
// each bid, so the entry is never taken away: a search asks whether it is still used.
const bidderName report.Kind = "name"

// mostKnownNames bounds the memory that spares a look-up for each bid.
const mostKnownNames = 1 << 18

// bidderNames yields those of a tender's bidders, and of their members.
func bidderNames(o *tender.Opening) iter.Seq[report.Ref] {
	return func(yield func(report.Ref) bool) {
		for i := range o.Bids {
			b := &o.Bids[i]
			name := report.Ref{Kind: bidderName, Market: o.Market, ID: b.BidderID}
			if b.BidderName != b.BidderID {
				name.Lot = b.BidderName
			}
			if b.BidderID != "" && !yield(name) {
				return
			}
			for _, member := range b.Members {
				if !yield(report.Ref{Kind: bidderName, Market: o.Market, ID: member}) {
					return
				}
			}
		}
	}
}

// isUsed reports whether a tender that stands gives a bidder's name. For nearly every name, one of the first few does.
func (x *Index) isUsed(name report.Ref) (bool, error) {
	for after, limit := "", 1; ; limit = min(8*limit, 1000) {
		page, err := x.List(TendersOf(report.FirmRef(name.Market, name.ID)), after, limit)
		for _, e := range page.Entries {
			if slices.Contains(slices.Collect(bidderNames(&e.Score.Opening)), name) {
				return true, nil
			}
		}
		if err != nil || page.Next == "" {
			return false, err
		}
		after = page.Next
	}
}

// noteNames makes an entry for each of a tender's names that has none.
func (b *Batch) noteNames(o *tender.Opening) {
	for name := range bidderNames(o) {
		if b.x.knownNames[name] {
			continue
		}
		if len(b.x.knownNames) == mostKnownNames {
			clear(b.x.knownNames)
		}
		b.x.knownNames[name] = true
		b.change(name).body = []byte(name.Lot)
	}
}
