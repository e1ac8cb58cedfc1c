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

// orgs gives a list that is valid until the release is packed.
func (p *parser) orgs() []org {
	start := len(p.listed)
	p.Each(func() {
		if y := p.listedParty(); y.stated() {
			p.listed = append(p.listed, y.org)
		}
	})
	return slices.Clip(p.listed[start:])
}

// known reads an id or a name. One that only says that there is none is null.
func (p *parser) known() string {
	text := p.text()
	if text != "" && tender.Blank(text) {
		return null
	}
	return text
}

// listedParty reads an entry of a list, where an id of null is none.
func (p *parser) listedParty() party {
	y := p.party()
	take(&y.local, y.local)
	return y
}

// party reads an organisation, a reference to one, or its bare id.
func (p *parser) party() (y party) {
	if p.Next() != jx.Object {
		take(&y.local, p.known())
		return y
	}
	var c contact
	p.Object(func(key []byte) {
		switch string(key) {
		case "id":
			y.local = p.known()
		case "name":
			y.name = p.known()
		case "identifier":
			p.members(memberNames{"scheme", "id", "legalName"}, &y.scheme, &y.registered, &y.legalName)
		case "address":
			p.members(memberNames{"streetAddress", "postalCode", "locality", "region", "countryName"},
				&c[street], &c[postalCode], &c[locality], &c[region], &c[country])
		case "contactPoint":
			p.members(memberNames{"email", "telephone", "faxNumber"}, &c[email], &c[telephone], &c[fax])
		case "details":
			p.members(memberNames{"scale"}, &y.scale)
		case "roles":
			y.role = p.role()
		default:
			p.Skip()
		}
	})
	if c != (contact{}) {
		y.contact = new(c)
	}
	return y
}

func (p *parser) role() string {
	role := null
	p.Each(func() {
		if word := p.Text(); word == "tenderer" || word == "supplier" {
			role = supplierRole
		}
	})
	return role
}

// memberNames names up to five members of an object.
type memberNames [5]string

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

// identify works out the name and the global id from what is stated.
func (o *org) identify() {
	o.name = cmp.Or(o.name, o.legalName)
	o.global = shorten(globalID(o.scheme, o.registered, o.local))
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
	case o.numbering > 0:
		return shorten(fmt.Sprintf("%s/%s/%d", p.ocid, o.local, o.numbering+1)), false
	}
	return shorten(p.ocid + "/" + o.local), false
}

// bidder gives one firm, or a consortium of several, to a bid.
func (p *Process) bidder(firms []org, b *tender.Bid) {
	if len(firms) == 1 {
		b.BidderID, _ = p.firmID(firms[0])
		b.BidderName = firms[0].name
		return
	}
	var ids, names []string
	for _, o := range firms {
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
