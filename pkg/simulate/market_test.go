package simulate_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func newMarket(t testing.TB, c simulate.Config) *simulate.Market {
	t.Helper()
	m, err := simulate.New(c)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func within(t *testing.T, what string, got, low, high float64) {
	t.Helper()
	t.Logf("%s: %.4g", what, got)
	if !(got >= low && got <= high) {
		t.Errorf("%s is %.4g, want %g to %g", what, got, low, high)
	}
}

func digest(t *testing.T, m *simulate.Market) string {
	t.Helper()
	h := sha256.New()
	if err := errors.Join(simulate.WriteLabelledBids(h, m.Tenders()), simulate.WriteAwards(h, m.Tenders()), simulate.WriteCompanies(h, m.Companies())); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%.8x", h.Sum(nil))
}

// The digest is this package's own output on linux/amd64. A deliberate change to the model changes it.
func TestSeedGivesTheSameMarketEverywhere(t *testing.T) {
	const want = "f5ae5e24ee6dd963"
	m := newMarket(t, simulate.Config{Seed: 7, Cartels: 6})
	for range 2 {
		if got := digest(t, m); got != want {
			t.Errorf("digest %s, want %s", got, want)
		}
	}
	if digest(t, newMarket(t, simulate.Config{Seed: 8, Cartels: 6})) == want {
		t.Error("another seed gave the same market")
	}
}

func TestAllWrongSettingsAreReportedTogether(t *testing.T) {
	for _, c := range []struct {
		config simulate.Config
		want   []string
	}{
		{simulate.Config{Tenders: -1, Years: 101, CartelSize: 1, Trades: 7}, []string{"tenders: -1", "years: 101", "cartel size: 1", "trades: 7"}},
		{simulate.Config{Firms: 10, Regions: 2, Trades: 1, Cartels: 3, Companies: 5}, []string{"firms: 10", "cartels: 3", "companies:"}},
		{simulate.Config{AllRigged: true, Cartels: 1, Styles: []simulate.Style{{Cover: 9}}}, []string{"all rigged:", "styles:"}},
		{simulate.Config{AllRigged: true, Firms: 100_000, Regions: 1}, []string{"regions: 1"}},
		{simulate.Config{Floor: 88, Reach: math.NaN(), Listed: -1, AverageBid: true}, []string{"floor: 88", "reach: NaN", "listed: -1", "average bid:"}},
		{simulate.Config{HiddenFloor: true, AllRigged: true, Reach: 0.5}, []string{"hidden floor:", "all rigged:"}},
		{simulate.Config{Market: strings.Repeat("m", 2000)}, []string{"market:"}},
	} {
		_, err := simulate.New(c.config)
		if _, ok := errors.AsType[*tender.FieldError](err); !ok {
			t.Fatalf("got %v, want errors on %v", err, c.want)
		}
		for _, want := range c.want {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%q lacks %q", err, want)
			}
		}
	}
}

func TestDefaultsFitAroundAnySettingsGiven(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	maybe := func(least, most int) int { return r.IntN(2) * (least + r.IntN(most-least+1)) }
	for range 300 {
		c := simulate.Config{
			Seed: r.Uint64(), Tenders: 1 + r.IntN(60), Regions: maybe(1, 9), Trades: maybe(1, 6),
			MeanBids: maybe(2, 30), Years: maybe(1, 3), AllRigged: r.IntN(5) == 0,
		}
		if !c.AllRigged {
			c.CartelSize, c.Cartels = maybe(2, 12), maybe(1, max(c.Regions, 1))
			if c.Regions == 0 {
				c.Cartels *= 1 + r.IntN(20)
			}
		}
		m, err := simulate.New(c)
		if err != nil {
			t.Fatalf("%+v: %v", c, err)
		}
		checkTenders(t, m)
		if again := newMarket(t, m.Config()).Config(); !reflect.DeepEqual(again, m.Config()) {
			t.Fatalf("the settings %+v came back as %+v", m.Config(), again)
		}
	}
}

func TestSmallestMarketsAreWellFormed(t *testing.T) {
	checkTenders(t, newMarket(t, simulate.Config{Tenders: 300, Firms: 2, MeanBids: 20}))
	checkTenders(t, newMarket(t, simulate.Config{Tenders: 300, Firms: 2, AllRigged: true}))
	checkTenders(t, newMarket(t, simulate.Config{Tenders: 300, Firms: 4, Cartels: 1, CartelSize: 2, Styles: []simulate.Style{{}}}))
}

func TestTendersAreWellFormed(t *testing.T) {
	checkTenders(t, newMarket(t, simulate.Config{Market: "roads", Tenders: 5000, Cartels: 12}))
}

func firmsOf(b *tender.Bid) []string {
	if len(b.Members) > 0 {
		return b.Members
	}
	return []string{b.BidderID}
}

// known has zeros for the numbers that an opening lacks, since NaN equals nothing.
func known(o tender.Opening) tender.Opening {
	for _, number := range []*float64{&o.Floor, &o.Ceiling, &o.Offers} {
		if math.IsNaN(*number) {
			*number = 0
		}
	}
	return o
}

func checkTenders(t *testing.T, m *simulate.Market) {
	t.Helper()
	c := m.Config()
	ids, last := map[string]bool{}, tender.NewDate(c.FirstYear, 1, 1)
	for x := range m.Tenders() {
		o := x.Opening
		require := func(ok bool, what string) {
			if !ok {
				t.Fatalf("%+v: %s: %+v", c, what, x)
			}
		}
		again := o
		again.Bids = slices.Clone(o.Bids)
		require(again.Normalize() == nil && reflect.DeepEqual(known(o), known(again)), "not normalized")
		require(o.Market == c.Market && o.Key == x.Notice.Key && x.Award.Notice == x.Notice, "parts disagree")
		require(x.Notice.Date < o.Date && last <= o.Date && o.Date.Time().Year() < c.FirstYear+c.Years, "bad date")
		require(o.Bids[0].Winner && x.Award.AwardAmount == o.Bids[0].Amount && slices.Contains(firmsOf(&o.Bids[0]), x.Award.WinnerID), "the lowest bid did not win")
		require(x.Award.Offers == float64(len(o.Bids)), "offers miscounted")
		seen := map[string]bool{}
		for i, b := range o.Bids {
			require(tender.Positive(b.Amount) && b.Amount == math.Round(b.Amount*100)/100, "bad amount")
			require(i == 0 || !b.Winner, "two winners")
			for _, id := range firmsOf(&b) {
				require(!seen[id], "a firm bid twice")
				seen[id] = true
			}
		}
		ids[o.TenderID], last = true, o.Date
	}
	if len(ids) != c.Tenders {
		t.Fatalf("%d distinct tenders, want %d", len(ids), c.Tenders)
	}
}

func TestTendersAreNotHeld(t *testing.T) {
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	m := newMarket(t, simulate.Config{Tenders: 1_000_000_000, Firms: 100, Cartels: 2})
	before, count := live(), 0
	for range m.Tenders() {
		count++
		if count == 50_000 {
			within(t, "bytes held after 50,000 tenders", live()-before, math.Inf(-1), 1e6)
			break
		}
	}
}

func BenchmarkMillionTenders(b *testing.B) {
	for b.Loop() {
		for range newMarket(b, simulate.Config{Tenders: 1_000_000, Firms: 100_000, Cartels: 200}).Tenders() {
			continue
		}
	}
}

func BenchmarkRegister(b *testing.B) {
	for b.Loop() {
		for range newMarket(b, simulate.Config{Firms: 100_000, Companies: 1_350_000}).Companies() {
			continue
		}
	}
}
