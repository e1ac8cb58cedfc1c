package groups

import (
	"fmt"
	"math"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Against says what speaks against an agreement among some firms, over all their shared tenders. The evidence is that of
// their profile.
func (e *Examiner) Against(firms []uint32, evidence []tender.Evidence) (facts []string) {
	e.convene(firms)
	if len(e.rounds) == 0 {
		return nil
	}
	for _, fact := range []string{withinChance(evidence), e.clearTenders(), e.lostTenders(), e.bystanders(), e.strangers()} {
		if fact != "" {
			facts = append(facts, fact)
		}
	}
	return facts
}

func withinChance(evidence []tender.Evidence) string {
	var signals []string
	for _, each := range evidence {
		if each.Chance > chance.Level {
			signals = append(signals, each.Signal)
		}
	}
	if len(signals) == 0 {
		return ""
	}
	return fmt.Sprintf("taken alone, %d of the %d signals that were tested show no more than chance: %s", len(signals), len(evidence), strings.Join(signals, ", "))
}

func (e *Examiner) clearTenders() string {
	unflagged := e.where(func(r *round) bool { return !r.Flagged && !math.IsNaN(r.Score) })
	if len(unflagged) == 0 {
		return ""
	}
	return fmt.Sprintf("the screen found no lead in %s of all their %s", wording.Count(len(unflagged)), wording.Plural(len(e.rounds), "shared tender"))
}

func (e *Examiner) lostTenders() string {
	lost := e.where(func(r *round) bool { return !r.alone && !r.won() })
	if len(lost) == 0 {
		return ""
	}
	open := e.where(func(r *round) bool { return !r.alone })
	return fmt.Sprintf("other firms bid too in %s, and in %s of those no member won", wording.Plural(len(open), "shared tender"), wording.Count(len(lost)))
}

func (e *Examiner) bystanders() string {
	const mostNamed = 6
	rounds := make([]int, len(e.members))
	for _, r := range e.rounds {
		for _, s := range r.seats {
			rounds[e.place(s)]++
		}
	}
	var names []string
	for i, firm := range e.members {
		if rounds[i] < leastRounds {
			names = append(names, wording.Firm(e.FirmName(firm)))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "these bid in one shared tender at most, so the evidence says next to nothing of them: " + wording.List(names, mostNamed)
}

func (e *Examiner) strangers() string {
	var pairs, unmet int
	e.eachPair(func(_, _, shared int) {
		pairs++
		if shared == 0 {
			unmet++
		}
	})
	if unmet == 0 {
		return ""
	}
	return fmt.Sprintf("%s of the %s pairs of them never bid against each other", wording.Count(unmet), wording.Count(pairs))
}
