package tender

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Links holds the last link on each subject. The zero value is ready, and a nil one can be read.
type Links struct {
	markets map[string]map[string]numberedLink // by market, and by the subject within it
	changes int
	changed map[string]int // the number of each market's last change
}

type numberedLink struct {
	Link
	number int
}

// Add takes a normalized link, and reports whether it is news. A fact that its source only repeats is none.
func (l *Links) Add(link Link) bool {
	anywhere := link
	anywhere.Market = ""
	subject := anywhere.Subject()
	if link.Source != "" && l.markets[link.Market][subject].Link == link {
		return false
	}
	if l.markets == nil {
		l.markets = map[string]map[string]numberedLink{}
		l.changed = map[string]int{}
	}
	if l.markets[link.Market] == nil {
		l.markets[link.Market] = map[string]numberedLink{}
	}
	l.changes++
	l.changed[link.Market] = l.changes
	l.markets[link.Market][subject] = numberedLink{link, l.changes}
	if link.Void {
		delete(l.markets[link.Market], subject)
	}
	return true
}

// Edition grows whenever a market's links change. It is 0 where the market has never had one.
func (l *Links) Edition(market string) int {
	if l == nil {
		return 0
	}
	return max(l.changed[""], l.changed[market])
}

// Latest lists the last link on each subject of a market, the withdrawn ones too. Those for every market come first,
// and each part is in the order of arrival, so that of two links on one matter the later holds.
func (l *Links) Latest(market string) []Link {
	if l == nil {
		return nil
	}
	own := l.markets[market]
	var general []numberedLink
	for subject, link := range l.markets[""] {
		if _, overruled := own[subject]; !overruled {
			general = append(general, link)
		}
	}
	return slices.Concat(byArrival(general), byArrival(slices.Collect(maps.Values(own))))
}

func byArrival(numbered []numberedLink) []Link {
	slices.SortFunc(numbered, func(a, b numberedLink) int { return a.number - b.number })
	links := make([]Link, len(numbered))
	for i := range numbered {
		links[i] = numbered[i].Link
	}
	return links
}

// In lists the links that stand in a market, by their ids.
func (l *Links) In(market string) []Link {
	links := slices.DeleteFunc(l.Latest(market), func(link Link) bool { return link.Withdrawn })
	slices.SortStableFunc(links, func(a, b Link) int {
		return cmp.Or(strings.Compare(a.BidderID, b.BidderID), strings.Compare(a.OtherID, b.OtherID))
	})
	return links
}
