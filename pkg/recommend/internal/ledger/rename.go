package ledger

import (
	"maps"
	"slices"
)

// Winners yields the id and the name of each win's company, in no order.
func (b *Builder) Winners(yield func(id, name string) bool) {
	for _, e := range b.entries() {
		for _, p := range e.winners {
			if !yield(p.id, p.name) {
				return
			}
		}
	}
}

func (b *Builder) entries() []*entry {
	return slices.AppendSeq(slices.Collect(maps.Values(b.awards)), maps.Values(b.openings))
}

// Renamed returns a copy in which each winner has the id that firmOf gives it. Awards keep their keys, so that one
// tender's awards to two spellings of a firm are both kept, and count as one win.
func (b *Builder) Renamed(firmOf func(id string) string) Builder {
	return Builder{awards: renamed(b.awards, firmOf), openings: renamed(b.openings, firmOf)}
}

func renamed[K comparable](entries map[K]*entry, firmOf func(id string) string) map[K]*entry {
	entries = maps.Clone(entries)
	for key, e := range entries {
		if !slices.ContainsFunc(e.winners, func(p party) bool { return firmOf(p.id) != p.id }) {
			continue
		}
		changed := *e
		changed.winners = slices.Clone(e.winners)
		for i := range changed.winners {
			changed.winners[i].id = firmOf(changed.winners[i].id)
		}
		entries[key] = &changed
	}
	return entries
}
