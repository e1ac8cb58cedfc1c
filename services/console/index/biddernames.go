package index

import (
	"iter"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// bidderName is the kind of entry that a bidder's id makes with one name that bids give it, which is the Ref's Lot and is empty for
// the id alone. A profile has only one name, and a consortium has no profile. Counting each name's tenders would cost a write for
// each bid, so the entry is never taken away: it stands while it has tenders on its list.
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

// tendersUnder lists the tenders in which a bidder's name is used.
func tendersUnder(name report.Ref) List {
	if name.Lot == "" {
		return TendersOf(report.FirmRef(name.Market, name.ID))
	}
	return TendersOf(name)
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
