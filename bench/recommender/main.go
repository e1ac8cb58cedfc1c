// Command recommender times searches of a simulated register, and leaves in a folder what the rest of the job
// needs: the register's columns and the queries, two models that hold the register, and notices.
package main

import (
	"context"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/bidscreen/bidscreen/bench/internal/measure"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// The last notices of the market are held back, and the first of those are the queries.
const tenders, notices, queries = 22_000, 2000, 50

// row is a company as scan.py reads it.
type row struct {
	Codes                          uint64 // a bit for each
	Active                         uint32
	Employees, Latitude, Longitude float32
	Latest, Lowest                 [3]float32 // of the accounts
}

// query is a tender's winner, as its place among the rows, and the tender's site.
type query struct {
	Example             int32
	Latitude, Longitude float32
}

func main() {
	measure.Check(os.Chdir(os.Args[1]))
	companies, err := strconv.Atoi(os.Args[2])
	measure.Check(err)
	market, err := simulate.New(simulate.Config{Seed: 1, Tenders: tenders, Companies: companies})
	measure.Check(err)
	all := slices.Collect(market.Tenders())
	past, open := all[:tenders-notices], all[tenders-notices:]

	figures := search(market, open[:queries])

	var history recommend.History
	for i := range past {
		history.AddAward(&past[i].Award)
	}
	for c := range market.Companies() {
		history.AddCompany(&c)
	}
	m := train(&history, "model", recommend.Options{})
	train(&history, "successor", recommend.Options{Fixed: true})
	file, err := os.Create("notices.csv")
	measure.Check(err)
	measure.Check(simulate.WriteNotices(file, slices.Values(open)))
	measure.Check(file.Close())
	figures["list"] = measure.Seconds(func() {
		for i := range queries {
			m.Recommend(&open[i].Notice, recommend.DefaultTop)
		}
	}) / queries
	measure.Report(figures)
}

func train(history *recommend.History, name string, o recommend.Options) *recommend.Model {
	m, err := recommend.Train(context.Background(), history, o)
	measure.Check(err)
	measure.Check(os.WriteFile(name, m.Bytes(), 0o600))
	return m
}

// search times a query under each preset, and writes the places of the companies that it finds, ended by -1.
func search(market *simulate.Market, open []simulate.Tender) map[string]float64 {
	var builder register.Builder
	var rows []row
	places, bits := map[string]int32{}, map[string]int{}
	for c := range market.Companies() {
		builder.Add(&c)
		places[c.CompanyID] = int32(len(rows))
		rows = append(rows, rowOf(&c, bits))
	}
	r := builder.Register()
	asked, examples := make([]query, len(open)), make([]int, len(open))
	for i, t := range open {
		asked[i] = query{places[t.Award.WinnerID], float32(t.Notice.Latitude), float32(t.Notice.Longitude)}
		examples[i] = r.Find(t.Award.WinnerID)
	}
	measure.Write("rows", rows)
	measure.Write("queries", asked)

	figures := map[string]float64{}
	for _, preset := range register.Presets {
		var found []int32
		figures[preset.Name] = measure.Seconds(func() {
			found = found[:0]
			for i, q := range asked {
				site := register.Site{Latitude: q.Latitude, Longitude: q.Longitude, Year: open[i].Notice.Date.Time().Year()}
				for row := range r.Like(examples[i], site, preset.Factors).All() {
					found = append(found, int32(row))
				}
				found = append(found, -1)
			}
		}) / float64(len(asked))
		for i, row := range found {
			if row >= 0 {
				found[i] = places[r.IDs.At(int(row))]
			}
		}
		measure.Write(preset.Name, found)
		measure.Write(preset.Name+".factors", []register.Factors{preset.Factors})
	}
	return figures
}

// rowOf reads all accounts, as the simulated ones end before the last year's notices.
func rowOf(c *tender.Company, bits map[string]int) row {
	inf := float32(math.Inf(1))
	r := row{Employees: float32(c.Employees), Latitude: float32(c.Latitude), Longitude: float32(c.Longitude), Lowest: [3]float32{inf, inf, inf}}
	if c.Active {
		r.Active = 1
	}
	for _, code := range c.ActivityCodes {
		if _, seen := bits[code]; !seen {
			bits[code] = len(bits)
		}
		r.Codes |= 1 << bits[code]
	}
	for _, a := range c.Accounts[max(0, len(c.Accounts)-5):] {
		r.Latest = [3]float32{float32(a.OperatingIncome), float32(a.EBIT), float32(a.EBITDA)}
		for f, x := range r.Latest {
			r.Lowest[f] = min(r.Lowest[f], x)
		}
	}
	return r
}
