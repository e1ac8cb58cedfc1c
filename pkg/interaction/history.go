package interaction

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// History gathers the bids that verdicts have labelled. The zero value is ready. Nothing learned from it depends on
// the order of the verdicts, or of the tenders.
type History struct {
	// PseudoFirms also keeps labelled tenders that name no bidder, whose bids are then dealt to made-up firms.
	PseudoFirms bool

	verdicts map[firm][]tender.Verdict
	rounds   []*round
	field    tender.Lineup
}

type firm struct{ market, id string }

// round is one tender, with the seats in it that have a label.
type round struct {
	key     tender.Key
	amounts []float64
	seats   [2][]tender.Seat // by class
}

// The classes.
const (
	competitive = iota
	collusive
)

var classOf = map[tender.Label]int{tender.Competitive: competitive, tender.Collusive: collusive}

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
	_, labelled := classOf[label]
	if !labelled && len(h.verdicts) == 0 || o.AwardRule != tender.LowestPrice {
		return false
	}
	h.field.Set(o)
	amounts, seats := h.field.Amounts, h.field.Seats
	if len(amounts) < 3 || amounts[0] == amounts[len(amounts)-1] {
		return false
	}
	if len(seats) == 0 && h.PseudoFirms {
		for own := range amounts {
			seats = append(seats, tender.Seat{Own: own})
		}
	}
	var r round
	for _, s := range seats {
		if class, ok := classOf[cmp.Or(h.finding(firm{o.Market, s.Firm}, o.Date), label)]; ok && len(amounts)-len(s.Allies) >= 3 {
			r.seats[class] = append(r.seats[class], s)
		}
	}
	if len(r.seats[competitive])+len(r.seats[collusive]) == 0 {
		return false
	}
	h.rounds = append(h.rounds, &round{o.Key, slices.Clone(amounts), r.seats})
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
func (h *History) Empty() bool { return len(h.rounds) == 0 }

// market is one market's rounds, in the order of their keys.
type market struct {
	name      string
	rounds    []*round
	simulated bool
}

func (h *History) markets() []market {
	byName := map[string]market{}
	for _, r := range slices.SortedFunc(slices.Values(h.rounds), func(a, b *round) int { return a.key.Compare(b.key) }) {
		byName[r.key.Market] = market{name: r.key.Market, rounds: append(byName[r.key.Market].rounds, r)}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b market) int { return strings.Compare(a.name, b.name) })
}

// split returns the rounds that fail a test, and those that pass it.
func split(rounds []*round, test func(*round) bool) (no, yes []*round) {
	for _, r := range rounds {
		if test(r) {
			yes = append(yes, r)
		} else {
			no = append(no, r)
		}
	}
	return no, yes
}

func (m market) holdBack() (training, heldBack []*round) {
	return split(m.rounds, func(r *round) bool { return score.HeldBack(r.key) })
}

// nameless reports whether some of the market's seats belong to no known firm.
func (m market) nameless() bool {
	return slices.ContainsFunc(m.rounds, func(r *round) bool { return r.seats[r.class()][0].Firm == "" })
}

// class is collusive where any of the round's seats is.
func (r *round) class() int { return min(len(r.seats[collusive]), 1) }

func counts(of [2]int) score.Counts {
	return score.Counts{Collusive: of[collusive], Competitive: of[competitive]}
}

// countTenders counts a tender under each label that a seat in it has.
func countTenders(rounds []*round) score.Counts {
	var tenders [2]int
	for _, r := range rounds {
		for class, seats := range r.seats {
			tenders[class] += min(len(seats), 1)
		}
	}
	return counts(tenders)
}
