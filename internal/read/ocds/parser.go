package ocds

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

// MaxRelated bounds the members of a consortium, and the lots or bids that one bid or award names.
const MaxRelated = 1000

// parser reads releases. It takes one value for a list, and passes over a value of an unexpected type.
type parser struct {
	*input.Walker
	packer packer
	file   *file
	spare  []*release // to be filled again
	listed []org      // room for the lists of the release being read
	// counted is called for each release as it is read.
	counted func()
}

// found is a release that is read, but not yet placed: its record may still give its ocid, or supersede it.
type found struct {
	packed, ocid, fault string
	bids                int
}

// document appends the releases of a package, a record or a release. Which it is shows only once all its keys
// are seen.
func (p *parser) document(all []found, isCompiled bool) []found {
	own, first := p.blank(), len(all)
	defer func() { p.spare = append(p.spare, own) }()
	var compiled []found
	var holds, links bool
	p.Object(func(key []byte) {
		switch name := string(key); {
		case name == "compiledRelease" && p.Next() == jx.Object:
			holds, compiled = true, p.document(nil, true)
		case name == "releases" || input.Wraps(key) && p.Next() == jx.Array:
			holds = true
			p.Each(func() { all = p.document(all, false) })
		case name == "url":
			links = true
			p.Skip()
		default:
			p.section(own, key)
		}
	})
	if compiled != nil {
		all = append(all[:first], compiled...)
	}
	if holds {
		for i := first; own.ocid != "" && i < len(all); i++ {
			all[i].ocid = cmp.Or(all[i].ocid, own.ocid)
		}
		return all
	}
	own.compiled = own.compiled || isCompiled
	f := found{packed: p.packer.pack(own), ocid: strings.Clone(own.ocid), bids: len(own.bids) + len(own.auctioned)}
	p.listed = p.listed[:0]
	if links && own.ocid == "" {
		f.fault = "the record only links to this release, and has no compiledRelease; download the releases themselves"
	}
	p.counted()
	return append(all, f)
}

func (p *parser) blank() *release {
	if len(p.spare) == 0 {
		return &release{}
	}
	r := p.spare[len(p.spare)-1]
	p.spare, *r = p.spare[:len(p.spare)-1], release{parties: r.parties[:0], lots: r.lots[:0], items: r.items[:0], bids: r.bids[:0], awards: r.awards[:0]}
	return r
}

func (p *parser) section(r *release, key []byte) {
	switch string(key) {
	case "ocid":
		r.ocid = p.id()
	case "date":
		r.date = p.id()
	case "tag":
		p.Each(func() { r.compiled = p.Text() == "compiled" || r.compiled })
	case "buyer":
		r.buyer = p.party().org
	case "parties":
		p.Each(func() { r.parties = append(r.parties, p.listedParty()) })
	case "tender":
		p.call(r)
	case "bids":
		p.bids(r)
	case "auctions":
		p.Each(func() { r.auctioned = append(r.auctioned, p.auction()...) })
	case "awards":
		p.Each(func() { r.awards = append(r.awards, p.award()) })
	default:
		p.Skip()
	}
}

// id reads text that a null cannot erase. One text may serve each of many lots, so all are kept short.
func (p *parser) id() string { return shorten(spelling.Tidy(p.Text())) }

func (p *parser) text() string {
	kind := p.Next()
	text := p.id()
	if text == "" && (kind == jx.Null || kind == jx.String) {
		return null
	}
	return text
}

// member reads one member of an object.
func (p *parser) member(name string) (text string) {
	p.Object(func(key []byte) {
		if string(key) == name {
			text = p.text()
		} else {
			p.Skip()
		}
	})
	return text
}

func (p *parser) call(r *release) {
	c := &r.call
	p.Object(func(key []byte) {
		switch string(key) {
		case "procurementMethod":
			c.method = p.text()
		case "procurementMethodDetails":
			c.methodDetails = p.text()
		case "mainProcurementCategory":
			c.category = p.text()
		case "datePublished":
			c.published = p.text()
		case "bidOpening":
			c.opened = p.member("date")
		case "tenderPeriod":
			p.period(c)
		case "procuringEntity":
			c.entity = p.party().org
		case "tenderers":
			c.tenderers.items = p.orgs()
		case "bids":
			p.bids(r)
		case "items":
			r.items = p.items(r.items, false)
		case "lots":
			p.Each(func() {
				var l lot
				p.Object(func(key []byte) { p.lot(&l, key) })
				r.lots = append(r.lots, l)
			})
		default:
			p.lot(&c.lot, key)
		}
	})
}

func (p *parser) period(c *call) {
	p.Object(func(key []byte) {
		switch string(key) {
		case "startDate":
			c.start = p.text()
		case "endDate":
			c.end = p.text()
		default:
			p.Skip()
		}
	})
}

func (p *parser) lot(l *lot, key []byte) {
	switch string(key) {
	case "id":
		l.id = p.id()
	case "status":
		l.status = p.text()
	case "title":
		l.title = p.text()
	case "awardCriteria":
		l.criteria = p.criteria()
	case "classification":
		l.class = p.member("id")
	case "contractPeriod":
		l.days = p.member("durationInDays")
	case "value":
		l.value = p.money()
	case "minValue", "minimumValue":
		l.least = p.limit()
	case "maxValue":
		l.most = p.limit()
	case "numberOfTenderers":
		l.offers = p.text()
	default:
		p.Skip()
	}
}

// items adds to a list. Only a bid's prices are wanted.
func (p *parser) items(list []item, priced bool) []item {
	p.Each(func() {
		var i item
		p.Object(func(key []byte) {
			switch name := string(key); {
			case name == "id":
				i.id = p.id()
			case name == "classification" && !priced:
				i.class = p.member("id")
			case name == "relatedLot" || name == "relatedLots":
				p.related(&i.lots, key)
			case name == "relatedItem":
				i.relatedItem = p.text()
			case name == "quantity":
				i.quantity = p.text()
			case name == "unit" && priced:
				p.unit(&i)
			default:
				p.Skip()
			}
		})
		list = append(list, i)
	})
	return list
}

func (p *parser) unit(i *item) {
	p.Object(func(key []byte) {
		switch string(key) {
		case "name":
			i.unit = p.text()
		case "value":
			i.price = p.money()
		default:
			p.Skip()
		}
	})
}

// related reads the field of a pair that the key names.
func (p *parser) related(r *related, key []byte) {
	if key[len(key)-1] == 's' {
		r.plural = p.ids()
	} else {
		r.singular = p.ids()
	}
}

// erased is a list that is stated to be empty.
var erased = []string{null}

// ids reads ids that are given as such, or as objects, and sorts them.
func (p *parser) ids() (list []string) {
	p.Each(func() {
		var id string
		if p.Next() != jx.Object {
			id = p.id()
		} else {
			p.Object(func(key []byte) {
				if name := string(key); name == "id" || name == "lotId" {
					id = p.id()
				} else {
					p.Skip()
				}
			})
		}
		if id != "" && !slices.Contains(list, id) {
			list = append(list, id)
			p.bound(len(list))
		}
	})
	if list == nil {
		return erased
	}
	slices.Sort(list)
	return list
}

func (p *parser) bound(related int) {
	if related > MaxRelated {
		const what = "a list of firms, lots or bids in one bid or award"
		p.Fail(input.At(p.file.name, "", 0, &input.LimitError{What: what, Limit: MaxRelated, Unit: "entries"}))
	}
}

// limit reads money that has no say in how the file's amounts are spelled.
func (p *parser) limit() money {
	tally := p.file.tally
	m := p.money()
	p.file.tally = tally
	return m
}

func (p *parser) money() (m money) {
	amount := func() {
		kind := p.Next()
		m.amount, m.exact = p.text(), kind == jx.Number
		switch kind {
		case jx.String:
			p.file.tally[spelling.ParseNumber(m.amount).Form]++
		case jx.Array, jx.Object:
			m.amount = "a JSON " + kind.String()
		}
	}
	if p.Next() != jx.Object {
		amount()
		return m
	}
	p.Object(func(key []byte) {
		switch string(key) {
		case "amount":
			amount()
		case "currency":
			m.currency = p.text()
		case "valueAddedTaxIncluded":
			m.taxed = p.text()
		default:
			p.Skip()
		}
	})
	return m
}
