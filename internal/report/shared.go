package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// sharedTenders returns those that a group's profile counts.
func sharedTenders(from Source, profile *tender.Profile, members []*Entry) (tenders []*Entry, err error) {
	if group := profile.Group; len(group.Rounds) < group.Tenders {
		return searchMembers(from, group, members)
	}
	for _, round := range profile.Group.Rounds {
		t, err := from.Entry(roundRef(profile.Market, round))
		if err != nil {
			return nil, err
		}
		if t.Score != nil {
			tenders = append(tenders, t)
		}
	}
	return tenders, nil
}

// searchMembers serves a group whose profile lists only its latest tenders.
func searchMembers(from Source, group *tender.GroupProfile, members []*Entry) ([]*Entry, error) {
	memberOf := map[string]*Entry{}
	for _, member := range members {
		for _, id := range member.IDs() {
			memberOf[id] = member
		}
	}
	found := map[Ref]*Entry{}
	var lineup tender.Lineup
	for _, member := range members {
		tenders, _, err := from.TendersOf(member, group.To, mostListed)
		if err != nil {
			return nil, err
		}
		for _, t := range tenders {
			lineup.Set(&t.Score.Opening)
			if hasRivalMembers(lineup.Seats, memberOf) {
				found[t.Ref] = t
			}
		}
	}
	latestFirst := slices.SortedFunc(maps.Values(found), func(a, b *Entry) int {
		return cmp.Or(cmp.Compare(b.Score.Date, a.Score.Date), b.Key().Compare(a.Key()))
	})
	return latestFirst[:min(len(latestFirst), group.Tenders, mostListed)], nil
}

func hasRivalMembers(seats []tender.Seat, memberOf map[string]*Entry) bool {
	seats = slices.DeleteFunc(slices.Clone(seats), func(s tender.Seat) bool { return memberOf[s.Firm] == nil })
	for i, a := range seats {
		for _, b := range seats[:i] {
			if a.Rivals(b) && memberOf[a.Firm] != memberOf[b.Firm] {
				return true
			}
		}
	}
	return false
}
