package tenders

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/internal/evaluate"
)

// Sample chooses among a market's labelled tenders. Beside the named ones, "k+" takes the collusive tenders with at
// least k cartel members and an outsider. Every sample but AnyBids needs four bids, and keeps all competitive tenders.
type Sample string

// The named samples.
const (
	All      Sample = "all"
	AnyBids  Sample = "any-bids" // two and three bids too
	Complete Sample = "complete" // every bidder is a member
	Strong   Sample = "strong"   // complete, or 4+
)

// bySize are the samples of the paper's table.
var bySize = []Sample{All, Complete, "2+", "3+", "4+", "5+", "6+"}

// UnmarshalText reads a sample's name, in either case.
func (s *Sample) UnmarshalText(text []byte) error {
	*s = Sample(strings.ToLower(strings.TrimSpace(string(text))))
	if s.leastMembers() < 1 && !slices.Contains([]Sample{All, AnyBids, Complete, Strong}, *s) {
		return fmt.Errorf("%q is not a sample: use all, any-bids, complete, strong, or a number of members such as 4+", text)
	}
	return nil
}

// leastMembers is the k of "k+", and otherwise 0.
func (s Sample) leastMembers() int {
	digits, plus := strings.CutSuffix(string(s), "+")
	if k, err := strconv.Atoi(digits); plus && err == nil {
		return k
	}
	return 0
}

func (s Sample) needsMembers() bool { return s != All && s != AnyBids }

func (s Sample) takes(k labelledTender) bool {
	switch {
	case k.bids() < 4:
		return s == AnyBids
	case !k.Collusive || !s.needsMembers():
		return true
	case k.complete():
		return s == Complete || s == Strong
	case s == Strong:
		return k.members >= 4
	}
	return s != Complete && k.members >= s.leastMembers()
}

func (m *Market) knowsMembers() bool {
	return slices.ContainsFunc(m.labelled, func(k labelledTender) bool { return k.Collusive && k.members > 0 })
}

// group is the tenders of one market that a figure is about.
type group struct {
	market  *Market
	sample  Sample
	detail  string // what else sets them apart, if anything
	tenders tenders
}

func (g group) String() string {
	return strings.TrimSuffix(fmt.Sprintf("sample %s, %s", g.sample, g.detail), ", ")
}

// groups returns the samples that have so many tenders of each label, and tells the section why it leaves others out.
func (s *evaluation) groups(m *Market, section *evaluate.Section, least int, usual ...Sample) (groups []group) {
	var memberless []string
	for _, sample := range orElse(s.Samples, usual) {
		g := group{market: m, sample: sample, tenders: m.labelled.where(sample.takes)}
		twin := slices.IndexFunc(groups, func(earlier group) bool { return slices.Equal(earlier.tenders, g.tenders) })
		switch {
		case sample.needsMembers() && !m.knowsMembers():
			memberless = append(memberless, string(sample))
		case twin >= 0:
			section.Skip("%v: it is the same as %v", g, groups[twin])
		case admits(section, g, least):
			groups = append(groups, g)
		}
	}
	if len(memberless) > 0 {
		section.Skip("sample %s: no column cartel_member marks a bid of a collusive tender", strings.Join(memberless, ", "))
	}
	return groups
}

// admits reports whether a group has so many tenders of each label, and otherwise skips it.
func admits(section *evaluate.Section, g group, least int) bool {
	if !g.tenders.holds(least) {
		section.Skip("%v: it has %v tenders, and %d of each are needed", g, g.tenders.counts(), least)
	}
	return g.tenders.holds(least)
}

func orElse[T any](chosen, usual []T) []T {
	if len(chosen) > 0 {
		return chosen
	}
	return usual
}
