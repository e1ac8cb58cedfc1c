package ties

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market/unitprices"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// priceKinds are the kinds of tie that unit prices give.
var priceKinds = [...]string{unitprices.Equal: "equal-prices", unitprices.Proportional: "proportional-prices"}

// LikenessOf reports whether a kind of tie comes of unit prices, and how they match.
func LikenessOf(kind string) (l unitprices.Likeness, ofPrices bool) {
	at := slices.Index(priceKinds[:], kind)
	return unitprices.Likeness(at), at >= 0
}

// priceCauses ends the text of every tie of prices.
const priceCauses = "; they may have worked from one sheet, or innocently from the quotes of a shared subcontractor or from one price list"

// OfPrices reports whether a note tells of a tie of prices.
func OfPrices(note string) bool { return strings.HasSuffix(note, priceCauses) }

// priceMatch is what a tie of prices rests on.
type priceMatch struct {
	unitprices.Finding
	tender tender.Key
}

// ByPrices gives the ties of a tender's findings. party tells who has each of their numbers.
func ByPrices(key tender.Key, findings []unitprices.Finding, party func(number uint32) Party) (ties []Tie) {
	for _, f := range findings {
		ties = append(ties, Tie{Kind: priceKinds[f.Likeness], A: party(f.A), B: party(f.B), prices: &priceMatch{f, key}})
	}
	return ties
}

func (m *priceMatch) onTender() string {
	text := fmt.Sprintf("gave the same unit price for %s of %s items compared", wording.Count(int(m.Matched)), wording.Count(int(m.Of)))
	if m.Likeness == unitprices.Proportional {
		text = fmt.Sprintf("gave unit prices in one ratio, 1 to %.6g, for %s of the %s items on which they differ",
			m.Ratio, wording.Count(int(m.Matched)), wording.Count(int(m.Of)))
	}
	text += ", " + m.usual()
	if m.TwoBids && m.Likeness == unitprices.Equal {
		text += "; no third bid shows whether the buyer fixed some of them"
	}
	return text + priceCauses
}

// usual is coarse, so that one more tender in the market seldom changes a text.
func (m *priceMatch) usual() string {
	const step = 5 // percent
	percent := step * math.Round(100*m.Usual/step)
	switch {
	case math.IsNaN(percent):
		return "which is many, though this market has too few tenders with items to show what is usual"
	case percent == 0:
		return fmt.Sprintf("where under %d%% is usual in this market", step)
	}
	return fmt.Sprintf("where about %.0f%% is usual in this market", percent)
}

// priceHistory sums up two firms' ties of one kind of prices.
type priceHistory struct {
	matched, of int
	latest      []string // the last few tenders
}

// TenderName is short enough for a list of tenders in one sentence.
func TenderName(k tender.Key) string {
	name := wording.Shorten(k.TenderID, shownRunes/2)
	if k.LotID != "" {
		name += " lot " + wording.Shorten(k.LotID, shownRunes/4)
	}
	return name
}

func (h *priceHistory) add(m *priceMatch) {
	const named = 5
	h.matched += int(m.Matched)
	h.of += int(m.Of)
	h.latest = append(h.latest, TenderName(m.tender))
	h.latest = h.latest[max(0, len(h.latest)-named):]
}

func (h *priceHistory) text(last *priceMatch, tenders int) string {
	how, items := "the same unit prices", "items"
	if last.Likeness == unitprices.Proportional {
		how, items = "unit prices in one ratio", "differing items"
	}
	which := strings.Join(h.latest, ", ")
	if tenders > len(h.latest) {
		which = "most lately " + which
	}
	return fmt.Sprintf("gave %s unusually often in %s of %s in which their items were compared (%s), for %s of %s %s there", how, wording.Count(tenders),
		wording.Plural(last.Meetings, "tender"), which, wording.Count(h.matched), wording.Count(h.of), items) + priceCauses
}
