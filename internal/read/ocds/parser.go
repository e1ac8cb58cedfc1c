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
	f := found{packed: p.packer.pack(own), ocid: strings.Clone(own.ocid), bids: len(own.bids)}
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
	p.spare, *r = p.spare[:len(p.spare)-1], release{parties: r.parties[:0], lots: r.lots[:0], bids: r.bids[:0], awards: r.awards[:0]}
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
		p.Each(func() { r.parties = append(r.parties, p.party()) })
	case "tender":
		p.call(r)
	case "bids":
		p.bids(r)
	case "awards":
		p.Each(func() { r.awards = append(r.awards, p.award()) })
	default:
		p.Skip()
	}
}

// id reads text that a null cannot erase. One text may serve each of many lots, so all are kept short.
func (p *parser) id() string { return shorten(spelling.Tidy(p.Text())) }

func (p *parser) text() string {
	if p.Next() == jx.Null {
		p.Skip()
		return null
	}
	return p.id()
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
	var classes map[string]string // of the first item of each lot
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
			c.tenderers = p.orgs()
		case "bids":
			p.bids(r)
		case "items":
			classes = p.items()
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
	c.class = cmp.Or(c.class, classes[""])
	for i := range r.lots {
		r.lots[i].class = cmp.Or(r.lots[i].class, classes[r.lots[i].id])
	}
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
		l.criteria = p.text()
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

// items gives the classification of the first item of each lot and, under "", of the first of all.
func (p *parser) items() map[string]string {
	classes := map[string]string{}
	p.Each(func() {
		var class string
		lots := []string{""}
		p.Object(func(key []byte) {
			switch string(key) {
			case "classification":
				class = p.member("id")
			case "relatedLot", "relatedLots":
				lots = p.ids(lots)
			default:
				p.Skip()
			}
		})
		for _, id := range lots {
			if classes[id] == "" {
				classes[id] = strings.TrimPrefix(class, null)
			}
		}
	})
	return classes
}

// ids adds to a list ids that are given as such, or as objects.
func (p *parser) ids(list []string) []string {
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
		default:
			p.Skip()
		}
	})
	return m
}
