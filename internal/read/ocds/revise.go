package ocds

import "cmp"

func take(held *string, later string) {
	if later == null {
		*held = ""
	} else if later != "" {
		*held = later
	}
}

// takeIDs replaces a list of plain values whole.
func takeIDs(held *[]string, later []string) {
	if len(later) == 1 && later[0] == null {
		*held = nil
	} else if len(later) > 0 {
		*held = later
	}
}

func (r *related) revise(later *related) {
	takeIDs(&r.plural, later.plural)
	takeIDs(&r.singular, later.singular)
}

func (m *money) revise(later money) {
	if later.amount != "" {
		m.exact, m.from = later.exact, later.from
	}
	take(&m.amount, later.amount)
	take(&m.currency, later.currency)
	take(&m.taxed, later.taxed)
}

func (o *org) revise(later *org) {
	if o.numbering != later.numbering {
		*o = org{numbering: later.numbering}
	}
	take(&o.local, later.local)
	take(&o.name, later.name)
	take(&o.scheme, later.scheme)
	take(&o.registered, later.registered)
	take(&o.legalName, later.legalName)
	if later.contact != nil {
		o.contact = cmp.Or(o.contact, later.contact)
		for i := range o.contact {
			take(&o.contact[i], later.contact[i])
		}
	}
}

func (y *party) revise(later *party) {
	y.org.revise(&later.org)
	take(&y.scale, later.scale)
	take(&y.role, later.role)
}

func (i *item) revise(later *item) {
	take(&i.relatedItem, later.relatedItem)
	take(&i.class, later.class)
	take(&i.quantity, later.quantity)
	take(&i.unit, later.unit)
	i.price.revise(later.price)
	i.lots.revise(&later.lots)
}

func (l *lot) revise(later *lot) {
	take(&l.id, later.id)
	take(&l.status, later.status)
	take(&l.title, later.title)
	take(&l.criteria, later.criteria)
	take(&l.class, later.class)
	take(&l.days, later.days)
	take(&l.offers, later.offers)
	l.value.revise(later.value)
	l.least.revise(later.least)
	l.most.revise(later.most)
}

func (s *statistic) revise(later *statistic) {
	s.id = later.id
	take(&s.measure, later.measure)
	take(&s.value, later.value)
	s.lots.revise(&later.lots)
}

func (c *call) revise(later *call) {
	c.lot.revise(&later.lot)
	take(&c.method, later.method)
	take(&c.methodDetails, later.methodDetails)
	take(&c.category, later.category)
	take(&c.published, later.published)
	take(&c.start, later.start)
	take(&c.end, later.end)
	take(&c.opened, later.opened)
	c.tenderers.revise(later.tenderers.items)
}

func (b *bid) revise(later *bid) {
	b.id = later.id
	take(&b.status, later.status)
	take(&b.date, later.date)
	b.value.revise(later.value)
	take(&b.submission, later.submission)
	take(&b.variant, later.variant)
	b.tenderers.revise(later.tenderers.items)
	b.items.revise(later.items.items)
	b.relatedLots.revise(&later.relatedLots)
}

func (a *award) revise(later *award) {
	a.id = later.id
	take(&a.status, later.status)
	take(&a.date, later.date)
	a.value.revise(later.value)
	a.suppliers.revise(later.suppliers.items)
	a.items.revise(later.items.items)
	a.relatedLots.revise(&later.relatedLots)
	a.relatedBids.revise(&later.relatedBids)
}
