package interaction

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// History gathers the bids that verdicts have labelled. The zero value is ready. Nothing learned from it depends on
// the order of the verdicts, or of the tenders.
type History struct {
	// PseudoFirms also keeps labelled tenders that name no bidder, whose bids are then dealt to made-up firms.
	PseudoFirms bool

	verdicts map[firm][]tender.Verdict
	kept     []*labelled.Tender
	lineup   tender.Lineup
}

type firm struct{ market, id string }

var classOf = map[tender.Label]int{tender.Competitive: labelled.Competitive, tender.Collusive: labelled.Collusive}

// AddVerdict takes a verdict that holds on a firm, and ignores any other. All must come before the first tender.
func (h *History) AddVerdict(v tender.Verdict) {
	if _, decided := classOf[v.Label]; decided && v.OnFirm() {
		if h.verdicts == nil {
			h.verdicts = map[firm][]tender.Verdict{}
		}
		subject := firm{v.Market, v.BidderID}
		h.verdicts[subject] = append(h.verdicts[subject], v)
	}
}

// Add takes the latest revision of a normalized tender, once, with its own label if it has one. A firm's bid takes the
// label of that firm's verdict for the date, and failing that the tender's. Only lowest-price tenders of three bidders
// or more teach anything, and Add reports whether this one does.
func (h *History) Add(o *tender.Opening, label tender.Label) bool {
	_, decided := classOf[label]
	if !decided && len(h.verdicts) == 0 || o.AwardRule != tender.LowestPrice {
		return false
	}
	h.lineup.Set(o)
	amounts, seats := h.lineup.Amounts, h.lineup.Seats
	if len(amounts) < 3 || amounts[0] == amounts[len(amounts)-1] {
		return false
	}
	if len(seats) == 0 && h.PseudoFirms {
		for own := range amounts {
			seats = append(seats, tender.Seat{Own: own})
		}
	}
	var t labelled.Tender
	for _, s := range seats {
		if class, ok := classOf[cmp.Or(h.finding(firm{o.Market, s.Firm}, o.Date), label)]; ok && len(amounts)-len(s.Allies) >= 3 {
			t.Seats[class] = append(t.Seats[class], s)
		}
	}
	if len(t.Seats[labelled.Competitive])+len(t.Seats[labelled.Collusive]) == 0 {
		return false
	}
	h.kept = append(h.kept, &labelled.Tender{Key: o.Key, Amounts: slices.Clone(amounts), Seats: t.Seats})
	return true
}

// finding is the label of a firm's last verdict whose period has the date. An undated tender lies in no period but an
// open one.
func (h *History) finding(f firm, date tender.Date) tender.Label {
	var last *tender.Verdict
	verdicts := h.verdicts[f]
	for i := range verdicts {
		v := &verdicts[i]
		if date < v.From || v.To.Known() && (date > v.To || !date.Known()) {
			continue
		}
		if last == nil || cmp.Or(v.DecidedAt.Compare(last.DecidedAt), cmp.Compare(v.From, last.From), cmp.Compare(v.To, last.To)) > 0 {
			last = v
		}
	}
	if last == nil {
		return ""
	}
	return last.Label
}

// Empty reports whether no bid has a label.
func (h *History) Empty() bool { return len(h.kept) == 0 }

// Markets returns the labelled tenders, by the name of their market.
func (h *History) Markets() []labelled.Market {
	byName := map[string]labelled.Market{}
	for _, t := range slices.SortedFunc(slices.Values(h.kept), func(a, b *labelled.Tender) int { return a.Key.Compare(b.Key) }) {
		byName[t.Key.Market] = labelled.Market{Name: t.Key.Market, Tenders: append(byName[t.Key.Market].Tenders, t)}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b labelled.Market) int { return strings.Compare(a.Name, b.Name) })
}

func holdBack(m labelled.Market) (training, heldBack []*labelled.Tender) {
	return labelled.Split(m.Tenders, func(t *labelled.Tender) bool { return score.HeldBack(t.Key) })
}

// nameless reports whether some of the market's seats belong to no known firm.
func nameless(m labelled.Market) bool {
	return slices.ContainsFunc(m.Tenders, func(t *labelled.Tender) bool { return t.Seats[t.Class()][0].Firm == "" })
}
