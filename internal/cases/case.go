package cases

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Case is a case as its steps have left it.
type Case struct {
	ID, Market   string
	Title, Owner string
	Status       tender.CaseStatus
	// Firms and Tenders are in the order in which they were added. A firm has the id that it had then.
	Firms   []string
	Tenders []tender.CaseTender
	// Steps are all but those that only record what was seen, the oldest first.
	Steps []tender.CaseChange

	seen map[string]Marks // by person
}

// Latest is the last of its steps.
func (c *Case) Latest() *tender.CaseChange { return &c.Steps[len(c.Steps)-1] }

// Notes lists the steps that have a note, the oldest first.
func (c *Case) Notes() []tender.CaseChange {
	return slices.DeleteFunc(slices.Clone(c.Steps), func(step tender.CaseChange) bool { return step.Note == "" })
}

// ChosenFromBids reports whether a look at the bids may have added a firm or removed one. A test of the firms must then
// allow for that search.
func (c *Case) ChosenFromBids() bool {
	return slices.ContainsFunc(c.Steps, func(step tender.CaseChange) bool { return len(step.Firms) > 0 && !step.Beforehand })
}

// SeenBy is what a person was shown when they last opened the case. It is empty if they never have.
func (c *Case) SeenBy(person string) Marks { return c.seen[person] }

// after returns the case as one more step leaves it. What readers see of c stays as it is.
func (c *Case) after(step *tender.CaseChange) *Case {
	next := *c
	if step.Step == tender.CaseSeen {
		next.seen = map[string]Marks{}
		maps.Copy(next.seen, c.seen)
		next.seen[step.By] = parseMarks(step.Seen)
		return &next
	}
	next.Steps = append(c.Steps, *step) // readers of c look no further than its length
	next.Title = cmp.Or(step.Title, c.Title)
	next.Owner = cmp.Or(step.Owner, c.Owner, step.By)
	next.Status = cmp.Or(step.Status, c.Status, tender.CaseOpen)
	if step.Step == tender.CaseNarrowed {
		next.Firms = without(c.Firms, step.Firms)
		next.Tenders = without(c.Tenders, step.Tenders)
	} else {
		next.Firms = with(c.Firms, step.Firms)
		next.Tenders = with(c.Tenders, step.Tenders)
	}
	return &next
}

func with[T comparable](held, added []T) []T {
	for _, item := range added {
		if !slices.Contains(held, item) {
			held = append(held, item)
		}
	}
	return held
}

func without[T comparable](held, removed []T) []T {
	return slices.DeleteFunc(slices.Clone(held), func(item T) bool { return slices.Contains(removed, item) })
}
