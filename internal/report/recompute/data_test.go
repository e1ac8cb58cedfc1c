package recompute

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// row is a line of a case's CSV, and so a bid.
type row struct {
	columns map[string]int
	cells   []string
	firm    string
	amount  float64
	counted bool
}

func (r *row) text(column string) string { return r.cells[r.columns[column]] }

func (r *row) is(column string) bool { return r.text(column) == "true" }

func (r *row) number(column string) float64 {
	x, err := strconv.ParseFloat(r.text(column), 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

// auction is a tender. Its own row is its first, and bids are those that are counted, the lowest first.
type auction struct {
	*row
	id, date   string
	rows, bids []*row
	winner     *row // or nil
	assumed    bool
}

type tenders []*auction

func parseCSV(file io.Reader) (all tenders, err error) {
	lines, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, err
	}
	columns := map[string]int{}
	for i, name := range lines[0] {
		columns[name] = i
	}
	for _, cells := range lines[1:] {
		r := &row{columns: columns, cells: cells}
		r.firm, r.amount, r.counted = r.text("firm_id"), r.number("amount"), r.is("counted")
		if len(all) == 0 || all[len(all)-1].id != r.text("tender_id") {
			all = append(all, &auction{row: r, id: r.text("tender_id"), date: r.text("date")})
		}
		t := all[len(all)-1]
		t.rows = append(t.rows, r)
	}
	for _, t := range all {
		t.bids = where(t.rows, func(r *row) bool { return r.counted })
		slices.SortStableFunc(t.bids, func(a, b *row) int { return cmp.Compare(a.amount, b.amount) })
		t.findWinner()
	}
	return all, nil
}

func where[S ~[]T, T any](all S, test func(T) bool) S {
	var kept S
	for _, one := range all {
		if test(one) {
			kept = append(kept, one)
		}
	}
	return kept
}

func count[S ~[]T, T any](all S, test func(T) bool) (n int) {
	for _, one := range all {
		if test(one) {
			n++
		}
	}
	return n
}

// findWinner follows docs/reference/scoring.md.
func (t *auction) findWinner() {
	if stated := where(t.rows, func(r *row) bool { return r.is("winner") }); len(stated) > 0 {
		t.winner = stated[0]
		return
	}
	eligible := where(t.bids, func(r *row) bool { return r.text("bid_status") != "disqualified" })
	if len(eligible) == 0 || len(eligible) > 1 && eligible[0].amount == eligible[1].amount {
		return
	}
	if lowest := eligible[0].amount; t.text("award_rule") == "lowest-price" && !(lowest < t.number("floor") || lowest > t.number("ceiling")) {
		t.winner = eligible[0]
		t.assumed = true
	}
}

func (t *auction) flagged() bool { return t.text("status") == "flagged" }

func (t *auction) scored() bool { return t.text("score") != "" }

func (t *auction) year() string { return t.date[:4] }

// screened are the bids that were made and not set aside, whether or not they could be compared.
func (t *auction) screened() []*row {
	return where(t.rows, func(r *row) bool { return r.made() && r.text("set_aside") == "" })
}

func (r *row) made() bool {
	return r.text("bid_status") != "withdrawn" && r.text("bid_status") != "invited"
}

func (t *auction) stake() float64 {
	stake := math.Inf(1)
	for _, r := range t.screened() {
		if r.is("winner") {
			return r.amount
		}
		stake = min(stake, cmp.Or(max(r.amount, 0), math.Inf(1)))
	}
	return stake
}

// place gives a bid's place, and how many others share it.
func (t *auction) place(bid *row) (place, equals int) {
	return 1 + count(t.bids, func(r *row) bool { return r.amount < bid.amount }), count(t.bids, func(r *row) bool { return r.amount == bid.amount }) - 1
}

// bidsOf gives those that some firms made and that are counted.
func (t *auction) bidsOf(firms ...string) []*row {
	return where(t.bids, func(r *row) bool { return slices.Contains(firms, r.firm) })
}

func (t *auction) wonBy(firms ...string) bool {
	return t.winner != nil && t.winner.counted && slices.Contains(firms, t.winner.firm)
}

// runnersUp gives the lowest valid bids that lost, and how far above the winner they are. That is NaN if they are below.
func (t *auction) runnersUp() ([]*row, float64) {
	losers := where(t.bids, func(r *row) bool { return r != t.winner && r.text("bid_status") == "valid" })
	if t.winner == nil || t.winner.text("bid_status") != "valid" || len(losers) == 0 || losers[0].amount < t.winner.amount {
		return nil, math.NaN()
	}
	second := losers[0].amount
	return where(losers, func(r *row) bool { return r.amount == second }), float64(float32((second - t.winner.amount) / t.winner.amount))
}

func (all tenders) find(id string) *auction {
	return all[slices.IndexFunc(all, func(t *auction) bool { return t.id == id })]
}

// with gives the tenders in which at least so many of some firms have a bid that is counted.
func (all tenders) with(least int, firms ...string) tenders {
	return where(all, func(t *auction) bool { return present(t.bids, firms) >= least })
}

// sharedBy gives the tenders in which two of some firms made a bid, counted or not.
func (all tenders) sharedBy(firms ...string) tenders {
	return where(all, func(t *auction) bool { return t.membersBidding(firms) > 1 })
}

func (t *auction) membersBidding(firms []string) int {
	return present(where(t.rows, (*row).made), firms)
}

// present counts the firms that have one of some bids.
func present(bids []*row, firms []string) int {
	return count(firms, func(firm string) bool { return slices.ContainsFunc(bids, func(r *row) bool { return r.firm == firm }) })
}

// between takes days, or years.
func (all tenders) between(from, to string) tenders {
	return where(all, func(t *auction) bool { return t.date >= from && t.date[:len(to)] <= to })
}

func (all tenders) flagged() int { return count(all, (*auction).flagged) }

// period gives the first day and the last.
func (all tenders) period() (from, to string) {
	for _, t := range all {
		from = min(cmp.Or(from, t.date), t.date)
		to = max(to, t.date)
	}
	return from, to
}

func (all tenders) wins(firms ...string) (wins, assumed int, sum float64) {
	won := where(all, func(t *auction) bool { return t.wonBy(firms...) })
	for _, t := range won {
		sum += t.winner.amount
	}
	return len(won), count(won, func(t *auction) bool { return t.assumed }), sum
}

// falseAlarms is how many flags the thresholds would give honest tenders.
func (all tenders) falseAlarms() (expected float64) {
	for _, t := range all {
		expected += 1 - t.number("threshold")
	}
	return expected
}

// wholeMarket is all of a market's tenders.
type wholeMarket struct {
	tenders
	byFirm   map[string]tenders // those in which it has a bid that is counted
	assessed tenders
	medians  [screenCount]float64
	// A gap to the runner-up stands out beyond these.
	closeGap, wideGap float64
	meetings          map[string]float64 // by year: how many rivals all bidders faced
	failures          int
}

func newMarket(all tenders) *wholeMarket {
	m := &wholeMarket{tenders: all, assessed: where(all, (*auction).scored), byFirm: map[string]tenders{}, meetings: map[string]float64{}}
	var columns [screenCount][]float64
	var gaps []float64
	for _, t := range all {
		for _, r := range t.bids {
			if own := m.byFirm[r.firm]; len(own) == 0 || own[len(own)-1] != t {
				m.byFirm[r.firm] = append(own, t)
			}
		}
		m.meetings[t.year()] += float64(len(t.bids) * (len(t.bids) - 1))
		_, gap := t.runnersUp()
		gaps = append(gaps, gap)
		for i, value := range t.screens() {
			columns[i] = append(columns[i], value)
		}
	}
	for i := range columns {
		m.medians[i] = quantile(columns[i], 0.5)
	}
	low, high := quantile(gaps, 0.25), quantile(gaps, 0.75)
	m.closeGap, m.wideGap = low-1.5*(high-low), high+1.5*(high-low)
	return m
}

// expectedMeetings follows docs/reference/firms.md: in each year, firms meet in proportion to the rivals that they faced.
func (m *wholeMarket) expectedMeetings(a, b string) (expected float64) {
	type activity struct{ tenders, rivals float64 }
	years := func(firm string) map[string]activity {
		years := map[string]activity{}
		for _, t := range m.byFirm[firm] {
			years[t.year()] = activity{years[t.year()].tenders + 1, years[t.year()].rivals + float64(len(t.bids)-1)}
		}
		return years
	}
	others := years(b)
	for year, own := range years(a) {
		other := others[year]
		expected += min(own.rivals*other.rivals/(m.meetings[year]-(own.rivals+other.rivals)/2), own.tenders, other.tenders)
	}
	return expected
}

// quantile interpolates, and leaves out what is undefined.
func quantile(values []float64, share float64) float64 {
	values = where(values, func(x float64) bool { return !math.IsNaN(x) })
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	at, part := math.Modf(share * float64(len(values)-1))
	below := values[int(at)]
	return below + part*(values[min(int(at)+1, len(values)-1)]-below)
}

// The screens, in the order of their table.
const (
	cv = iota
	kurtosis
	spread
	gap
	rd
	rdNor
	rdAlt
	skewness
	ks
	screenCount
)

func amounts(bids []*row) (all []float64) {
	for _, r := range bids {
		all = append(all, r.amount)
	}
	return all
}

// moments gives the mean and the sample deviation, which is exactly 0 where all tie.
func moments(x []float64) (mean, deviation float64) {
	for _, one := range x {
		mean += (one - x[0]) / float64(len(x))
	}
	for _, one := range x {
		distance := one - x[0] - mean
		deviation += distance * distance / float64(len(x)-1)
	}
	return x[0] + mean, math.Sqrt(deviation)
}

// screens follows docs/reference/screens.md. One that is undefined is NaN.
func (t *auction) screens() (s [screenCount]float64) {
	if t.scored() {
		b := amounts(t.bids)
		n, lowest, highest := float64(len(b)), b[0], b[len(b)-1]
		mean, deviation := moments(b)
		_, losers := moments(b[1:])
		var cubes, fourths float64
		for i, x := range b {
			z := (x - mean) / deviation
			cubes += z * z * z
			fourths += z * z * z * z
			s[ks] = max(s[ks], math.Abs(x/deviation-float64(i+1)/(n+1)))
		}
		step := b[1] - lowest
		s[cv], s[spread], s[gap] = deviation/mean, highest/lowest-1, step/lowest
		s[rd], s[rdNor], s[rdAlt] = step/losers, step/((highest-lowest)/(n-1)), step/((highest-b[1])/(n-2))
		s[skewness] = n / ((n - 1) * (n - 2)) * cubes
		s[kurtosis] = n*(n+1)/((n-1)*(n-2)*(n-3))*fourths - 3*(n-1)*(n-1)/((n-2)*(n-3))
	}
	for i, x := range s {
		if !t.scored() || math.IsInf(x, 0) || i == rdNor && len(t.bids) < 3 {
			s[i] = math.NaN()
		}
	}
	return s
}

// stray is the geometric mean of the variation of all the bids, and of that of the median three.
func (t *auction) stray() float64 {
	const least = 0.001 // added to both, as tied bids have none
	b := amounts(t.bids)
	var trios []float64
	for i := range b {
		for j := range i {
			for k := range j {
				mean, deviation := moments([]float64{b[i], b[j], b[k]})
				trios = append(trios, deviation/mean)
			}
		}
	}
	whole := t.screens()[cv]
	if len(b) < 4 {
		return whole + least
	}
	return math.Sqrt((whole + least) * (quantile(trios, 0.5) + least))
}

// idOf reads a firm's name, in a market whose firms have only ids.
func idOf(name string) string { return strings.TrimPrefix(name, "Firm ") }
