package ledger

import (
	"iter"
	"maps"
	"slices"
)

// Winners yields the id and the name of each win's company, in no order.
func (b *Builder) Winners(yield func(id, name string) bool) {
	for _, entries := range [...]iter.Seq[*entry]{maps.Values(b.awards), maps.Values(b.openings)} {
		for e := range entries {
			for _, p := range e.winners {
				if !yield(p.id, p.name) {
					return
				}
			}
		}
	}
}

// Renamed returns a copy in which each winner has the id that firmOf gives it. Of one tender's awards to several
// spellings of a firm, that of the least spelling is kept.
func (b *Builder) Renamed(firmOf func(id string) string) Builder {
	renamed := Builder{awards: make(map[awardKey]*entry, len(b.awards)), openings: make(map[uint64]*entry, len(b.openings))}
	kept := map[awardKey]string{}
	for key, e := range b.awards {
		firm := awardKey{key.tender, firmOf(key.winner)}
		if rival, taken := kept[firm]; !taken || key.winner < rival {
			kept[firm], renamed.awards[firm] = key.winner, e.renamed(firmOf)
		}
	}
	for key, e := range b.openings {
		renamed.openings[key] = e.renamed(firmOf)
	}
	return renamed
}

func (e *entry) renamed(firmOf func(id string) string) *entry {
	if !slices.ContainsFunc(e.winners, func(p party) bool { return firmOf(p.id) != p.id }) {
		return e
	}
	changed := *e
	changed.winners = slices.Clone(e.winners)
	for i := range changed.winners {
		changed.winners[i].id = firmOf(changed.winners[i].id)
	}
	return &changed
}
