package groups

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// lastDay is after any tender's.
const lastDay = math.MaxInt32 - 1

// finding is the test of one signal of conduct. The zero value is a test that could not be made.
type finding struct {
	tender.Evidence
	seen string
	// own is the chance that this one group would show as much, were it honest.
	own      float64
	from, to tender.Date
	strength float64 // how marked the conduct is, on the normal scale
	// bearing says, by their places, how far each of the rounds behind a signal of price lies past half its strength. A
	// price belongs to a whole tender, so this is how a member that merely bid nearby is told from the others.
	bearing map[int]float64
}

func (f *finding) tested() bool { return f.Signal != "" }

// state gives a finding its evidence, which allows for the search.
func (e *Examiner) state(f finding, signal string, observed, expected float64) finding {
	f.own = min(f.own, 1)
	f.Evidence = chance.Evidence(signal, observed, expected, chance.Among(e.comparisons, f.own), f.seen)
	return f
}

// support is state for a pattern that unequal costs can give honest firms too. However marked it is, it counts as 1 in
// 400 for its own group at most, and so it only adds to other signals.
func (e *Examiner) support(f finding, signal string, observed, expected float64) finding {
	f.own = max(f.own, chance.Level/4)
	f.to = lastDay
	f = e.state(f, signal, observed, expected)
	if f.own <= chance.Level {
		f.Significant = false
		f.Text = f.seen + " (unequal costs can give this too, so it only adds to other signals)"
	}
	return f
}

// where lists the rounds that a test can use.
func (e *Examiner) where(usable func(*round) bool) (rounds []*round) {
	for i := range e.rounds {
		if usable(&e.rounds[i]) {
			rounds = append(rounds, &e.rounds[i])
		}
	}
	return rounds
}

// stretch is the rounds in which a signal is clearest.
type stretch struct {
	rounds []*round
	which  string  // names them
	own    float64 // their chance, allowing for the choice
}

// clearest tests all of some rounds, and the run of days over which their gains add up to the most, since a cartel may
// last for only a part of them. That run could have begun at any round, and its chance allows for it.
func clearest(rounds []*round, gain func(*round) float64, test func([]*round) float64) stretch {
	const stretchShare = 0.2 // of the allowance; the rest is for the whole
	best := stretch{rounds: rounds, own: test(rounds) / (1 - stretchShare)}
	var run chance.Run
	for _, r := range rounds {
		run.Add(r.Date, gain(r))
	}
	if sum, from, to := run.Best(); sum > 0 {
		some := slices.DeleteFunc(slices.Clone(rounds), func(r *round) bool { return r.Date < from || r.Date > to })
		if own := float64(len(rounds)) * test(some) / stretchShare; own <= best.own {
			best = stretch{rounds: some, own: own}
		}
	}
	f := best.finding()
	best.which = sharedTenders(len(best.rounds), len(rounds), f.from, f.to)
	return best
}

func (s stretch) finding() finding {
	return finding{own: s.own, from: s.rounds[0].Date, to: s.rounds[len(s.rounds)-1].Date}
}

func mean(rounds []*round, value func(*round) float64) (sum float64) {
	for _, r := range rounds {
		sum += value(r)
	}
	return sum / float64(len(rounds))
}

// sharedTenders names some of all the shared tenders that a test could use, and says so where they were picked from more.
func sharedTenders(some, all int, from, to tender.Date) string {
	var days string
	switch {
	case !to.Known():
	case !from.Known():
		days = " up to " + to.String()
	case from == to:
		days = " on " + to.String()
	default:
		days = " from " + from.String() + " to " + to.String()
	}
	if some < all {
		days += " (the worst stretch of " + wording.Count(all) + ")"
	}
	return wording.Plural(some, "shared tender") + days
}
