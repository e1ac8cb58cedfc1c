package ocds

import (
	"cmp"
	"strings"
)

// few is the length up to which a list is searched rather than indexed.
const few = 32

// directory finds the party that a reference means. Releases of one process should agree on their ids, but
// not all do, so an id of an earlier release serves only where the name does not contradict it.
type directory struct {
	parties []party
	index   map[string][]int // the places of the parties that have a text as any id or as name
	indexed int
}

var firstPlaces = func() (places [few]int) {
	for i := range places {
		places[i] = i
	}
	return places
}()

// candidates gives the places, oldest first, among which are the latest parties with an id or a name.
func (d *directory) candidates(text string) []int {
	if len(d.parties) <= few {
		return firstPlaces[:len(d.parties)]
	}
	if d.index == nil {
		d.index = map[string][]int{}
	}
	for ; d.indexed < len(d.parties); d.indexed++ {
		y := &d.parties[d.indexed]
		for _, key := range [...]string{y.local, y.registered, y.global, y.name} {
			if places := d.index[key]; key != "" && (places == nil || places[len(places)-1] != d.indexed) {
				d.index[key] = append(places, d.indexed)
			}
		}
	}
	places := d.index[text]
	return places[max(0, len(places)-few):]
}

func (d *directory) add(r *release) {
	for i := range r.parties {
		y := &r.parties[i]
		y.release = r
		if y.global == "" && y.local != "" {
			if earlier := d.find(y.org, nil); earlier != nil {
				y.global, y.name = earlier.global, cmp.Or(y.name, earlier.name)
			}
		}
	}
	if len(d.parties) == 0 {
		d.parties = r.parties
	} else {
		d.parties = append(d.parties, r.parties...)
	}
}

// fit says how well a party fits a reference that was made in release r: the higher the better, and 0 not at all.
func (y *party) fit(o *org, r *release) int {
	switch own := y.local == o.local; {
	case o.name != "" && y.name == o.name && own && o.local != "":
		return 3
	case o.local == "":
		if o.name != "" && y.name == o.name {
			return 1
		}
	case own || y.registered == o.local || y.global == o.local:
		if y.release != r && o.name != "" && !strings.EqualFold(y.name, o.name) {
			return 0
		}
		if own {
			return 2
		}
		return 1
	}
	return 0
}

// rivals reports whether two parties are different firms of one release.
func (y *party) rivals(other *party) bool {
	return y.release == other.release && y.org != other.org && (y.global == "" || y.global != other.global)
}

// find gives the latest party that fits a reference best, or nil if there is none, or if rivals fit alike.
func (d *directory) find(o org, r *release) (found *party) {
	best, several := 0, false
	for _, place := range d.candidates(cmp.Or(o.local, o.name)) {
		y := &d.parties[place]
		if fit := y.fit(&o, r); fit > 0 && fit >= best {
			several = fit == best && (y.rivals(found) || several && y.release == found.release)
			best, found = fit, y
		}
	}
	if several {
		return nil
	}
	return found
}

// shared reports whether different firms of one release bear a name.
func (d *directory) shared(name string) bool {
	var last *party
	for _, place := range d.candidates(name) {
		if y := &d.parties[place]; y.name == name {
			if last != nil && y.rivals(last) {
				return true
			}
			last = y
		}
	}
	return false
}

// complete fills in what references leave to the list of parties. Without a release, it only adds the global
// ids that later releases have brought.
func (d *directory) complete(orgs []org, r *release) {
	for i := range orgs {
		o := &orgs[i]
		if r == nil && o.global != "" {
			continue
		}
		if y := d.find(*o, r); y != nil && (o.global == "" || o.global == o.local || o.global == y.global) {
			o.global, o.name = cmp.Or(y.global, o.global), cmp.Or(y.name, o.name)
		}
	}
}
