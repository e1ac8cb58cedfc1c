package ocds

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// bidCounts gives the stated number of bids of each lot and, under "", of the whole tender. Of several, the last holds.
func (p *Process) bidCounts() map[string]string {
	if len(p.statistics.items) == 0 {
		return nil
	}
	counts := map[string]string{}
	for _, s := range p.statistics.items {
		if s.measure == "bids" {
			counts[strings.Join(s.lots.ids(), lotJoin)] = s.value
		}
	}
	return counts
}

// addBounds gives a normalized opening its floor, its ceiling and its number of offers. The standard has no field for
// the least or the most that a buyer accepts: minValue is only the "minimum estimated value", and a wrong
// floor would excuse close bids, so a limit holds only where the tender bears it out.
func (p *Process) addBounds(o *tender.Opening, lots []string, counts map[string]string) {
	l, price := p.lot(lots), acceptedPrice(o)
	if floor := l.limit(l.least, o); tender.Positive(floor) && !(floor >= o.Estimate || floor > price) {
		o.Floor = floor
	}
	if ceiling := l.limit(l.most, o); tender.Positive(ceiling) && !(ceiling < price) {
		o.Ceiling = ceiling
	}
	count := counts[o.LotID]
	if p.isWhole(lots) {
		count = cmp.Or(count, counts[""])
	}
	offers := number(cmp.Or(count, l.offers))
	// numberOfTenderers may count each member of a consortium, so that no bid is missing.
	ofMembers := count == "" && offers > float64(len(o.Bids)) && offers <= float64(firmsListed(o))
	if tender.Positive(offers) && offers == math.Trunc(offers) && !ofMembers {
		o.Offers = offers
	}
}

// limit is the amount of one of the lot's bounds, or NaN where that is in another currency than the bids, or differs in VAT.
func (l *lot) limit(m money, o *tender.Opening) float64 {
	amount, own, flaw := m.read()
	_, estimated, _ := l.value.read()
	if _, same := spelling.SameCurrency(cmp.Or(own, estimated), o.Currency); !same || flaw != "" || differsInVAT(m, o) {
		return math.NaN()
	}
	return amount
}

// differsInVAT reports whether an amount is stated with VAT and a bid without, or the other way round.
func differsInVAT(m money, o *tender.Opening) bool {
	basis := m.basis()
	return basis != "" && slices.ContainsFunc(o.Bids, func(b tender.Bid) bool { return b.Counts() && b.Basis != "" && b.Basis != basis })
}

// acceptedPrice is the winning bid, or else the lowest valid one, or else NaN.
func acceptedPrice(o *tender.Opening) float64 {
	i := slices.IndexFunc(o.Bids, func(b tender.Bid) bool { return b.Winner })
	if i < 0 {
		i = slices.IndexFunc(o.Bids, func(b tender.Bid) bool { return b.Status == tender.BidValid && tender.Positive(b.Amount) })
	}
	if i < 0 {
		return math.NaN()
	}
	return o.Bids[i].Amount
}

func firmsListed(o *tender.Opening) (firms int) {
	for i := range o.Bids {
		firms += max(len(o.Bids[i].Members), 1)
	}
	return firms
}
