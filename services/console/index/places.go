package index

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// place is where an entry stands on a list. The highest comes first.
type place struct{ place, tie, n int64 }

// start comes before every entry of a list.
var start = place{math.MaxInt64, math.MaxInt64, 0}

func (p place) compare(o place) int {
	return cmp.Or(cmp.Compare(o.place, p.place), cmp.Compare(o.tie, p.tie), cmp.Compare(o.n, p.n))
}

// listBytes is the part of a key that names the list: a zero, with which no search word starts, and its number.
const listBytes = 1 + 8

// key is a place on a list of tenders as the runs hold it. Each number, which is never negative, is its length and then its bytes. All their
// bits are flipped, which gives the higher number the lower key.
func (p place) key(list List) string {
	var space [listBytes + 3*(1+8)]byte
	key := binary.BigEndian.AppendUint64(space[:1], uint64(list))
	for _, number := range [...]int64{p.place, p.tie, p.n} {
		length := (bits.Len64(uint64(max(number, 0))) + 7) / 8
		key = append(key, ^byte(length))
		for i := length - 1; i >= 0; i-- {
			key = append(key, ^byte(number>>(8*i)))
		}
	}
	return string(key)
}

func placeOf(key string) place {
	var numbers [3]int64
	rest := key[listBytes:]
	for i := range numbers {
		end := 1 + int(^rest[0])
		for _, b := range []byte(rest[1:end]) {
			numbers[i] = numbers[i]<<8 | int64(^b)
		}
		rest = rest[end:]
	}
	return place{numbers[0], numbers[1], numbers[2]}
}

// placesInRuns returns up to limit places that follow one, on some lists of tenders taken as one.
func (x *Index) placesInRuns(lists []List, after place, limit int) (places []place, err error) {
	for _, list := range lists {
		from := after.key(list)
		keys, err := keysFrom(x.readers, from[:listBytes], from+"\x00", limit)
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			places = append(places, placeOf(key))
		}
	}
	slices.SortFunc(places, place.compare)
	places = slices.Compact(places)
	return places[:min(len(places), limit)], nil
}

// listTenders reads some lists of tenders as one.
func (x *Index) listTenders(lists []List, after place, limit int) (page Page, err error) {
	places, err := x.placesInRuns(lists, after, min(limit, math.MaxInt-1)+1)
	if err != nil {
		return page, err
	}
	if len(places) > limit {
		places = places[:limit]
		page.Next = slices.Concat([]place{after}, places)[limit].cursor()
	}
	for _, p := range places {
		e, err := x.numbered(p.n)
		if err != nil {
			return page, err
		}
		if e.Score != nil && !e.withdrawn() { // it may have been withdrawn a moment ago
			page.Entries = append(page.Entries, e)
		}
	}
	return page, nil
}
