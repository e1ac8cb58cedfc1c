package ocds

import (
	"cmp"
	"slices"

	"github.com/go-faster/jx"
)

// bids reads bids.details and bids.statistics, or the bare list that came before the extension.
func (p *parser) bids(r *release) {
	list := func() { p.Each(func() { r.bids = p.bid(r.bids) }) }
	if p.Next() != jx.Object {
		list()
		return
	}
	p.Object(func(key []byte) {
		switch string(key) {
		case "details":
			list()
		case "statistics":
			p.Each(func() { r.statistics = append(r.statistics, p.statistic()) })
		default:
			p.Skip()
		}
	})
}

func (p *parser) statistic() (s statistic) {
	p.Object(func(key []byte) {
		switch string(key) {
		case "id":
			s.id = p.id()
		case "measure":
			s.measure = p.text()
		case "value":
			s.value = p.text()
		case "relatedLots", "relatedLot":
			s.lots = p.ids(s.lots)
		default:
			p.Skip()
		}
	})
	slices.Sort(s.lots)
	return s
}

// bid appends a bid or, where it prices each lot in lotValues, one for each.
func (p *parser) bid(list []bid) []bid {
	var b bid
	var priced []bid
	p.Object(func(key []byte) {
		switch string(key) {
		case "id":
			b.id = p.id()
		case "status":
			b.status = p.text()
		case "date":
			b.date = p.text()
		case "value":
			b.value = p.money()
		case "tenderers", "tenderer":
			b.tenderers = p.orgs()
			p.bound(len(b.tenderers))
		case "relatedLots", "relatedLot":
			b.lots = p.ids(b.lots)
		case "lotValues":
			p.Each(func() { priced = p.bid(priced) })
		default:
			p.Skip()
		}
	})
	slices.Sort(b.lots)
	if len(priced) == 0 {
		return append(list, b)
	}
	p.bound(max(len(priced)-1, 0) * max(len(b.tenderers)-1, 0))
	for _, part := range priced {
		list = append(list, bid{b.id, cmp.Or(b.status, part.status), b.date, part.value, b.tenderers, part.lots})
	}
	return list
}

func (p *parser) award() (a award) {
	var itemLots []string
	p.Object(func(key []byte) {
		switch string(key) {
		case "id":
			a.id = p.id()
		case "status":
			a.status = p.text()
		case "date":
			a.date = p.text()
		case "value":
			a.value = p.money()
		case "suppliers":
			a.suppliers = p.orgs()
		case "relatedLots", "relatedLot", "lotID":
			a.lots = p.ids(a.lots)
		case "relatedBids", "relatedBid", "bid_id":
			a.bids = p.ids(a.bids)
		case "items":
			for id := range p.items() {
				if id != "" {
					itemLots = append(itemLots, id)
				}
			}
		default:
			p.Skip()
		}
	})
	if a.lots == nil {
		a.lots = itemLots
	}
	slices.Sort(a.lots)
	return a
}
