package overcharge

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	// mostSteps bounds the work, which grows with the square of the steps. Over eight years, a step is a month.
	mostSteps = 100
	// leastTenders is the fewest shared tenders that make a period, and the fewest wins that give an overcharge.
	leastTenders = 4
	// tail is the probability on each side of an interval.
	tail = 0.05
)

// These describe the signals other than the price: what conduct typically adds, and how far honest firms' years differ.
// The first two are shares of tenders, and the rest are on the normal scale.
const (
	shareRise, shareYearly = 0.3, 0.1
	coverRise, coverYearly = 1, 0.2
	coverLevel             = 0.5 // firms with like costs bid alike
)

// period runs from one step to another, both included.
type period struct{ first, last int }

// weighed is a period with the probability that it is the true one.
type weighed struct {
	period
	weight float64
}

// step is a few days on which members bid.
type step struct {
	from, to                tender.Date
	firstShared, lastShared tender.Date
	shared                  int
}

// visit is an encounter with its tender and its step.
type visit struct {
	groups.Encounter
	*history.Tender
	step int
}

func (v visit) reading(value float64) reading { return reading{v.step, v.Year, value} }

// timeline is a group's tenders in steps of time.
type timeline struct {
	visits []visit
	steps  []step
}

// newTimeline leaves out the undated tenders, unless most of the shared ones are. All are then in one undated step.
func newTimeline(m *history.Market, encounters []groups.Encounter) *timeline {
	var line timeline
	var dated, undated int
	for _, e := range encounters {
		t := m.Tender(e.At)
		line.visits = append(line.visits, visit{Encounter: e, Tender: t})
		if e.Shared && t.Date.Known() {
			dated++
		} else if e.Shared {
			undated++
		}
	}
	if dated <= undated {
		line.steps = []step{{shared: dated + undated}}
		return &line
	}
	line.visits = slices.DeleteFunc(line.visits, func(v visit) bool { return !v.Date.Known() })
	start := line.visits[0].Date
	days := (line.visits[len(line.visits)-1].Date-start)/mostSteps + 1
	for _, visits := range runs(line.visits, func(v visit) int { return int((v.Date - start) / days) }) {
		line.addStep(visits)
	}
	return &line
}

func (l *timeline) addStep(visits []visit) {
	s := step{from: visits[0].Date, to: visits[len(visits)-1].Date}
	for i, v := range visits {
		visits[i].step = len(l.steps)
		if !v.Shared {
			continue
		}
		if s.shared == 0 {
			s.firstShared = v.Date
		}
		s.lastShared = v.Date
		s.shared++
	}
	l.steps = append(l.steps, s)
}

func (l *timeline) whole() period { return period{0, len(l.steps) - 1} }

func (l *timeline) shared(p period) (count int) {
	for _, s := range l.steps[p.first : p.last+1] {
		count += s.shared
	}
	return count
}

// byYearsOnly reports whether the dates give no more than the year.
func (l *timeline) byYearsOnly() bool {
	return !slices.ContainsFunc(l.visits, func(v visit) bool { return v.Date.Time().YearDay() != 1 })
}

// meetings is the signal of how often members bid against each other.
func (l *timeline) meetings() *signal {
	readings := make([]reading, len(l.visits))
	for i, v := range l.visits {
		readings[i] = v.reading(0)
		if v.Shared {
			readings[i].value = 1
		}
	}
	share := float64(l.shared(l.whole())+1) / float64(len(l.visits)+2)
	return newSignal(len(l.steps), readings, unknown, scatter(readings, share*(1-share))+shareYearly*shareYearly*perYear(readings), shareRise)
}

// cover is the signal of how like cover bids theirs then are.
func (l *timeline) cover() *signal {
	var readings []reading
	for _, v := range l.visits {
		if !math.IsNaN(v.Cover) {
			readings = append(readings, v.reading(v.Cover))
		}
	}
	return newSignal(len(l.steps), readings, coverLevel*coverLevel, scatter(readings, 1)+coverYearly*coverYearly*perYear(readings), coverRise)
}

// candidates lists the periods with their prior weights. The conduct is as likely to have begun before the members' first
// tender as with any of their later shared ones, and likewise for its end.
func (l *timeline) candidates() (periods []weighed) {
	whole := l.whole()
	inner := 1 / float64(len(l.steps))
	for first := range l.steps {
		shared := 0
		for last := first; last <= whole.last && (first == 0 || l.steps[first].shared > 0); last++ {
			shared += l.steps[last].shared
			if shared < leastTenders || last < whole.last && l.steps[last].shared == 0 {
				continue
			}
			p := weighed{period{first, last}, 1}
			if first > 0 {
				p.weight *= inner
			}
			if last < whole.last {
				p.weight *= inner
			}
			periods = append(periods, p)
		}
	}
	return periods
}

// weigh gives each period its posterior probability, and reports whether conduct in any explains the signals better than
// none at all does. Where it does not, there is only the whole.
func (l *timeline) weigh(signals []*signal) (periods []weighed, supported bool) {
	periods = l.candidates()
	supports := make([]float64, len(periods))
	for i, p := range periods {
		for _, s := range signals {
			supports[i] += s.support(p.period)
		}
	}
	best := slices.Max(supports)
	var prior, posterior float64
	for i := range periods {
		prior += periods[i].weight
		periods[i].weight *= math.Exp(supports[i] - best)
		posterior += periods[i].weight
	}
	if best+math.Log(posterior/prior) <= 0 {
		return []weighed{{l.whole(), 1}}, false
	}
	for i := range periods {
		periods[i].weight /= posterior
	}
	return periods, true
}

// quantile gives the first and the last step beneath which a share of the probability lies.
func (l *timeline) quantile(periods []weighed, share float64) period {
	firsts, lasts := make([]float64, len(l.steps)), make([]float64, len(l.steps))
	for _, p := range periods {
		firsts[p.first] += p.weight
		lasts[p.last] += p.weight
	}
	reach := func(weights []float64) int {
		var sum float64
		for i, weight := range weights {
			sum += weight
			if sum >= share {
				return i
			}
		}
		return len(weights) - 1
	}
	return period{reach(firsts), reach(lasts)}
}

// bounds dates the likeliest period. A change is put midway between the tenders on either side of it.
func (l *timeline) bounds(early, likely, late period) (began, ended Bound) {
	whole := l.whole()
	steps := slices.DeleteFunc(slices.Clone(l.steps[likely.first:likely.last+1]), func(s step) bool { return s.shared == 0 })
	began = Bound{Day: steps[0].firstShared, Open: likely.first == whole.first, Latest: l.steps[late.first].firstShared}
	ended = Bound{Day: steps[len(steps)-1].lastShared, Open: likely.last == whole.last, Earliest: l.steps[early.last].lastShared}
	if early.first > whole.first {
		began.Earliest = l.steps[early.first-1].to
	}
	if late.last < whole.last {
		ended.Latest = l.steps[late.last+1].from
	}
	if l.byYearsOnly() {
		return began, ended
	}
	if !began.Open {
		began.Day -= (began.Day - l.steps[likely.first-1].to - 1) / 2
	}
	if !ended.Open {
		ended.Day += (l.steps[likely.last+1].from - ended.Day - 1) / 2
	}
	return began, ended
}
