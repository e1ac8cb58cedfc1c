package ocds

// entry is a pointer to something that merges by its id.
type entry[T any] interface {
	*T
	key() string
	revise(later *T)
}

func (l *lot) key() string       { return l.id }
func (b *bid) key() string       { return b.id }
func (a *award) key() string     { return a.id }
func (s *statistic) key() string { return s.id }
func (i *item) key() string      { return i.id }
func (o *org) key() string       { return o.local }

// list is a list that releases revise.
type list[T any, E entry[T]] struct {
	items  []T
	named  bool           // each item has an id of its own
	places map[string]int // of the first items, once they are more than a few
}

// find gives the item with an id, or nil.
func (l *list[T, E]) find(id string) *T {
	if !l.named {
		return nil
	}
	if len(l.items) <= few {
		for i := range l.items {
			if E(&l.items[i]).key() == id {
				return &l.items[i]
			}
		}
		return nil
	}
	if l.places == nil {
		l.places = make(map[string]int, len(l.items))
	}
	for i := len(l.places); i < len(l.items); i++ {
		l.places[E(&l.items[i]).key()] = i
	}
	if place, ok := l.places[id]; ok {
		return &l.items[place]
	}
	return nil
}

// revise merges by id. Where ids are missing or repeated that would lose entries, so the later list then
// replaces the earlier. A list that revises itself is only cleared of its nulls.
func (l *list[T, E]) revise(items []T) {
	if len(items) == 0 {
		return
	}
	later := list[T, E]{named: true}
	for i := range items {
		id := E(&items[i]).key()
		later.named = id != "" && later.named && later.find(id) == nil
		later.items = items[:i+1]
	}
	if !later.named || !l.named {
		for i := range items {
			E(&items[i]).revise(&items[i]) // clears its nulls
		}
		*l = later
		return
	}
	for i := range items {
		held := l.find(E(&items[i]).key())
		if held == nil {
			l.items = append(l.items, items[i])
			held = &l.items[len(l.items)-1]
		}
		E(held).revise(&items[i])
	}
}
