package market_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// These tests log figures of docs/results.md.

// inquire reviews the one market of some tenders, and returns the groups that were found in it.
func inquire(t testing.TB, tenders score.Tenders) (q *market.Inquiry, found []*tender.Profile) {
	t.Helper()
	book, err := market.Read(t.Context(), &score.Run{Tenders: tenders}, score.Starter(), score.DefaultBudget)
	check(t, err)
	review := book.Review(book.Markets()[0])
	check(t, review.Groups(t.Context(), func(p *tender.Profile, _ *tender.Flag) error {
		found = append(found, p)
		return nil
	}))
	q, err = review.Inquiry(t.Context())
	check(t, err)
	return q, found
}

func examine(t testing.TB, q *market.Inquiry, ids ...string) (*tender.Profile, *market.Conduct) {
	t.Helper()
	p, err := q.Examine(market.Suspects{IDs: ids})
	check(t, err)
	conduct, err := q.Conduct(p)
	check(t, err)
	return p, conduct
}

// inUnitPrices turns a simulated tender into one for a unit of some good, with no estimate. Prices rise by 6% a year.
func inUnitPrices(o *tender.Opening) {
	years := float64(o.Date-tender.NewDate(2020, 1, 1)) / 365
	for i := range o.Bids {
		o.Bids[i].Amount *= 100 * math.Pow(1.06, years) / o.Estimate
	}
	o.Estimate = math.NaN()
}

// accuracy compares estimates with the truth.
type accuracy struct {
	cartels, estimated, covered int
	bias, width                 float64
	days                        []float64 // the errors of the dates
	daysCovered                 int
}

func (a *accuracy) add(c *market.Conduct, cartel simulate.Cartel, truth float64) {
	a.cartels++
	a.addDate(c.Began.Day, c.Began.Earliest, c.Began.Latest, cartel.From)
	a.addDate(c.Ended.Day, c.Ended.Earliest, c.Ended.Latest, cartel.To)
	if !c.Known() {
		return
	}
	a.estimated++
	a.bias += c.Overcharge - truth
	a.width += c.High - c.Low
	if c.Low <= truth && truth <= c.High {
		a.covered++
	}
}

func (a *accuracy) addDate(day, earliest, latest, truth tender.Date) {
	a.days = append(a.days, math.Abs(float64(day-truth))) // a date that is declined counts as decades off
	if day.Known() && earliest <= truth && (truth <= latest || !latest.Known()) {
		a.daysCovered++
	}
}

func (a *accuracy) log(t *testing.T, name string) (coverage, days float64) {
	t.Helper()
	slices.Sort(a.days)
	n := float64(a.estimated)
	coverage, days = float64(a.covered)/n, stats.Quantile(a.days, 0.5)
	t.Logf("%s: covered %d of %d (%.1f%%), of %d cartels; mean error %+.3f, width %.3f; dates off by a median %.0f days, and %d of %d within their intervals",
		name, a.covered, a.estimated, 100*coverage, a.cartels, a.bias/n, a.width/n, days, a.daysCovered, len(a.days))
	return coverage, days
}

// withOvercharges returns a market's tenders, and the true overcharge of each cartel in the tenders that it rigged and won.
func withOvercharges(m *simulate.Market) (openings score.Openings, overcharges map[int]float64) {
	sums, wins := map[int]float64{}, map[int]float64{}
	for each := range m.Tenders() {
		openings = append(openings, each.Opening)
		if slices.Contains(each.Colluders, each.Award.WinnerID) {
			sums[each.Cartel] += math.Log(each.Award.AwardAmount / each.CompetitivePrice)
			wins[each.Cartel]++
		}
	}
	overcharges = map[int]float64{}
	for cartel, sum := range sums {
		overcharges[cartel] = math.Expm1(sum / wins[cartel])
	}
	return openings, overcharges
}

func TestSimulatedOverchargesAreCoveredAndTheirDatesFound(t *testing.T) {
	testenv.Slow(t, "it simulates many markets")
	priceOnly := []simulate.Style{{Complete: true, Cover: simulate.SpreadCover, AtRandom: true}}
	var all accuracy
	for _, kind := range []struct {
		name   string
		config simulate.Config
		edit   func(*tender.Opening)
	}{
		{"six styles", simulate.Config{Cartels: 6}, nil},
		{"only the price shows", simulate.Config{Cartels: 6, Styles: priceOnly}, nil},
		{"rings of three", simulate.Config{Cartels: 6, CartelSize: 3}, nil},
		{"a floor", simulate.Config{Cartels: 6, Floor: 0.8}, nil},
		{"unit prices with no estimate", simulate.Config{Cartels: 6}, inUnitPrices},
		{"400 tenders", simulate.Config{Tenders: 400, Cartels: 2, Regions: 2, Trades: 2}, nil},
	} {
		var own accuracy
		for run := range 2 * *seeds {
			c := kind.config
			c.Seed = *firstSeed + run
			m, err := simulate.New(c)
			check(t, err)
			openings, truth := withOvercharges(m)
			if kind.edit != nil {
				openings = edited(t, openings, kind.edit)
			}
			q, _ := inquire(t, openings)
			for _, cartel := range m.Cartels() {
				_, conduct := examine(t, q, cartel.Members...)
				own.add(conduct, cartel, truth[cartel.ID])
				all.add(conduct, cartel, truth[cartel.ID])
			}
		}
		own.log(t, kind.name)
	}
	if coverage, days := all.log(t, "all"); coverage < 0.85 || coverage > 0.95 || days > 90 || all.estimated*10 < all.cartels*9 {
		t.Error("want nine in ten estimated, 85-95% of them covered, and dates within three months")
	}
}

func TestPublicOhioCartelOverchargedByAFewPercent(t *testing.T) {
	bids, members := public(t, "ohio")
	q, _ := inquire(t, bids)
	p, c := examine(t, q, slices.Collect(maps.Keys(members))...)
	t.Log(c.When(), c.HowMuch(), c.Basis())
	if p.Status != tender.Flagged || !(c.Overcharge >= 0.02 && c.Overcharge <= 0.10 && c.Low > 0) {
		t.Errorf("they are %s; want them flagged, with an overcharge of 2-10%% whose interval excludes zero", p.Status)
	}
}

func TestPublicOkinawaConductEndsWithTheInspection(t *testing.T) {
	bids, _ := public(t, "okinawa")
	large := slices.DeleteFunc(edited(t, bids, func(*tender.Opening) {}), func(o tender.Opening) bool { return o.Category == "lower" })
	newYear := tender.NewDate(2006, 1, 1)
	last, first := tender.Date(0), tender.NewDate(2100, 1, 1)
	for _, o := range large {
		if o.Date < newYear {
			last = max(last, o.Date)
		} else {
			first = min(first, o.Date)
		}
	}
	q, found := inquire(t, large)
	c, err := q.Conduct(found[0])
	check(t, err)
	t.Log(len(found[0].Members), "firms:", c.When(), c.HowMuch(), c.Basis())
	if c.Ended.Day < last || c.Ended.Day > first {
		t.Errorf("the end is %v; want %v to %v", c.Ended.Day, last, first)
	}
}

// Michigan's prices wander as the simulator's do not. In every fourth of its groups of neighbours at a time, all bids in the
// shared tenders of three years are raised by 15%.
func TestPublicOverchargesPlantedInMichiganAreCoveredWhereTheyAreDated(t *testing.T) {
	testenv.Slow(t, "it scores Michigan five times")
	const raise, rounds = 0.15, 4
	planted := simulate.Cartel{From: tender.NewDate(2018, 4, 1), To: tender.NewDate(2021, 3, 31)}
	bids, _ := public(t, "michigan")
	_, found := inquire(t, bids)
	found = slices.DeleteFunc(found, func(p *tender.Profile) bool { return p.Status == tender.Flagged || p.Group.Wins < 30 })
	var dated accuracy
	for round := range rounds {
		var rings []*tender.Profile
		for i := round; i < len(found); i += rounds {
			rings = append(rings, found[i])
		}
		q, _ := inquire(t, edited(t, bids, func(o *tender.Opening) {
			if o.Date < planted.From || o.Date > planted.To || !slices.ContainsFunc(rings, func(p *tender.Profile) bool { return share(o, p.Members) }) {
				return
			}
			for i := range o.Bids {
				o.Bids[i].Amount *= 1 + raise
			}
		}))
		for _, ring := range rings {
			if _, conduct := examine(t, q, ring.Members...); conduct.Began.Day.Known() { // any other estimate is of all the years
				dated.add(conduct, planted, raise)
			}
		}
	}
	if coverage, _ := dated.log(t, fmt.Sprintf("those dated, of %d", len(found))); dated.estimated < 3 || coverage < 0.5 {
		t.Error("want three dated at least, and half of them covered")
	}
}

// share reports whether two of some firms bid in a tender.
func share(o *tender.Opening, firms []string) bool {
	return len(slices.DeleteFunc(slices.Clone(o.Bids), func(b tender.Bid) bool { return !slices.Contains(firms, b.BidderID) })) > 1
}
