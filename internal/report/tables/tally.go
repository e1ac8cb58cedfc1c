package tables

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Obstacles counts the tenders that could not be assessed, by the kind of reason.
type Obstacles struct {
	// ListedBy, if set, names what lists every tender's reason. The summary points to it where it leaves details out.
	ListedBy string

	total int
	kinds map[string]*obstacle
}

// obstacle is a count, and the tender with the lowest id among those counted.
type obstacle struct {
	count            int
	tenderID, reason string
}

// Add counts one tender.
func (o *Obstacles) Add(k tender.Key, reason string) {
	if o.kinds == nil {
		o.kinds = map[string]*obstacle{}
	}
	kind := score.KindOfReason(reason)
	held := o.kinds[kind]
	if held == nil {
		held = &obstacle{}
		o.kinds[kind] = held
	}
	if held.count == 0 || k.TenderID < held.tenderID {
		held.tenderID, held.reason = k.TenderID, reason
	}
	held.count++
	o.total++
}

// Total counts the tenders.
func (o *Obstacles) Total() int { return o.total }

// String lists the kinds, the commonest first. That of a single tender is given in full.
func (o *Obstacles) String() string {
	if o.total == 0 {
		return ""
	}
	kinds := slices.SortedFunc(maps.Keys(o.kinds), func(a, b string) int {
		return cmp.Or(o.kinds[b].count-o.kinds[a].count, strings.Compare(a, b))
	})
	var text strings.Builder
	text.WriteString("Not assessable:\n")
	abridged := false
	for _, kind := range kinds {
		held, which := o.kinds[kind], "such as"
		if held.count == 1 {
			kind, which = held.reason, "tender"
		}
		abridged = abridged || kind != held.reason
		text.WriteString(wording.Printable(fmt.Sprintf("%9s  %s (%s %s)", wording.Count(held.count), kind, which, held.tenderID)) + "\n")
	}
	if abridged && o.ListedBy != "" {
		text.WriteString(o.ListedBy + " gives each tender's reason in full.\n")
	}
	return text.String()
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
