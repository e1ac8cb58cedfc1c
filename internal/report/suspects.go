package report

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Inquirer is the part of a Source that reads a whole market.
type Inquirer interface {
	// Inquiry fails with ErrStillReading where it would take too long.
	Inquiry(market string) (Inquiry, error)
}

// Inquiry is a market's, as it stood at some time.
type Inquiry struct {
	*market.Inquiry
	// AsOf is when the market was read. It is zero unless events have come since.
	AsOf time.Time
}

// ErrStillReading means that a large market is being read, and that the question can be asked again soon.
var ErrStillReading = errors.New("the market is still being read")

// SuspectsRef names some suspects. They are a group whose id holds its firms, so nothing needs to be stored of them.
func SuspectsRef(in string, s market.Suspects) Ref {
	return GroupRef(in, SuspectsQuery(s).Encode())
}

// SuspectsQuery spells some suspects as the values of an address.
func SuspectsQuery(s market.Suspects) url.Values {
	query := url.Values{"firm": slices.Compact(slices.Sorted(slices.Values(s.IDs)))}
	if s.Afterwards {
		query.Set("chosen", "afterwards")
	}
	return query
}

// SuspectsIn reads what SuspectsQuery wrote.
func SuspectsIn(query url.Values) market.Suspects {
	return market.Suspects{IDs: query["firm"], Afterwards: query.Get("chosen") == "afterwards"}
}

// Suspects reports whether r is from SuspectsRef, and whom it names if so.
func (r Ref) Suspects() (s market.Suspects, named bool) {
	if r.Kind != KindGroup || !strings.Contains(r.ID, "=") { // the id of a group that was found is a hash
		return s, false
	}
	query, _ := url.ParseQuery(r.ID) // what cannot be read names nobody
	return SuspectsIn(query), true
}

// SuspectsEntry examines some suspects. Their entry has the Ref that stands for all spellings of them.
func SuspectsEntry(from Inquirer, in string, s market.Suspects) (*Entry, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	inquiry, err := from.Inquiry(in)
	if err != nil {
		return nil, err
	}
	p, err := inquiry.Examine(s)
	if err != nil {
		return nil, err
	}
	s.IDs = p.Members
	return &Entry{Ref: SuspectsRef(in, s), Profile: p}, nil
}

func (f *fileSource) Inquiry(in string) (Inquiry, error) {
	inquiry, err := f.reviews[in].Inquiry(context.Background())
	return Inquiry{Inquiry: inquiry}, err
}

// addSuspects gives the source the entry of the suspects that a subject names, in each market in which they have all bid.
func (s *selection) addSuspects(subject Ref) error {
	suspects, named := subject.Suspects()
	if !named {
		return nil
	}
	var reviews []*market.Review
	for _, name := range slices.Sorted(maps.Keys(s.source.reviews)) {
		reviews = append(reviews, s.source.reviews[name])
	}
	reviews, err := suspects.Among(reviews)
	if err != nil {
		return err
	}
	for _, review := range reviews {
		e, err := SuspectsEntry(s.source, review.Name(), suspects)
		if err != nil {
			return err
		}
		s.source.entries[GroupRef(review.Name(), subject.ID)] = e
		s.source.entries[e.Ref] = e
		s.needAllOf(e.Profile)
	}
	return nil
}

// AddTies gives the profile of some suspects the ties between them that a member's own profile has, and it lacks.
func AddTies(suspects, member *tender.Profile) {
	for _, tie := range member.Ties {
		known := slices.ContainsFunc(suspects.Ties, func(other tender.Tie) bool {
			return other.Kind == tie.Kind && other.BidderID == tie.BidderID && other.OtherID == tie.OtherID
		})
		if !known && slices.Contains(suspects.Members, tie.BidderID) && slices.Contains(suspects.Members, tie.OtherID) {
			suspects.Ties = append(suspects.Ties, tie)
		}
	}
}
