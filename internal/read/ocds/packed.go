package ocds

import (
	"encoding/binary"
	"slices"
)

// packedRelease is a release that waits for the end of the input, since a later one may revise it. As one text it
// takes a fraction of the memory, and the collector need not look into it.
type packedRelease struct {
	file     *file
	number   int
	position int64
	packed   string
}

// packer writes a release to out or, if unpacking, reads it from in. One walk serves both, so they agree.
type packer struct {
	unpacking bool
	out       []byte
	in        string
	at        int // in in
	release   *release
}

func (p *packer) pack(r *release) string {
	p.out = p.out[:0]
	p.walk(r)
	return string(p.out)
}

// unpack fills r, and reuses the room of its lists.
func (s *packedRelease) unpack(r *release) *release {
	r.file, r.number, r.position = s.file, s.number, s.position
	p := packer{unpacking: true, in: s.packed, release: r}
	p.walk(r)
	return r
}

func (p *packer) count(n int) int {
	if p.unpacking {
		return p.readCount()
	}
	p.out = binary.AppendUvarint(p.out, uint64(n))
	return n
}

func (p *packer) readCount() (n int) {
	for shift := 0; ; shift += 7 {
		c := p.in[p.at]
		p.at++
		n |= int(c&0x7f) << (shift & 63)
		if c < 0x80 {
			return n
		}
	}
}

func (p *packer) texts(texts ...*string) {
	if p.unpacking {
		for _, text := range texts {
			if n := p.readCount(); n > 0 || *text != "" {
				*text = p.in[p.at : p.at+n]
				p.at += n
			}
		}
		return
	}
	out := p.out
	for _, text := range texts {
		out = binary.AppendUvarint(out, uint64(len(*text)))
		if *text != "" {
			out = append(out, *text...)
		}
	}
	p.out = out
}

func (p *packer) flag(flag *bool) {
	n := 0
	if *flag {
		n = 1
	}
	*flag = p.count(n) == 1
}

// sized gives a list the length that it was packed with.
func sized[T any](p *packer, list *[]T) []T {
	if n := p.count(len(*list)); p.unpacking {
		*list = slices.Grow((*list)[:0], n)[:n]
	}
	return *list
}

func (p *packer) ids(list *[]string) {
	for i := range sized(p, list) {
		p.texts(&(*list)[i])
	}
}

func (p *packer) related(r *related) {
	p.ids(&r.plural)
	p.ids(&r.singular)
}

// listed is sized for a list that merging has indexed.
func listed[T any, E entry[T]](p *packer, l *list[T, E]) []T {
	*l = list[T, E]{items: l.items}
	return sized(p, &l.items)
}

func (p *packer) org(o *org) {
	p.texts(&o.local, &o.name, &o.scheme, &o.registered, &o.legalName)
	hasContact := o.contact != nil
	p.flag(&hasContact)
	if p.unpacking {
		o.contact, o.global, o.numbering = nil, "", 0
	}
	if !hasContact {
		return
	}
	if p.unpacking {
		o.contact = new(contact)
	}
	for i := range o.contact {
		p.texts(&o.contact[i])
	}
}

func (p *packer) orgs(list *orgs) {
	for i := range listed(p, list) {
		p.org(&list.items[i])
	}
}

func (p *packer) money(m *money) {
	p.texts(&m.amount, &m.currency, &m.taxed)
	p.flag(&m.exact)
	m.from = p.release
}

func (p *packer) items(list []item) {
	for i := range list {
		it := &list[i]
		p.texts(&it.id, &it.relatedItem, &it.class, &it.quantity, &it.unit)
		p.money(&it.price)
		p.related(&it.lots)
	}
}

func (p *packer) bids(list *[]bid) {
	for i := range sized(p, list) {
		b := &(*list)[i]
		p.texts(&b.id, &b.status, &b.date, &b.submission, &b.variant)
		p.money(&b.value)
		p.orgs(&b.tenderers)
		p.items(listed(p, &b.items))
		p.related(&b.relatedLots)
	}
}

func (p *packer) lot(l *lot) {
	p.texts(&l.id, &l.status, &l.title, &l.criteria, &l.class, &l.days, &l.offers)
	p.money(&l.value)
	p.money(&l.least)
	p.money(&l.most)
}

func (p *packer) walk(r *release) {
	c := &r.call
	p.texts(&r.date, &c.method, &c.methodDetails, &c.category, &c.published, &c.start, &c.end, &c.opened)
	p.flag(&r.compiled)
	p.lot(&c.lot)
	p.org(&r.buyer)
	p.org(&c.entity)
	p.orgs(&c.tenderers)
	for i := range sized(p, &r.parties) {
		y := &r.parties[i]
		p.org(&y.org)
		p.texts(&y.scale, &y.role)
	}
	for i := range sized(p, &r.lots) {
		p.lot(&r.lots[i])
	}
	p.items(sized(p, &r.items))
	p.bids(&r.bids)
	p.bids(&r.auctioned)
	for i := range sized(p, &r.awards) {
		a := &r.awards[i]
		p.texts(&a.id, &a.status, &a.date)
		p.money(&a.value)
		p.orgs(&a.suppliers)
		p.items(listed(p, &a.items))
		p.related(&a.relatedLots)
		p.related(&a.relatedBids)
	}
	for i := range sized(p, &r.statistics) {
		s := &r.statistics[i]
		p.texts(&s.id, &s.measure, &s.value)
		p.related(&s.lots)
	}
}
