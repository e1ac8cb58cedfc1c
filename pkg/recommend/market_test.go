package recommend_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func train(h *recommend.History) *recommend.Model {
	return must(recommend.Train(context.Background(), h, recommend.Options{}))
}

// notice is held in June 2024, and has no place and no price.
func notice(id, buyer, title, category string) *tender.Notice {
	nan := math.NaN()
	return &tender.Notice{
		Market: tender.DefaultMarket, TenderID: id, Date: tender.NewDate(2024, 6, 1), Buyer: buyer, Title: title, Category: category,
		Estimate: nan, DurationDays: nan, Latitude: nan, Longitude: nan,
	}
}

// addWins gives a company so many tenders, on days that end with 1 March 2024.
func addWins(h *recommend.History, winner string, times int, buyer, title, category string) {
	for i := range times {
		n := notice(fmt.Sprint(winner, title, i), buyer, title, category)
		n.Date = tender.NewDate(2024, 3, 1) - tender.Date(i)
		h.AddAward(&tender.Award{Notice: *n, WinnerID: winner})
	}
}

func company(id string, active bool, codes ...string) *tender.Company {
	nan := math.NaN()
	return &tender.Company{Market: tender.DefaultMarket, CompanyID: id, Active: active, ActivityCodes: codes, Employees: nan, Latitude: nan, Longitude: nan}
}

// town is an invented market that is small enough to reason about.
func town() *recommend.History {
	h := &recommend.History{}
	addWins(h, "paver", 90, "Roads", "Resurfacing of streets", "4523")
	addWins(h, "closed paver", 3, "Roads", "Resurfacing of streets", "4523")
	addWins(h, "baker", 30, "Schools", "Bread for canteens", "1581")
	for _, c := range []*tender.Company{
		company("paver", true, "x:roads"), company("closed paver", false, "x:roads"), company("young paver", true, "x:roads"),
		company("closed young paver", false, "x:roads"), company("baker", true, "x:food"), company("florist", true, "x:flowers"),
	} {
		h.AddCompany(c)
	}
	return h
}

func roadWorks() *tender.Notice { return notice("next", "Roads", "Resurfacing of streets", "4523") }

func ids(r tender.Recommendation) (all []string) {
	for _, c := range r.Companies {
		all = append(all, c.CompanyID)
	}
	return all
}

// simulation is a simulated market, and a model of its first four fifths.
type simulation struct {
	past, later []simulate.Tender
	companies   []tender.Company
	model       *recommend.Model
}

var simulated = sync.OnceValue(func() *simulation {
	market := must(simulate.New(simulate.Config{Seed: 1, Tenders: 600, Firms: 120, Companies: 600, Cartels: 1}))
	all := slices.Collect(market.Tenders())
	s := &simulation{past: all[:480], later: all[480:], companies: slices.Collect(market.Companies())}
	s.model = train(s.history(s.past))
	return s
})

func (s *simulation) history(tenders []simulate.Tender) *recommend.History {
	h := &recommend.History{}
	for i := range tenders {
		h.AddAward(&tenders[i].Award)
		h.AddOpening(&tenders[i].Opening)
	}
	for i := range s.companies {
		h.AddCompany(&s.companies[i])
	}
	return h
}

func wantIDs(t *testing.T, r tender.Recommendation, want ...string) {
	t.Helper()
	if got := ids(r); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
