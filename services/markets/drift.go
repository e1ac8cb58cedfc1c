package markets

import (
	"cmp"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Every tender moves most figures of its market a little. One may lie this far from what was last published. Statuses,
// members, words, dates and a subject's own counts never drift.
const (
	// mostScoreDrift, with the 0.005 that the trainer allows a firm, keeps a score within 0.01 of the file's.
	mostScoreDrift = 0.004
	// mostDetailDrift is for the scores that a profile lists beside its own. The trainer moves them by 0.01 at a time.
	mostDetailDrift = 0.025
	// mostEstimateDrift is a share of an expected count or a statistic, and comes on top of a step of its last digit.
	mostEstimateDrift = 0.05
	// mostCountDrift is a share of a whole number in a sentence, such as the tenders compared with. Below 50 none drifts.
	mostCountDrift = 0.02
	// mostChanceDrift is a factor. Chances are told to one digit, so the step from 1 to 2 is mere rounding.
	mostChanceDrift = 2.1
)

// Each of these puts a figure in units of the drift that it is allowed.
func asScore(x float64) float64    { return x / mostScoreDrift }
func asDetail(x float64) float64   { return x / mostDetailDrift }
func asCount(x float64) float64    { return math.Log(x) / math.Log1p(mostCountDrift) }
func asChance(x float64) float64   { return math.Log(x) / math.Log(mostChanceDrift) }
func asExpected(x float64) float64 { return asEstimate(x, 0.1) }
func asObserved(x float64) float64 { return asEstimate(x, 0.005) }

func asEstimate(x, step float64) float64 {
	return math.Copysign(math.Log1p(mostEstimateDrift*math.Abs(x)/step), x) / mostEstimateDrift
}

// figures are those of an event that may drift, the priority first. Its methods move them here out of a shallow copy of
// the event, which leaves its gist. They change nothing that the copy points to.
type figures []float32

func (list *figures) take(scale func(float64) float64, numbers ...*float64) {
	for _, at := range numbers {
		*list = append(*list, float32(scale(*at)))
		*at = 0
	}
}

// takeSubject leaves a tender's own score, since the trainer has allowed that all the drift it may have.
func (list *figures) takeSubject(kind tender.Subject, priority, score *float64, reasons *[]string) {
	list.take(asScore, priority)
	if kind == tender.OfTender {
		return
	}
	list.take(asScore, score)
	for reason := range edited(reasons) {
		list.takeSentence(reason)
	}
}

func (list *figures) takeFlag(f *tender.Flag) {
	list.takeSubject(f.Kind, &f.Priority, &f.Score, &f.Reasons)
}

func (list *figures) takeProfile(p *tender.Profile) {
	list.takeSubject(p.Kind, &p.Priority, &p.Score, &p.Reasons)
	for e := range edited(&p.Evidence) {
		list.take(asObserved, &e.Observed, &e.Expected)
		list.take(asChance, &e.Chance)
		list.takeSentence(&e.Text)
	}
	if p.Firm != nil {
		p.Firm = new(*p.Firm)
		list.takeFirm(p.Firm)
	}
	if p.Group != nil {
		p.Group = new(*p.Group)
		list.takeGroup(p.Group)
	}
}

// takeFirm sorts the co-bidders, since their order follows figures that drift.
func (list *figures) takeFirm(f *tender.FirmProfile) {
	for part := range edited(&f.Parts) {
		list.take(asDetail, &part.Score, &part.Weight)
	}
	for period := range edited(&f.Periods) {
		list.take(asDetail, &period.Score, &period.TenderScore)
	}
	f.CoBidders = slices.SortedFunc(slices.Values(f.CoBidders), func(a, b tender.CoBidder) int { return cmp.Compare(a.BidderID, b.BidderID) })
	for i := range f.CoBidders {
		list.take(asExpected, &f.CoBidders[i].Expected)
		list.take(asChance, &f.CoBidders[i].Chance)
	}
}

func (list *figures) takeGroup(g *tender.GroupProfile) {
	g.Pairs = slices.SortedFunc(slices.Values(g.Pairs), func(a, b tender.Pair) int { return cmp.Or(a.A-b.A, a.B-b.B) })
	for i := range g.Pairs {
		list.take(asExpected, &g.Pairs[i].Expected)
		list.take(asChance, &g.Pairs[i].Chance)
	}
	for round := range edited(&g.Rounds) {
		list.take(asDetail, &round.Score)
	}
}

// figureInSentence matches a word that is a number, and so no part of a date. Four digits with no comma may be a year.
var figureInSentence = regexp.MustCompile(`^(\d{1,3}(?:,\d{3})*)(\.\d+)?[%,;)]*$`)

const beforeChance = "(chance: 1 in "

func (list *figures) takeSentence(sentence *string) {
	var gist strings.Builder
	for word := range strings.SplitSeq(*sentence, " ") {
		if word == "below" && strings.HasSuffix(gist.String(), " % ") { // it is the sign of the figure before it
			(*list)[len(*list)-1] *= -1
			word = "above"
		}
		if parts := matchFigure(word); parts != nil {
			whole, decimals := parts[1], parts[2]
			x, _ := strconv.ParseFloat(strings.ReplaceAll(whole, ",", "")+decimals, 64)
			scale := asCount
			if decimals != "" || strings.Contains(word, "%") {
				scale = func(x float64) float64 { return asEstimate(x, math.Pow10(min(0, 1-len(decimals)))) }
			} else if strings.HasSuffix(gist.String(), beforeChance) {
				scale = asChance
			}
			// The 1 of a chance is one of the words.
			if !strings.HasSuffix(gist.String(), "(chance: ") {
				list.take(scale, &x)
				word = word[len(whole)+len(decimals):]
			}
		}
		gist.WriteString(word)
		gist.WriteByte(' ')
	}
	*sentence = gist.String()
}

func matchFigure(word string) []string {
	if word == "" || word[0] < '0' || word[0] > '9' {
		return nil
	}
	return figureInSentence.FindStringSubmatch(word)
}

// edited replaces a list by its copy, and yields each item of that.
func edited[T any](list *[]T) iter.Seq[*T] {
	*list = slices.Clone(*list)
	return func(yield func(*T) bool) {
		for i := range *list {
			if !yield(&(*list)[i]) {
				return
			}
		}
	}
}
