package tender

import (
	"iter"
	"slices"
	"strings"
	"time"
)

// Findings holds the verdicts that no other has replaced. The zero value is ready.
//
// A person's finding replaces a file's label, and never the reverse. Otherwise the later verdict replaces the earlier on
// the same tender, or on the same firm where its period covers the earlier one's.
type Findings struct {
	holding map[string][]Verdict // by tender or by firm, each dated as it counts
	// given holds, by the same keys, what may hold again once another is withdrawn.
	given map[string][]publishedVerdict
}

type publishedVerdict struct {
	Verdict
	published time.Time
}

// Add takes a normalized verdict that was published at the given time, and reports whether it changes what
// is known. Of two on one subject that count from the same time, the one added later holds.
func (f *Findings) Add(v Verdict, published time.Time) (changed bool) {
	if f.holding == nil {
		f.holding = map[string][]Verdict{}
		f.given = map[string][]publishedVerdict{}
	}
	party := v.party()
	if v.Withdrawn {
		return f.withdraw(party, &v)
	}
	f.given[party] = append(f.given[party], publishedVerdict{v, published})
	return f.weigh(party, v, published)
}

func (f *Findings) withdraw(party string, v *Verdict) (changed bool) {
	before := f.holding[party]
	delete(f.holding, party)
	f.given[party] = slices.DeleteFunc(f.given[party], func(earlier publishedVerdict) bool { return v.TakesBack(earlier.Verdict) })
	for _, left := range f.given[party] {
		f.weigh(party, left.Verdict, left.published)
	}
	return !slices.Equal(before, f.holding[party])
}

// weigh lets a verdict replace those that hold, unless one of them replaces it.
func (f *Findings) weigh(party string, v Verdict, published time.Time) (changed bool) {
	v.DecidedAt = v.CountsFrom(published)
	held := f.holding[party]
	for i := range held {
		if held[i].replaces(&v) && !v.replaces(&held[i]) {
			return held[i].keepInAudit(&v)
		}
	}
	var kept, replaced []Verdict
	for _, old := range held {
		if v.replaces(&old) {
			v.keepInAudit(&old)
			replaced = append(replaced, old)
		} else {
			kept = append(kept, old)
		}
	}
	f.holding[party] = append(kept, v)
	return len(replaced) != 1 || !v.samePeriod(&replaced[0]) || v.Label != replaced[0].Label || v.Selection != replaced[0].Selection
}

// party is the same for the verdicts on one tender, and for those on one firm whatever their periods.
func (v *Verdict) party() string {
	if v.OnFirm() {
		return Join(v.Market, v.BidderID)
	}
	return v.String()
}

// replaces takes two verdicts on one party. Those of one instant, as the rows of one file are, stand side by side
// unless they have the same period.
func (v *Verdict) replaces(other *Verdict) bool {
	switch {
	case !v.covers(other):
		return false
	case v.Rank() != other.Rank():
		return v.Rank() > other.Rank()
	case v.DecidedAt.Equal(other.DecidedAt):
		return v.samePeriod(other)
	}
	return v.DecidedAt.After(other.DecidedAt)
}

func (v *Verdict) covers(other *Verdict) bool {
	return !v.OnFirm() || v.From <= other.From && (!v.To.Known() || other.To.Known() && v.To >= other.To)
}

func (v *Verdict) samePeriod(other *Verdict) bool { return v.covers(other) && other.covers(v) }

// keepInAudit makes sure that a second look does not take a tender out of the sample. It reports whether v changed.
func (v *Verdict) keepInAudit(replaced *Verdict) bool {
	if replaced.Selection != SelectedByAudit || v.Selection == SelectedByAudit {
		return false
	}
	v.Selection = SelectedByAudit
	return true
}

// OnTender returns the verdict that holds on a tender.
func (f *Findings) OnTender(k Key) (Verdict, bool) {
	if held := f.holding[k.String()]; len(held) > 0 {
		return held[0], true
	}
	return Verdict{}, false
}

// Holds reports whether a verdict that was added has not been replaced.
func (f *Findings) Holds(v Verdict, published time.Time) bool {
	return slices.ContainsFunc(f.holding[v.party()], func(held Verdict) bool {
		same := held.DecidedAt.Equal(v.CountsFrom(published))
		held.DecidedAt, held.Selection = v.DecidedAt, v.Selection
		return same && held == v
	})
}

// All yields the verdicts that hold, in no order.
func (f *Findings) All() iter.Seq[Verdict] {
	return func(yield func(Verdict) bool) {
		for _, held := range f.holding {
			for _, v := range held {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// OnFirms returns the findings on firms that hold once each spelling is replaced by its firm's id.
func (f *Findings) OnFirms(idOf func(spelling string) string) *Findings {
	verdicts := slices.DeleteFunc(slices.Collect(f.All()), func(v Verdict) bool { return !v.OnFirm() })
	// The order decides between those of one time, so it must not be left to chance.
	slices.SortFunc(verdicts, func(a, b Verdict) int { return strings.Compare(a.BidderID, b.BidderID) })
	merged := new(Findings)
	for _, v := range verdicts {
		v.BidderID = idOf(v.BidderID)
		merged.Add(v, v.DecidedAt)
	}
	return merged
}
