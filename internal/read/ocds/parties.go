package ocds

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/go-faster/jx"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func (p *parser) orgs() (list []org) {
	p.Each(func() {
		if o := p.party().org; o.local != "" || o.global != "" || o.name != "" {
			list = append(list, o)
		}
	})
	return list
}

// known reads an id or a name, unless it only says that there is none.
func (p *parser) known() string {
	if text := p.id(); !tender.Blank(text) {
		return text
	}
	return ""
}

// party reads an organisation, a reference to one, or its bare id.
func (p *parser) party() (y party) {
	var scheme, legalName string
	if p.Next() != jx.Object {
		y.local = p.known()
	} else {
		p.Object(func(key []byte) {
			switch string(key) {
			case "id":
				y.local = p.known()
			case "name":
				y.name = p.known()
			case "identifier":
				p.members(memberNames{"scheme", "id", "legalName"}, &scheme, &y.registered, &legalName)
			case "address":
				p.members(memberNames{"region", "locality"}, &y.region, &y.locality)
			case "details":
				p.members(memberNames{"scale"}, &y.scale)
			case "roles":
				p.Each(func() { role := p.Text(); y.supplies = y.supplies || role == "tenderer" || role == "supplier" })
			default:
				p.Skip()
			}
		})
	}
	y.name, y.global = cmp.Or(y.name, legalName), shorten(globalID(scheme, y.registered, y.local))
	return y
}

// memberNames names up to three members of an object.
type memberNames [3]string

func (p *parser) members(names memberNames, into ...*string) {
	p.Object(func(key []byte) {
		for i, target := range into {
			if string(key) == names[i] {
				*target = p.known()
				return
			}
		}
		p.Skip()
	})
}

// minRegistered is the length below which an id of no recognised register is taken for a row number.
const minRegistered = 5

// globalID is the id that an organisation has in every release, if it has one.
func globalID(scheme, registered, local string) string {
	id := registered
	if scheme != "" && !strings.HasPrefix(registered, scheme+"-") {
		id = scheme + "-" + registered
	}
	switch {
	case inRegister(id), len(registered) >= minRegistered && !placeholder(strings.TrimPrefix(id, scheme+"-")):
		return id
	case inRegister(local):
		return local
	}
	return ""
}

// inRegister reports whether an id has the form of org-id.guide: a country, a register and a number in it.
func inRegister(id string) bool {
	country, rest, _ := strings.Cut(id, "-")
	register, number, _ := strings.Cut(rest, "-")
	return len(country) == 2 && isCode(country) && isCode(register) && !placeholder(number)
}

// isCode reports whether a text is a capital followed by capitals, digits and underscores.
func isCode(text string) bool {
	for i := range len(text) {
		if c := text[i]; (c < 'A' || c > 'Z') && (i == 0 || c != '_' && (c < '0' || c > '9')) {
			return false
		}
	}
	return text != ""
}

func placeholder(id string) bool {
	return tender.Blank(id) || id[0] <= '0' && strings.Trim(id, "0-. ") == ""
}

// firmID is an organisation's id in bidscreen: its global id, or else its name, or else its local id within
// the process. A name that several parties of the process bear identifies none of them.
func (p *Process) firmID(o org) (id string, lasting bool) {
	switch {
	case o.global != "":
		return o.global, true
	case o.name != "" && (o.local == "" || !p.directory.shared(o.name)):
		return o.name, true
	}
	return shorten(p.ocid + "/" + o.local), false
}

// bidder gives one firm, or a consortium of several, to a bid.
func (p *Process) bidder(orgs []org, b *tender.Bid) {
	if len(orgs) == 1 {
		b.BidderID, _ = p.firmID(orgs[0])
		b.BidderName = orgs[0].name
		return
	}
	var ids, names []string
	for _, o := range orgs {
		id, _ := p.firmID(o)
		ids, names = append(ids, id), append(names, cmp.Or(o.name, id))
	}
	slices.Sort(ids)
	slices.Sort(names)
	ids = slices.Compact(ids)
	b.BidderID, b.BidderName = shorten(strings.Join(ids, " + ")), shorten(strings.Join(slices.Compact(names), " + "))
	if len(ids) > 1 {
		b.Members = ids
	}
}

// shorten brings a text within tender.MaxIDBytes, and keeps different ones apart.
func shorten(id string) string {
	if len(id) <= tender.MaxIDBytes {
		return id
	}
	return fmt.Sprintf("%s…%016x", strings.ToValidUTF8(id[:tender.MaxIDBytes-32], ""), xxhash.Sum64String(id))
}
