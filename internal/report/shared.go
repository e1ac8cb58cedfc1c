package report

import (
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Part says how a shared tender stands to the figures and the evidence of its group.
type Part string

// The evidence may be about one period, and the tenders outside it may clear the firms.
const (
	InPeriod     Part = "in the period"
	BeforePeriod Part = "before it"
	AfterPeriod  Part = "after it"
	Undated      Part = "undated"
	// NotCompared is a tender in which the members did not meet: it was cancelled, its amounts cannot be compared, their
	// bids were set aside or had a partner in common, or it has too many bidders.
	NotCompared Part = "not compared"
)

// Shared is all the tenders in which two members of a group or more bid. Its profile counts only those InPeriod.
type Shared struct {
	// Tenders are the latest first. Cut is true where there are earlier ones.
	Tenders []SharedTender
	Cut     bool

	members []*Entry // in the order of the profile's firms
}

// SharedTender is one of them.
type SharedTender struct {
	*Entry
	Part Part
	// Members counts those that bid. Winners are the bids that won, and MemberWon is true where a member had a part in one.
	Members   int
	Winners   []Bid
	MemberWon bool
}

// SharedSum sums up one part of a group's tenders.
type SharedSum struct {
	Part                                Part
	From, To                            tender.Date
	Tenders, Flagged, Wins, AssumedWins int
}

// membersOf reads the entries of a group's firms.
func membersOf(from Source, group *Entry) (members []*Entry, err error) {
	for _, m := range group.Profile.Group.Firms {
		firm, err := from.Entry(FirmRef(group.Market, m.BidderID))
		if err != nil {
			return nil, err
		}
		members = append(members, firm)
	}
	return members, nil
}

// SharedTenders reads those of an entry that has a group's profile.
func SharedTenders(from Source, group *Entry) (*Shared, error) {
	members, err := membersOf(from, group)
	if err != nil {
		return nil, err
	}
	ids := firmIDs{}
	for _, member := range members {
		for _, id := range member.IDs() {
			ids[id] = member.ID
		}
	}
	candidates, more, err := from.TendersOfSeveral(members, mostListed)
	if err != nil {
		return nil, err
	}
	s := &Shared{Cut: more, members: members}
	for _, e := range candidates {
		if t, shared := sharedTender(e, ids); shared {
			s.Tenders = append(s.Tenders, t)
		}
	}
	s.divide(group.Profile.Group)
	return s, nil
}

// sharedTender reports whether two members made different bids in a tender. It leaves the part empty where they met.
func sharedTender(e *Entry, members firmIDs) (t SharedTender, shared bool) {
	t.Entry = e
	bidding := map[string]bool{}
	bids := 0
	for _, b := range bidsOf(&e.Score.Opening, nil, members) {
		own := slices.DeleteFunc(slices.Clone(b.Firms), func(id string) bool { return members[id] == "" })
		again := func(w Bid) bool { return b.BidderID != "" && w.BidderID == b.BidderID } // as in a later round
		if b.Won && !slices.ContainsFunc(t.Winners, again) {
			t.Winners = append(t.Winners, b)
			t.MemberWon = t.MemberWon || len(own) > 0
		}
		if len(own) == 0 || !b.Status.Made() {
			continue
		}
		bids++
		for _, id := range own {
			bidding[id] = true
		}
	}
	t.Members = len(bidding)
	if !met(members.rename(e.Score.Opening), members) {
		t.Part = NotCompared
	}
	return t, bids > 1 && t.Members > 1
}

// met reports whether two members bid against each other.
func met(o *tender.Opening, members firmIDs) bool {
	var lineup tender.Lineup
	lineup.Set(o)
	if max(len(lineup.Amounts), len(lineup.Seats)) > groups.MaxBidders {
		return false
	}
	seats := slices.DeleteFunc(lineup.Seats, func(s tender.Seat) bool { return members[s.Firm] == "" })
	return slices.ContainsFunc(seats, func(s tender.Seat) bool { return slices.ContainsFunc(seats, s.Rivals) })
}

// divide gives their parts to the tenders in which members met.
func (s *Shared) divide(g *tender.GroupProfile) {
	inPeriod := 0
	for i := range s.Tenders {
		t := &s.Tenders[i]
		switch day := t.Score.Date; {
		case t.Part == NotCompared:
		case !day.Known() && inPeriod >= g.Tenders: // these come last, and a period has them only if it has no start
			t.Part = Undated
		case day.Known() && day < g.From:
			t.Part = BeforePeriod
		case day > g.To:
			t.Part = AfterPeriod
		default:
			t.Part = InPeriod
			inPeriod++
		}
	}
}

// Sums sums up each part that has any tenders.
func (s *Shared) Sums() (sums []SharedSum) {
	for _, part := range []Part{InPeriod, BeforePeriod, AfterPeriod, Undated, NotCompared} {
		sum := SharedSum{Part: part}
		for _, t := range slices.Backward(s.Tenders) {
			if t.Part == part {
				sum.add(t)
			}
		}
		if sum.Tenders > 0 {
			sums = append(sums, sum)
		}
	}
	return sums
}

func (s *SharedSum) add(t SharedTender) {
	if !s.From.Known() {
		s.From = t.Score.Date
	}
	s.To = t.Score.Date
	s.Tenders++
	if t.Score.Status == tender.Flagged {
		s.Flagged++
	}
	if t.MemberWon {
		s.Wins++
	}
	if t.MemberWon && t.Winners[0].Assumed {
		s.AssumedWins++
	}
}

// Outside counts the tenders that the group's figures leave out.
func (s *Shared) Outside() (n int) {
	for _, t := range s.Tenders {
		if t.Part != InPeriod {
			n++
		}
	}
	return n
}

// Latest are the tenders that a page of the console lists.
func (s *Shared) Latest() []SharedTender {
	const most = 500
	return s.Tenders[:min(len(s.Tenders), most)]
}

func (s *Shared) entries() []*Entry {
	entries := make([]*Entry, len(s.Tenders))
	for i, t := range s.Tenders {
		entries[i] = t.Entry
	}
	return entries
}
