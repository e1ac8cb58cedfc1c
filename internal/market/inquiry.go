package market

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/internal/market/overcharge"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Inquiry answers what is asked of one set of firms at a time, and is not stored in any profile. It is valid as long as
// its review is, and is safe for concurrent use.
type Inquiry struct {
	mu        sync.Mutex
	found     []*groups.Group
	examiner  *groups.Examiner
	estimator *overcharge.Estimator
}

// Inquiry opens one. It fails only where ctx ends.
func (r *Review) Inquiry(ctx context.Context) (*Inquiry, error) {
	if err := r.connect(ctx); err != nil {
		return nil, err
	}
	if r.inquiry == nil {
		r.inquiry = &Inquiry{found: r.groups, examiner: groups.NewExaminer(r.network), estimator: overcharge.NewEstimator(r.network, r.groups)}
	}
	return r.inquiry, nil
}

// MostSuspects bounds the firms that can be named at once. Their pairs grow with the square.
const MostSuspects = 500

// Suspects are firms that someone has named, by any of their ids and spellings.
type Suspects struct {
	IDs []string
	// Afterwards is true where they were chosen after a look at the bids, so that their chances must allow for a search.
	Afterwards bool
}

// SuspectsError says why some firms cannot be examined as a group.
type SuspectsError struct {
	Cause string
	// Unknown is true where one of them is no firm.
	Unknown bool
}

func (e *SuspectsError) Error() string { return e.Cause }

func unknownSuspect(id string) error {
	return &SuspectsError{Cause: fmt.Sprintf("no firm with a bid has the id %.200q", id), Unknown: true}
}

// Check reports a *SuspectsError where they are too few or too many.
func (s Suspects) Check() error {
	switch count := len(s.IDs); {
	case count < 2:
		return &SuspectsError{Cause: "a group needs two suspects or more"}
	case count > MostSuspects:
		return &SuspectsError{Cause: fmt.Sprintf("%d suspects are too many: a group has at most %d", count, MostSuspects)}
	}
	return nil
}

// Among returns the markets in which all of them have bid. Where there is none it gives a *SuspectsError.
func (s Suspects) Among(markets []*Review) ([]*Review, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	common := slices.Clone(markets)
	for i, id := range s.IDs {
		has := func(r *Review) bool {
			_, found := r.history.Find(id)
			return found
		}
		own := slices.IndexFunc(markets, has)
		if own < 0 {
			return nil, unknownSuspect(id)
		}
		if !slices.ContainsFunc(common, has) {
			return nil, &SuspectsError{Cause: fmt.Sprintf("the suspects are of different markets: %q bids in %q, and not in %q with %q",
				id, markets[own].Name(), common[0].Name(), s.IDs[i-1])}
		}
		common = slices.DeleteFunc(common, func(r *Review) bool { return !has(r) })
	}
	return common, nil
}

// Examine tests some suspects as one group. It fails only with a *SuspectsError.
func (q *Inquiry) Examine(s Suspects) (*tender.Profile, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	firms, err := q.firms(s.IDs)
	switch {
	case err != nil:
		return nil, err
	case s.Afterwards:
		return q.examiner.Afterwards(firms, q.found), nil
	}
	return q.examiner.Beforehand(firms, q.found), nil
}

// firms numbers two firms or more, each once.
func (q *Inquiry) firms(ids []string) (firms []uint32, err error) {
	for _, id := range ids {
		firm, found := q.examiner.Find(id)
		if !found {
			return nil, unknownSuspect(id)
		}
		if !slices.Contains(firms, firm) {
			firms = append(firms, firm)
		}
	}
	if len(firms) < 2 {
		return nil, &SuspectsError{Cause: fmt.Sprintf("a group needs two suspects or more, and %.200q are one firm", ids)}
	}
	return firms, nil
}

// Conduct takes the profile of a group, found or named. It fails with a *SuspectsError where the members are not the
// market's.
func (q *Inquiry) Conduct(p *tender.Profile) (*Conduct, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	firms, err := q.firms(p.Members)
	if err != nil {
		return nil, err
	}
	flagged := p.Status == tender.Flagged
	return &Conduct{q.estimator.Estimate(firms, flagged), q.examiner.Against(firms, p.Evidence), q.examiner.Fits(firms), flagged}, nil
}

// Prices gives those behind the estimate of a group's conduct, or nil. It reads the whole market.
func (q *Inquiry) Prices(c *Conduct) *overcharge.Series {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.estimator.Series(c.Estimate)
}
