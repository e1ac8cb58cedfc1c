package recommend

import (
	"fmt"
	"slices"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Latest keeps the last of each tender's notices, as the stream does. It works in place.
func Latest(notices []tender.Notice) []tender.Notice {
	places := map[tender.Key]int{}
	kept := notices[:0]
	for _, n := range notices {
		if place, seen := places[n.Key]; seen {
			kept[place] = n
		} else {
			places[n.Key] = len(kept)
			kept = append(kept, n)
		}
	}
	return slices.Clip(kept)
}

// CheckMarkets fails unless the model knows the market of every notice.
func (m *Model) CheckMarkets(notices []tender.Notice) error {
	var lost []string
	for i := range notices {
		if market := notices[i].Market; m.market(market) == nil {
			lost = append(lost, market)
		}
	}
	if len(lost) > 0 {
		const mostNamed = 10
		return fmt.Errorf("%s got no list: there is no award history of market %q, only of %q",
			wording.Plural(len(lost), "notice"), lost[0], m.names[:min(len(m.names), mostNamed)])
	}
	return nil
}

// CountAwarded counts the notices whose winners the model knows.
func (m *Model) CountAwarded(notices []tender.Notice) (n int) {
	for i := range notices {
		if m.Awarded(notices[i].Key) {
			n++
		}
	}
	return n
}
