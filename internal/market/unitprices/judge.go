package unitprices

import (
	"iter"

	"github.com/bidscreen/bidscreen/internal/market/chance"
)

// Finding is two rivals in one tender whose prices match far more than is usual.
type Finding struct {
	// A and B are the numbers that Compare was given. A's bid is the lower.
	A, B uint32
	Likeness
	Count
	// Ratio is that of B's prices to A's, where they are proportional.
	Ratio float64
	// Usual is the market's median share of matches, or NaN where the market is too small to tell.
	Usual float64
	// TwoBids is true where no third bid could show which prices the buyer fixed.
	TwoBids bool
	// Meetings counts the tenders in which the two firms' prices were compared.
	Meetings int
}

// Judge finds the pairs that are beyond chance in a market's tenders, and returns them under their tenders' keys. firmOf
// gives, for each number that Compare was given, that of its firm under all its spellings.
func Judge(tenders map[int]*Tender, firmOf []uint32) map[int][]Finding {
	j := judge{firmOf: firmOf, meetings: map[couple]int{}}
	for _, t := range tenders {
		j.countMeetings(t)
	}
	j.survey(tenders)
	found := map[int][]Finding{}
	for key, t := range tenders {
		if findings := j.findings(t); findings != nil {
			found[key] = findings
		}
	}
	return found
}

type judge struct {
	firmOf   []uint32
	meetings map[couple]int
	tests    float64
	// equalOfTwo is for tenders of two bids. It counts as matches the prices that all bidders gave in other tenders, so a
	// buyer's habit of fixing prices raises it.
	equal, equalOfTwo, proportional norm
}

// couple is two firms, the lesser number first.
type couple [2]uint32

func (j *judge) coupleOf(a, b uint32) couple {
	return couple{min(j.firmOf[a], j.firmOf[b]), max(j.firmOf[a], j.firmOf[b])}
}

// rivals yields a tender's pairs of bids, but for those that turn out to share a firm under two spellings.
func (j *judge) rivals(t *Tender) iter.Seq[*pair] {
	return func(yield func(*pair) bool) {
		for i := range t.pairs {
			p := &t.pairs[i]
			shared := false
			for a, b := range t.firmsOf(p) {
				shared = shared || j.firmOf[a] == j.firmOf[b]
			}
			if !shared && !yield(p) {
				return
			}
		}
	}
}

// firmsOf yields each firm of one bid with each of the other.
func (t *Tender) firmsOf(p *pair) iter.Seq2[uint32, uint32] {
	return func(yield func(a, b uint32) bool) {
		for _, a := range t.firms[p.a] {
			for _, b := range t.firms[p.b] {
				if !yield(a, b) {
					return
				}
			}
		}
	}
}

func (j *judge) countMeetings(t *Tender) {
	met := map[couple]bool{}
	for p := range j.rivals(t) {
		j.tests += float64(likenesses)
		for a, b := range t.firmsOf(p) {
			met[j.coupleOf(a, b)] = true
		}
	}
	for c := range met {
		j.meetings[c]++
	}
}

// survey finds what is usual. No tender and no two firms have more than one vote in all, so that neither a crowded tender
// nor two firms that always copy can make their own ways the market's.
func (j *judge) survey(tenders map[int]*Tender) {
	var equal, equalOfTwo, proportional poll
	for _, t := range tenders {
		for p := range j.rivals(t) {
			parts := len(t.pairs)
			for a, b := range t.firmsOf(p) {
				parts = max(parts, j.meetings[j.coupleOf(a, b)])
			}
			weight := 1 / float64(parts)
			same := p.matches[Equal]
			if !t.twoBids() {
				equal.add(same, weight)
			}
			equalOfTwo.add(Match{same.plus(t.unanimous.Count), same.telling.plus(t.unanimous.telling)}, weight)
			proportional.add(p.matches[Proportional], weight)
		}
	}
	j.equal = equal.norm(cautiousEqual)
	j.equalOfTwo = equalOfTwo.norm(cautiousEqual)
	j.proportional = proportional.norm(cautiousProportional)
}

func (j *judge) normOf(t *Tender, l Likeness) norm {
	switch {
	case l == Proportional:
		return j.proportional
	case t.twoBids():
		return j.equalOfTwo
	}
	return j.equal
}

// beyondChance is a binomial test, with Bonferroni's allowance for all the market's pairs. Any item could have given the
// ratio, so each is a test more, and the one that did is no match.
func (j *judge) beyondChance(m Match, l Likeness, usual norm) bool {
	matched, of, tests := int(m.telling.Matched), int(m.telling.Of), j.tests
	if matched < leastItems {
		return false
	}
	if l == Proportional {
		matched--
		of--
		tests *= float64(m.Of)
	}
	return chance.Among(tests, chance.Binomial(matched, of, usual.ordinary)) <= chance.Level
}

// mostFindings bounds those of one tender, as its pairs grow with the square of its bidders.
const mostFindings = 5000

// findings gives one for each likeness and two firms.
func (j *judge) findings(t *Tender) (findings []Finding) {
	for l := range likenesses {
		usual := j.normOf(t, l)
		named := map[couple]bool{}
		for p := range j.rivals(t) {
			if len(findings) >= mostFindings || !j.beyondChance(p.matches[l], l, usual) {
				continue
			}
			for a, b := range t.firmsOf(p) {
				if c := j.coupleOf(a, b); !named[c] {
					named[c] = true
					findings = append(findings, Finding{a, b, l, p.matches[l].Count, float64(p.ratio), usual.median, t.twoBids(), j.meetings[c]})
				}
			}
		}
	}
	return findings
}
