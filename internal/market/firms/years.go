package firms

import (
	"cmp"
	"fmt"
	"math"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// stretch sums up a run of a firm's years.
type stretch struct {
	first, last            int // years; 0 is that of undated tenders
	tenders, wins, flagged int
	suspect                int         // flagged, with the firm's bid among those that look coordinated
	from, to               tender.Date // of the first and the last such tender that has a date
	pointed                int         // flagged for how the bids lie, and not on the price alone
	scores                 deviates
	budget                 float64 // the flags that false alarms would give
	cnn, plotted           float64 // the sum of the plots' scores, each times its tenders; and those tenders
}

func (s *stretch) add(t *history.Tender, seat *history.Seat) {
	s.tenders++
	s.wins += seat.Wins()
	if !math.IsNaN(t.Deviate) {
		s.scores.add(t.Deviate)
		s.budget += float64(t.Budget)
	}
	if t.Flagged {
		s.flagged++
	}
	if t.Flagged && !t.OnPriceAlone {
		s.pointed++
	}
	if t.Flagged && seat.Suspect {
		s.suspect++
		s.from = cmp.Or(s.from, t.Date)
		s.to = t.Date
	}
}

func (s *stretch) plot(score float64) {
	if !math.IsNaN(score) {
		s.plotted = float64(s.scores.count)
		s.cnn = score * s.plotted
	}
}

func (s *stretch) extend(next *stretch) {
	s.last = next.last
	s.tenders += next.tenders
	s.wins += next.wins
	s.flagged += next.flagged
	s.suspect += next.suspect
	s.from = cmp.Or(s.from, next.from)
	s.to = max(s.to, next.to)
	s.pointed += next.pointed
	s.scores = deviates{s.scores.sum + next.scores.sum, s.scores.count + next.scores.count}
	s.budget += next.budget
	s.cnn += next.cnn
	s.plotted += next.plotted
}

// plotScore is NaN where no year has a plot.
func (s *stretch) plotScore() float64 { return chance.Digits(s.cnn/s.plotted, 4) }

// worst returns all the years together, and the run of them whose tenders look worst, so that a cartel of two years is
// not lost among ten honest ones. That run has MinTenders scores or more, unless all the years have fewer.
func worst(years []stretch) (all, run stretch) {
	found := false
	for i := range years {
		s := stretch{first: years[i].first}
		for j := i; j < len(years); j++ {
			s.extend(&years[j])
			if s.scores.count >= MinTenders && (!found || s.scores.shrunk() > run.scores.shrunk()) {
				run, found = s, true
			}
		}
		if i == 0 {
			all = s
		}
	}
	if !found {
		return all, all
	}
	return all, run
}

func (s *stretch) during() string {
	switch {
	case s.last == 0:
		return ""
	case s.first == 0:
		return fmt.Sprintf(" up to %d", s.last)
	case s.first == s.last:
		return fmt.Sprintf(" in %d", s.last)
	}
	return fmt.Sprintf(" in %d-%d", s.first, s.last)
}
