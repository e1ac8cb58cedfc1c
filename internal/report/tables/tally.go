package tables

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Obstacles counts the tenders that could not be assessed, by reason.
type Obstacles struct {
	// ListedBy, if set, names what lists every tender's reason. The summary points to it where it leaves some out.
	ListedBy string

	total   int
	counts  map[string]int
	example map[string]string
}

// Add counts one tender.
func (o *Obstacles) Add(k tender.Key, reason string) {
	if o.counts == nil {
		o.counts = map[string]int{}
		o.example = map[string]string{}
	}
	o.total++
	o.counts[reason]++
	if o.counts[reason] == 1 || k.TenderID < o.example[reason] {
		o.example[reason] = k.TenderID
	}
}

// String lists the commonest reasons.
func (o *Obstacles) String() string {
	const most = 8
	if o.total == 0 {
		return ""
	}
	reasons := slices.SortedFunc(maps.Keys(o.counts), func(a, b string) int {
		return cmp.Or(o.counts[b]-o.counts[a], strings.Compare(a, b))
	})
	text := "Not assessable:\n"
	rest := o.total
	for _, reason := range reasons[:min(most, len(reasons))] {
		which := "such as"
		if o.counts[reason] == 1 {
			which = "tender"
		}
		text += wording.Printable(fmt.Sprintf("%9s  %s (%s %s)", wording.Count(o.counts[reason]), reason, which, o.example[reason])) + "\n"
		rest -= o.counts[reason]
	}
	if rest == 0 {
		return text
	}
	text += fmt.Sprintf("%9s  for other reasons", wording.Count(rest))
	if o.ListedBy != "" {
		text += ", which " + o.ListedBy + " lists"
	}
	return text + "\n"
}

// Tally counts scores by status.
type Tally struct {
	Flagged, Clear int
	Obstacles      Obstacles
}

// Add counts one score.
func (o *Tally) Add(s *tender.Score) {
	switch s.Status {
	case tender.Flagged:
		o.Flagged++
	case tender.Clear:
		o.Clear++
	default:
		o.Obstacles.Add(s.Key, strings.Join(s.Reasons, "; "))
	}
}

// Total counts all the scores.
func (o *Tally) Total() int { return o.Flagged + o.Clear + o.Obstacles.total }

// String is a summary for people.
func (o *Tally) String() string {
	return fmt.Sprintf("%s: %s flagged, %s clear, %s not assessable.\n%s", wording.Plural(o.Total(), "tender"),
		wording.Count(o.Flagged), wording.Count(o.Clear), wording.Count(o.Obstacles.total), &o.Obstacles)
}
