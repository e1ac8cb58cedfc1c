package register

// Companies yields the id and the name of each company, in no order.
func (b *Builder) Companies(yield func(id, name string) bool) {
	for _, c := range b.companies {
		if !yield(c.id, c.name) {
			return
		}
	}
}

// Renamed returns a copy in which each company has the id that firmOf gives it, and each firm one entry.
func (b *Builder) Renamed(firmOf func(id string) string) Builder {
	renamed := Builder{companies: make(map[string]*company, len(b.companies)), folded: map[string]word{}}
	for _, c := range b.companies {
		firm := firmOf(c.id)
		if rival := renamed.companies[firm]; rival == nil || c.outranks(rival, firm) {
			renamed.companies[firm] = c
		}
	}
	for firm, c := range renamed.companies {
		if c.id != firm {
			changed := *c
			changed.id = firm
			renamed.companies[firm] = &changed
		}
	}
	return renamed
}

// outranks chooses among one firm's entries: an active one, since the other may be of an id that was given up, and then
// the one under the firm's own id.
func (c *company) outranks(rival *company, firm string) bool {
	switch {
	case c.active != rival.active:
		return c.active
	case c.id == firm || rival.id == firm:
		return c.id == firm
	}
	return c.id < rival.id
}
