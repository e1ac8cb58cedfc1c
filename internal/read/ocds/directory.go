package ocds

import (
	"cmp"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

// few is the length up to which a list is searched rather than indexed.
const few = 32

// directory merges the parties by id, and finds the one that a reference means. Releases of one process should agree
// on their ids, but some publishers number the parties anew in each. Merging those would give a bid to the wrong firm.
type directory struct {
	parties []party
	index   map[string][]int // the places of the parties that have had a text as any id or as name
	indexed int
	// numberings counts how often each local id has passed to another firm. It is nearly always empty.
	numberings map[string]int
}

var firstPlaces = func() (places [few]int) {
	for i := range places {
		places[i] = i
	}
	return places
}()

// candidates gives the places among which are the latest parties with an id or a name.
func (d *directory) candidates(text string) []int {
	if len(d.parties) <= few {
		return firstPlaces[:len(d.parties)]
	}
	if d.index == nil {
		d.index = map[string][]int{}
	}
	for ; d.indexed < len(d.parties); d.indexed++ {
		d.enter(d.indexed)
	}
	places := d.index[text]
	return places[max(0, len(places)-few):]
}

func (d *directory) enter(place int) {
	y := &d.parties[place]
	for _, key := range [...]string{y.local, y.registered, y.global, y.name} {
		if places := d.index[key]; key != "" && (places == nil || places[len(places)-1] != place) {
			d.index[key] = append(places, place)
		}
	}
}

// add merges the parties of a release.
func (d *directory) add(parties []party) {
	if len(d.parties) == 0 {
		for i := range parties {
			parties[i].revise(&parties[i]) // clears its nulls
		}
		d.parties = parties
		return
	}
	later := directory{parties: parties}
	places := make([]int, len(parties))
	for i := range parties { // all are placed before any changes, since two may swap their ids
		places[i] = d.placeOf(&parties[i], &later)
	}
	for i, place := range places {
		y := &parties[i]
		d.number(&y.org)
		if place < 0 {
			y.revise(y)
			d.parties = append(d.parties, *y)
			continue
		}
		d.parties[place].revise(y)
		if place < d.indexed {
			d.enter(place)
		}
	}
}

// number notes which holder of its local id a reference means: the present one.
func (d *directory) number(o *org) { o.numbering = d.numberings[o.local] }

// holders finds the parties that have a local id, and gives the last.
func (d *directory) holders(local string) (last, count int) {
	last = -1
	for _, place := range d.candidates(local) {
		if y := &d.parties[place]; y.local == local && !y.displaced && place != last {
			last = place
			count++
		}
	}
	return last, count
}

// placeOf gives the place of the party that one of a later release revises, or -1. Where its id is missing, or is
// shared, the name must agree too.
func (d *directory) placeOf(y *party, later *directory) int {
	place, held := d.holders(y.local)
	if _, stated := later.holders(y.local); y.local == "" || held > 1 || stated > 1 {
		return d.placeByName(y)
	}
	if place < 0 || !d.passesOn(&d.parties[place], y, later) {
		return place
	}
	if d.numberings == nil {
		d.numberings = map[string]int{}
	}
	d.numberings[y.local]++
	d.parties[place].displaced = true
	return -1
}

func (d *directory) placeByName(y *party) int {
	for _, place := range d.candidates(cmp.Or(y.name, y.registered, y.local)) {
		held := &d.parties[place]
		if held.local == y.local && held.name == y.name && !held.displaced && !contradict(held.registered, y.registered) {
			return place
		}
	}
	return -1
}

// passesOn reports whether a later party is another firm under a held one's id, and no correction of it: it has another
// name, and either another identifier or, for want of those, one of the two names has moved between ids.
func (d *directory) passesOn(held, y *party, later *directory) bool {
	if !contradict(held.name, y.name) || inRegister(y.local) {
		return false
	}
	if isStated(held.registered) && isStated(y.registered) {
		return contradict(held.registered, y.registered)
	}
	return d.namesAnother(y.name, y.local) || later.namesAnother(held.name, y.local)
}

func contradict(a, b string) bool {
	return isStated(a) && isStated(b) && !strings.EqualFold(a, b) && spelling.Fold(a) != spelling.Fold(b)
}

// namesAnother reports whether a party has a name under another id than the given one.
func (d *directory) namesAnother(name, local string) bool {
	for _, place := range d.candidates(name) {
		if y := &d.parties[place]; y.name == name && y.local != local {
			return true
		}
	}
	return false
}

// identify ends the merging.
func (d *directory) identify() {
	for i := range d.parties {
		d.parties[i].identify()
	}
	d.index, d.indexed = nil, 0
}

// fit says how well a party fits a reference: the higher the better, and 0 not at all.
func (y *party) fit(o *org) int {
	own, named := y.local == o.local && y.numbering == o.numbering, o.name != "" && y.name == o.name
	switch {
	case o.local == "" && named:
		return 1
	case o.local == "":
		return 0
	case own && named:
		return 3
	case own:
		return 2
	case y.registered == o.local || y.global == o.local:
		return 1
	}
	return 0
}

// rivals reports whether two parties are different firms. Where ids have passed on, they may be one firm under its old
// id and its new.
func (y *party) rivals(other *party) bool {
	alike := y.local == other.local && y.name == other.name && y.global == other.global
	renumbered := y.displaced || other.displaced || y.numbering != other.numbering
	return !alike && !renumbered && (y.global == "" || y.global != other.global)
}

// find gives the latest party that fits a reference best, or nil if there is none, or if rivals fit alike.
func (d *directory) find(o *org) (found *party) {
	best, several := 0, false
	for _, place := range d.candidates(cmp.Or(o.local, o.name)) {
		y := &d.parties[place]
		if fit := y.fit(o); fit > 0 && fit >= best {
			several = fit == best && (several || y.rivals(found))
			best, found = fit, y
		}
	}
	if several {
		return nil
	}
	return found
}

// partyOf gives the party of a completed reference, or nil.
func (d *directory) partyOf(o *org) *party {
	if y := d.find(o); y != nil && y.global == o.global {
		return y
	}
	return nil
}

// shared reports whether different firms bear a name.
func (d *directory) shared(name string) bool {
	var last *party
	for _, place := range d.candidates(name) {
		if y := &d.parties[place]; y.name == name && !y.displaced {
			if last != nil && y.rivals(last) {
				return true
			}
			last = y
		}
	}
	return false
}

// complete fills in what a reference leaves to the list of parties.
func (d *directory) complete(o *org) {
	o.identify()
	if y := d.find(o); y != nil && (o.global == "" || o.global == o.local || o.global == y.global) {
		o.global, o.name = cmp.Or(y.global, o.global), cmp.Or(y.name, o.name)
	}
}
