package ocds

import (
	"cmp"

	"github.com/go-faster/jx"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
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
			p.related(&s.lots, key)
		default:
			p.Skip()
		}
	})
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
			b.tenderers.items = p.orgs()
			p.bound(len(b.tenderers.items))
		case "submissionType":
			b.submission = p.submission()
		case "variant":
			b.variant = p.text()
		case "items":
			b.items.items = p.items(nil, true)
		case "relatedLots", "relatedLot":
			p.related(&b.relatedLots, key)
		case "lotValues":
			p.Each(func() { priced = p.bid(priced) })
		default:
			p.Skip()
		}
	})
	if len(priced) == 0 {
		return append(list, b)
	}
	p.bound(max(len(priced)-1, 0) * max(len(b.tenderers.items)-1, 0))
	for _, part := range priced {
		part.id, part.status, part.date = b.id, cmp.Or(b.status, part.status), b.date
		part.submission, part.variant, part.tenderers = b.submission, b.variant, b.tenderers
		list = append(list, part)
	}
	return list
}

// interest is the submission of an entry that only asks to take part.
const interest = "interest"

// submission reads a submissionType, which some publishers give as a list.
func (p *parser) submission() string {
	kind := null
	p.Each(func() {
		switch spelling.Fold(p.Text()) {
		case "expressionofinterest", "requesttoparticipate", "participationrequest":
			kind = interest
		}
	})
	return kind
}

// auction gives the bids of all stages, with ids that tell their auction and stage.
func (p *parser) auction() []bid {
	var lot []string
	bids := p.identified(func(key []byte) (bids []bid) {
		switch string(key) {
		case "relatedLot":
			lot = p.ids()[:1]
		case "stages":
			p.Each(func() { bids = append(bids, p.identified(p.stageBids)...) })
		default:
			p.Skip()
		}
		return bids
	})
	for i := range bids {
		if len(bids[i].relatedLots.ids()) == 0 {
			bids[i].relatedLots.singular = lot
		}
	}
	return bids
}

func (p *parser) stageBids(key []byte) (bids []bid) {
	if string(key) != "bids" {
		p.Skip()
		return nil
	}
	p.Each(func() { bids = p.bid(bids) })
	return bids
}

// identified reads the bids that the members of an object hold, and puts the object's id before theirs.
func (p *parser) identified(member func(key []byte) []bid) (bids []bid) {
	var id string
	p.Object(func(key []byte) {
		if string(key) == "id" {
			id = p.id()
		} else {
			bids = append(bids, member(key)...)
		}
	})
	for i := range bids {
		bids[i].id = shorten(id + "/" + bids[i].id)
	}
	return bids
}

func (p *parser) award() (a award) {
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
			a.suppliers.items = p.orgs()
		case "relatedLots", "relatedLot", "lotID":
			p.related(&a.relatedLots, key)
		case "relatedBids", "relatedBid", "bid_id":
			p.related(&a.relatedBids, key)
		case "items":
			a.items.items = p.items(nil, false)
		default:
			p.Skip()
		}
	})
	return a
}
