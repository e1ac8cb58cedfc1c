package unitprices

import (
	"slices"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// leastItems is how many different prices must match, and so be compared. Fewer may be one small subcontract.
const leastItems = 10

// Tender is what is kept of one tender's unit prices: counts for each pair of rival bids, and no price.
type Tender struct {
	// firms has, for each sheet, those whose lowest bid it is.
	firms [][]uint32
	pairs []pair
	// unanimous counts the items that were left out only because all bidders gave one price.
	unanimous Match
}

type pair struct {
	a, b    uint8 // sheets
	matches [likenesses]Match
	ratio   float32
}

// Compare reads a normalized opening and its lineup, whose seats' firms have some numbers. It returns nil where no two
// rivals have enough items to compare.
func Compare(o *tender.Opening, lineup *tender.Lineup, numbers []uint32) *Tender {
	s := Lay(o, lineup)
	if s == nil {
		return nil
	}
	c := comparer{Schedule: s}
	t := &Tender{firms: make([][]uint32, len(s.Sheets)), unanimous: c.unanimous()}
	allies := make([][]int, len(s.Sheets))
	for at, seat := range lineup.Seats {
		if i := slices.IndexFunc(s.Sheets, func(sheet Sheet) bool { return sheet.place == seat.Own }); i >= 0 {
			t.firms[i] = append(t.firms[i], numbers[at])
			allies[i] = append(allies[i], seat.Allies...)
		}
	}
	for b := range s.Sheets {
		for a := range b {
			if slices.Contains(allies[a], s.Sheets[b].place) || slices.Contains(allies[b], s.Sheets[a].place) {
				continue
			}
			if p := c.pair(a, b); p.matches[Equal].Of+t.unanimous.Of >= leastItems {
				t.pairs = append(t.pairs, p)
			}
		}
	}
	if len(t.pairs) == 0 {
		return nil
	}
	t.pairs = slices.Clone(t.pairs) // with no room to spare
	return t
}

func (c *comparer) pair(a, b int) pair {
	p := pair{a: uint8(a), b: uint8(b)}
	for l := range likenesses {
		p.ratio = float32(c.set(a, b, l))
		p.matches[l] = c.count(l)
	}
	return p
}

func (c *comparer) unanimous() Match {
	c.rows = c.rows[:0]
	for at := range c.Lines {
		if line := &c.Lines[at]; line.unanimous && !line.allowance {
			price := c.commonPrice(at)
			c.rows = append(c.rows, Row{Line: line, A: price, B: price, Matches: true, round: isRound(price)})
		}
	}
	return c.count(Equal)
}

// twoBids reports whether the tender has too few bids to show which prices the buyer fixed.
func (t *Tender) twoBids() bool { return len(t.firms) == 2 }
