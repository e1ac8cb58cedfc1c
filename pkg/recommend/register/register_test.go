package register_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/recommend/register"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

var nan = math.NaN()

func build(companies ...tender.Company) *register.Register {
	var b register.Builder
	for i := range companies {
		b.Add(&companies[i])
	}
	return b.Register()
}

func Example() {
	at := func(id string, employees, latitude float64) tender.Company {
		place := tender.Place{Latitude: latitude, Longitude: 10}
		return tender.Company{CompanyID: id, Active: true, Employees: employees, ActivityCodes: []string{"nace:42.11"}, Place: place}
	}
	r := build(at("winner", 40, 50.5), at("alike", 30, 50.1), at("small", 5, 50.1), at("far", 40, 53))
	for row := range r.Like(r.Find("winner"), register.Site{Latitude: 50, Longitude: 10}, register.Presets[2].Factors).All() {
		fmt.Println(r.IDs.At(row))
	}
	// Output:
	// alike
	// winner
}

func year(year int, income, ebit, ebitda float64) tender.Accounts {
	return tender.Accounts{Year: year, OperatingIncome: income, EBIT: ebit, EBITDA: ebitda}
}

// winner lies one degree from the tender. Its lowest figures of 2016 to 2020 are 1000, a loss of 100, and 200.
func winner() tender.Company {
	return tender.Company{
		CompanyID: "winner", Active: true, Employees: 20, ActivityCodes: []string{"a", "b", "c", "d"}, Latitude: 41, Longitude: 3,
		Accounts: []tender.Accounts{
			year(2015, 1, -9000, 1), year(2016, 1000, 50, 900), year(2017, nan, nan, nan), year(2018, 3000, -100, 900),
			year(2019, 3000, 50, 200), year(2020, 3000, 50, 900), year(2021, 1, -9000, 1),
		},
	}
}

func TestEachFilterHasItsEdgeWhereTheMethodPutsIt(t *testing.T) {
	type change = func(*tender.Company)
	accounts := func(years ...tender.Accounts) change { return func(c *tender.Company) { c.Accounts = years } }
	for name, c := range map[string]struct {
		change change
		passes bool
	}{
		"on every edge":       {func(*tender.Company) {}, true},
		"less income":         {accounts(year(2020, 499, -150, 100)), false},
		"a greater loss":      {accounts(year(2020, 500, -151, 100)), false},
		"the winner's loss":   {accounts(year(2020, 500, -100, 100)), true},
		"less EBITDA":         {accounts(year(2020, 500, -150, 99)), false},
		"a bad year before":   {accounts(year(2020, 500, 0, 100), year(2019, 0, 0, 0)), true},
		"a bad year after":    {accounts(year(2020, 500, 0, 100), year(2021, 0, 0, 0)), true},
		"a good year after":   {accounts(year(2019, 0, 0, 0), year(2021, 500, 0, 100)), false},
		"no accounts":         {accounts(), true},
		"one figure, too low": {accounts(year(2020, nan, nan, 99)), false},
		"fewer employees":     {func(c *tender.Company) { c.Employees = 9 }, false},
		"unknown employees":   {func(c *tender.Company) { c.Employees = nan }, true},
		"one code, twice":     {func(c *tender.Company) { c.ActivityCodes = []string{"a", "A", "z"} }, false},
		"no codes":            {func(c *tender.Company) { c.ActivityCodes = nil }, true},
		"further":             {func(c *tender.Company) { c.Latitude = 38.99 }, false},
		"no place":            {func(c *tender.Company) { c.Latitude, c.Longitude = 0, 0 }, true},
		"inactive":            {func(c *tender.Company) { c.Active = false }, false},
		"nothing but a place": {func(c *tender.Company) { c.Accounts, c.ActivityCodes, c.Employees = nil, nil, nan }, false},
	} {
		candidate := tender.Company{
			CompanyID: "candidate", Active: true, Employees: 10, ActivityCodes: []string{"b", "d", "z"},
			Latitude: 39.001, Longitude: 3, Accounts: []tender.Accounts{year(2020, 500, -150, 100)},
		}
		c.change(&candidate)
		r := build(winner(), candidate)
		f := r.Like(r.Find("winner"), register.Site{Latitude: 40, Longitude: 3, Year: 2020}, register.Presets[2].Factors)
		if found := slices.Contains(slices.Collect(f.All()), r.Find("candidate")); found != c.passes {
			t.Errorf("%s: found is %v", name, found)
		}
	}
}

func TestAFilterThatTheWinnerOrTheTenderHasNoDataForIsSkipped(t *testing.T) {
	bare, poor := winner(), winner()
	bare.Accounts, bare.Employees = nil, nan
	poor.CompanyID, poor.Employees, poor.Latitude, poor.Accounts = "poor", 0, -60, []tender.Accounts{year(2020, 0, -1e9, -1e9)}
	r := build(bare, poor)
	if !r.Like(r.Find("winner"), register.Site{Latitude: float32(nan)}, register.Presets[0].Factors).Passes(r.Find("poor")) {
		t.Error("a company with the winner's codes was barred")
	}
}

func TestTheIndexFindsWhatAScanDoesAndEachPresetMore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	sometimes := func(x float64) float64 { return [...]float64{nan, x}[min(1, random.IntN(8))] }
	place := func() (latitude, longitude float64) { // inland, across the date line, and round a pole
		centre := [][2]float64{{40, -3}, {-17, 180}, {89, 0}}[random.IntN(3)]
		return sometimes(centre[0] + 2*random.Float64() - 1), math.Remainder(centre[1]+random.NormFloat64()*max(1, centre[0]-40), 360)
	}
	companies := make([]tender.Company, 10_000) // several blocks
	for i := range companies {
		c := &companies[i]
		c.CompanyID, c.Active, c.Employees = fmt.Sprint(i), random.IntN(10) > 0, sometimes(float64(random.IntN(50)))
		c.Latitude, c.Longitude = place()
		for range random.IntN(5) {
			c.ActivityCodes = append(c.ActivityCodes, fmt.Sprint(random.IntN(1+random.IntN(12))))
		}
		for y := range random.IntN(4) {
			c.Accounts = append(c.Accounts, year(2018+y, sometimes(random.ExpFloat64()), sometimes(random.NormFloat64()), sometimes(random.NormFloat64())))
		}
	}
	r, total := build(companies...), 0
	for range 100 {
		latitude, longitude := place()
		site, example := register.Site{Latitude: float32(latitude), Longitude: float32(longitude), Year: 2017 + random.IntN(5)}, random.IntN(r.Len())
		required, before := random.IntN(4) == 0, make([]bool, r.Len())
		for _, preset := range register.Presets {
			f := r.Like(example, site, preset.Factors)
			f.CodesRequired = required
			var want []int
			for row, passed := range before {
				before[row] = f.Passes(row)
				if before[row] {
					want = append(want, row)
				} else if passed {
					t.Fatalf("%s bars row %d, which the preset before let through", preset.Name, row)
				}
			}
			if got := slices.Sorted(f.All()); !slices.Equal(got, want) {
				t.Fatalf("%s at %v: the index finds %d, and a scan %d", preset.Name, site, len(got), len(want))
			}
			total += len(want)
		}
	}
	if total < 10_000 {
		t.Errorf("only %d were found in all", total)
	}
}
