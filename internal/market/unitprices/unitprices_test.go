package unitprices_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bidscreen/bidscreen/internal/dictionary"
	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/markettest"
	"github.com/bidscreen/bidscreen/internal/market/unitprices"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// judged lists what is found in a market, as "61/66" for equal prices and "40/40 at 1.07" for proportional ones.
func judged(scores ...*tender.Score) (found []string) {
	var firms dictionary.Dictionary
	var lineup tender.Lineup
	tenders := map[int]*unitprices.Tender{}
	for at, s := range scores {
		lineup.Set(&s.Opening)
		var numbers []uint32
		for _, seat := range lineup.Seats {
			numbers = append(numbers, firms.Code(seat.Firm))
		}
		if compared := unitprices.Compare(&s.Opening, &lineup, numbers); compared != nil {
			tenders[at] = compared
		}
	}
	firmOf := make([]uint32, firms.Len())
	for i := range firmOf {
		firmOf[i] = uint32(i)
	}
	findings := unitprices.Judge(tenders, firmOf)
	for at := range scores {
		for _, f := range findings[at] {
			text := fmt.Sprintf("%d/%d", f.Matched, f.Of)
			if f.Likeness == unitprices.Proportional {
				text += fmt.Sprintf(" at %.6g", f.Ratio)
			}
			found = append(found, text)
		}
	}
	return found
}

func firms(first, count int) (ids []string) {
	for i := range count {
		ids = append(ids, fmt.Sprint("firm", first+i))
	}
	return ids
}

// reprice changes each item of each bid.
func reprice(s *tender.Score, change func(bid, line int, item *tender.Item)) *tender.Score {
	for bid := range s.Bids {
		for line := range s.Bids[bid].Items {
			change(bid, line, &s.Bids[bid].Items[line])
		}
	}
	markettest.Total(&s.Opening)
	return s
}

func TestALoneTender(t *testing.T) {
	// alike gives the first few bids one price on each line but the last two, and then makes a change to those lines.
	alike := func(bids int, change func(*tender.Item)) func(int, int, *tender.Item) {
		return func(bid, line int, item *tender.Item) {
			if line < 58 && bid < bids {
				item.UnitPrice = float64(line) + 2.37
				change(item)
			}
		}
	}
	scaled := func(lines int, scale, step float64) func(int, int, *tender.Item) {
		return func(bid, line int, item *tender.Item) {
			if line < lines && bid < 2 {
				cost := math.Round(scale * float64(100+line*line*13))
				item.UnitPrice = step * math.Round(cost*(1+0.07*float64(bid)))
			}
		}
	}
	asItIs := func(*tender.Item) {}
	for name, c := range map[string]struct {
		bids, items int
		change      func(bid, line int, item *tender.Item)
		want        string
	}{
		"one sheet":               {2, 60, alike(2, asItIs), "[58/60]"},
		"two of three":            {3, 60, alike(2, asItIs), "[58/60]"},
		"three of five":           {5, 60, alike(3, asItIs), "[58/60 58/60 58/60]"},
		"all three":               {3, 60, alike(3, asItIs), "[]"},
		"all but one of six":      {6, 60, alike(5, asItIs), "[]"},
		"a few items":             {2, 9, alike(2, asItIs), "[]"},
		"a subcontract":           {2, 100, alike(2, asItIs), "[]"},
		"sums of money":           {2, 60, alike(2, func(i *tender.Item) { i.Unit = "Dlr" }), "[]"},
		"allowances":              {2, 60, alike(2, func(i *tender.Item) { i.Name += ", Allowance" }), "[]"},
		"lump sums":               {2, 60, alike(2, func(i *tender.Item) { i.Unit = "L.S." }), "[]"},
		"pennies":                 {2, 60, alike(2, func(i *tender.Item) { i.UnitPrice /= 2000 }), "[]"},
		"zero":                    {2, 60, alike(2, func(i *tender.Item) { i.UnitPrice = 0 }), "[]"},
		"one price many times":    {2, 60, alike(2, func(i *tender.Item) { i.UnitPrice = 251.37 }), "[]"},
		"round prices":            {2, 60, alike(2, func(i *tender.Item) { i.UnitPrice = chance.Digits(math.Pow(1.2, i.UnitPrice), 1) }), "[]"},
		"a ratio, to the cent":    {2, 15, scaled(15, 1, 0.01), "[15/15 at 1.07]"},
		"a ratio, to the yen":     {2, 15, scaled(15, 3, 1), "[15/15 at 1.07]"},
		"a ratio, on a few items": {2, 9, scaled(9, 1, 0.01), "[]"},
		"a ratio, on a third":     {2, 60, scaled(20, 1, 0.01), "[]"},
	} {
		s := markettest.Itemized(rand.New(rand.NewPCG(1, 0)), "T", 0, c.items, firms(0, c.bids)...)
		if got := fmt.Sprint(judged(reprice(s, c.change))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// Two bidders who share 54 of 60 prices stand out, unless the tenders with more bidders show that the buyer fixes so many.
func TestTheMarketShowsHowManyPricesItsBuyerFixes(t *testing.T) {
	for fixed, want := range map[int]string{0: "[54/60]", 54: "[]"} {
		random := rand.New(rand.NewPCG(2, 0))
		withFixed := func(lines, first, bids int) *tender.Score {
			return reprice(markettest.Itemized(random, "T", 0, 60, firms(first, bids)...), func(_, line int, item *tender.Item) {
				if line < lines {
					item.UnitPrice = float64(line) + 2.37
				}
			})
		}
		scores := []*tender.Score{withFixed(54, 0, 2)}
		for i := range 8 {
			scores = append(scores, withFixed(fixed, 3*i, 3))
		}
		if got := fmt.Sprint(judged(scores...)); got != want {
			t.Errorf("with %d fixed: got %s, want %s", fixed, got, want)
		}
	}
}

func TestTwoFirmsThatAlwaysCopyDoNotMakeItUsual(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	var scores []*tender.Score
	for range 20 {
		s := markettest.Itemized(random, "T", 0, 40, "a", "b")
		markettest.Copy(&s.Opening, 0, 1, 1)
		scores = append(scores, s)
	}
	if found := judged(scores...); len(found) != len(scores) {
		t.Errorf("found %v", found)
	}
}

func TestOnePairIsFoundAmongTwoHundredBidders(t *testing.T) {
	s := markettest.Itemized(rand.New(rand.NewPCG(4, 0)), "T", 0, 40, firms(0, 200)...)
	markettest.Copy(&s.Opening, 3, 150, 1.07)
	if got := fmt.Sprint(judged(s)); got != "[40/40 at 1.07]" {
		t.Errorf("found %s", got)
	}
}

func TestATenderWithoutItemsAllocatesNothing(t *testing.T) {
	s := markettest.New("T", 0, 0.5, "a=1 b=2 c=3")
	var lineup tender.Lineup
	lineup.Set(&s.Opening)
	if count := testing.AllocsPerRun(10, func() { unitprices.Compare(&s.Opening, &lineup, nil) }); count > 0 {
		t.Errorf("%v allocations", count)
	}
}

// independentTender has firms that each price by themselves, but round to a few digits and often take the customary price.
func independentTender(random *rand.Rand, spread, customary float64) *tender.Score {
	const pool = 30
	costs := make([]float64, 10+random.IntN(120))
	for line := range costs {
		costs[line] = math.Pow(3000, random.Float64())
	}
	first := random.IntN(pool)
	s := markettest.Itemized(random, "T", 0, len(costs), firms(first, 2+random.IntN(4))...)
	return reprice(s, func(bid, line int, item *tender.Item) {
		digits := 1 + (first+bid)%4
		item.UnitPrice = math.Round(100*chance.Digits(costs[line]*math.Exp(spread*random.NormFloat64()), digits)) / 100
		if random.Float64() < customary {
			item.UnitPrice = chance.Digits(costs[line], 2)
		}
	})
}

func TestIndependentPricesAreNamedInNoMoreMarketsThanTheLevelAllows(t *testing.T) {
	testenv.Slow(t, "it simulates 144 markets")
	random := rand.New(rand.NewPCG(5, 0))
	markets, named := 0, 0
	for range 6 {
		for _, tenders := range []int{1, 3, 10, 50} {
			for _, habits := range [][2]float64{{0.25, 0}, {0.25, 0.3}, {0.1, 0.6}, {0.05, 0}, {0.1, 0.2}, {0.03, 0}} {
				var scores []*tender.Score
				for range tenders {
					scores = append(scores, independentTender(random, habits[0], habits[1]))
				}
				markets++
				if found := judged(scores...); found != nil {
					named++
					t.Log(tenders, habits, found)
				}
			}
		}
	}
	t.Logf("a pair is named in %d of %d markets", named, markets)
	if float64(named) > chance.Level*float64(markets) {
		t.Error("that is too many")
	}
}
