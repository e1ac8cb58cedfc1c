package recompute

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// table checks one by its first and third headings.
func (c *checker) table(rows [][]string) {
	head, body := rows[0], rows[1:]
	switch name := head[0] + ", " + head[min(2, len(head)-1)]; {
	case head[0] == "Made":
		c.provenance(rows)
	case head[0] == "Its tenders' scores": // the parts of a firm's score
	case name == "Place, Bid":
		c.bidRows(body)
	case name == "Screen, Here":
		c.screenRows(body)
	case name == "Scored, Bids":
		t := c.tenders[0]
		c.cells(body[0][2:6], len(t.screened()), exact(t.stake()), spaced(t.text("status")), t.number("score"))
	case name == "Year, Flagged":
		c.yearRows(body)
	case name == "Firm, Expected":
		c.rivalRows(body)
	case name == "Firm, Its score":
		c.memberRows(body)
	case name == "Tenders, Shared":
		c.partRows(body)
	case name == "Tender, Status":
		c.tenderRows(head[4], body)
	case name == "Period, Not assessable":
		c.periodRows(body)
	case name == "Reason, Share of all":
		c.obstacleRows(body)
	case name == "Priority, Flagged tenders":
		c.leadRows(head[1], body)
	default:
		c.fail("no rule reads the table %q", head)
	}
}

func (c *checker) cells(cells []string, values ...any) {
	if !slices.EqualFunc(cells, values, agrees) {
		c.fail("%q should be %v", cells, values)
	}
}

func (c *checker) length(rows [][]string, want int) {
	if len(rows) != want {
		c.fail("a table has %d rows of %d", len(rows), want)
	}
}

func spaced(word string) string { return strings.ReplaceAll(word, "-", " ") }

func (c *checker) provenance(rows [][]string) {
	c.expect(rows[1][1], "# tender* / SHA-256 *", len(c.own), nil, c.own[0].text("data_sha256"))
	c.expect(rows[3][1], "false-alarm budget in force: #baseline of the market default: # tenders", 1-c.market.assessed[0].number("threshold"), c.assessed())
}

func (c *checker) bidRows(rows [][]string) {
	t := c.tenders[0]
	c.length(rows, len(t.rows))
	for i, r := range t.rows {
		place, above := math.NaN(), math.NaN()
		if r.counted {
			number, _ := t.place(r)
			place, above = float64(number), r.amount/t.bids[0].amount-1
		}
		cells := rows[i]
		c.cells([]string{cells[0], idOf(cells[1]), cells[2], cells[3]}, exact(place), r.text("bidder_id"), exact(r.amount), above)
		for remark, want := range map[string]bool{"winner": r == t.winner, "assumed": r == t.winner && t.assumed, "subgroup": r.is("in_subgroup")} {
			if strings.Contains(cells[4], remark) != want {
				c.fail("the remarks on %q should have %s: %v", cells, remark, want)
			}
		}
	}
}

// medianError is that of the market's baseline, which docs/reference/scoring.md gives.
const medianError = 0.004

func (c *checker) screenRows(rows [][]string) {
	c.length(rows, screenCount)
	for i, value := range c.tenders[0].screens() {
		median := c.market.medians[i]
		c.cells(rows[i][2:4], value, rough{median, medianError})
		if rows[i][5] == "lower, as here" && !(value < median) || rows[i][5] == "higher, as here" && !(value > median) {
			c.fail("%q leans the other way", rows[i])
		}
	}
}

func (c *checker) yearRows(rows [][]string) {
	all := 0
	for _, cells := range rows {
		year := c.tenders.between(cells[0], cells[0])
		wins, _, _ := year.wins(c.firms...)
		c.cells(cells[1:4], len(year), year.flagged(), wins)
		all += len(year)
	}
	if all != len(c.tenders) {
		c.fail("the years have %d tenders of %d", all, len(c.tenders))
	}
}

func (c *checker) rivalRows(rows [][]string) {
	for _, cells := range rows {
		rival := idOf(cells[0])
		c.cells(cells[1:3], len(c.tenders.with(1, rival)), rough{c.market.expectedMeetings(c.firms[0], rival), 0})
	}
}

// fairWins is how many a member would win, if the members that bid had equal chances.
func (c *checker) fairWins(member string) (expected float64) {
	for _, t := range c.tenders.with(1, member) {
		if t.wonBy(c.firms...) {
			expected += 1 / float64(len(t.bidsOf(c.firms...)))
		}
	}
	return expected
}

func (c *checker) memberRows(rows [][]string) {
	c.length(rows, len(c.firms))
	for _, cells := range rows {
		member := idOf(cells[0])
		wins, _, _ := c.tenders.wins(member)
		c.cells(cells[3:6], len(c.tenders.with(1, member)), wins, c.fairWins(member))
	}
}

// part says where a shared tender lies, against its group's period.
func part(t *auction, members []string, from, to string) string {
	switch {
	case present(t.bids, members) < 2:
		return "not compared"
	case t.date < from:
		return "before it"
	case t.date > to:
		return "after it"
	}
	return "in the period"
}

func (c *checker) partRows(rows [][]string) {
	all := 0
	start, end := c.tenders.period()
	for _, cells := range rows {
		some := where(c.shared, func(t *auction) bool { return part(t, c.firms, start, end) == cells[0] })
		from, to := some.period()
		wins, assumed, _ := some.wins(c.firms...)
		c.cells(cells[1:], from+" to "+to, len(some), some.flagged(), strconv.Itoa(wins)+ifAny(assumed, " / %d assumed"))
		all += len(some)
	}
	if all != len(c.shared) {
		c.fail("the parts have %d tenders of %d", all, len(c.shared))
	}
}

func ifAny(n int, format string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(format, n)
}

// bidCount is how many bids a tender has, or lists.
func bidCount(t *auction) string {
	if t.number("offers") > float64(len(t.rows)) {
		return fmt.Sprintf("%d listed", len(t.screened()))
	}
	return strconv.Itoa(len(t.screened()))
}

func (c *checker) tenderRows(fifth string, rows [][]string) {
	c.length(rows, len(c.own))
	members := c.own.members()
	from, to := where(c.own, func(t *auction) bool { return t.text("in_period_of") != "" }).period()
	for _, cells := range rows {
		id, _, _ := strings.Cut(cells[0], " / ")
		t := c.own.find(id)
		c.cells(cells[1:4], t.date, spaced(t.text("status")), t.number("score"))
		switch fifth {
		case "Its place":
			c.ownBid(t, cells[4], cells[5])
		case "Members bidding":
			c.cells([]string{cells[4], idOf(cells[5]), cells[6], cells[7]},
				fmt.Sprintf("%d of %s", t.membersBidding(members), bidCount(t)), winnerAmong(t, members), exact(t.stake()), part(t, members, from, to))
		default:
			c.cells(cells[4:6], bidCount(t), exact(t.stake()))
		}
	}
}

func winnerAmong(t *auction, members []string) string {
	if t.winner == nil {
		return "not known"
	}
	name := t.winner.text("bidder_id")
	if t.assumed {
		name += " (assumed)"
	}
	if !t.wonBy(members...) {
		name += " / no member"
	}
	return name
}

func (c *checker) ownBid(t *auction, standing, amount string) {
	own := t.bidsOf(c.id)
	if len(own) == 0 {
		if strings.Contains(standing, " of ") {
			c.fail("a bid that is not counted has the place %q", standing)
		}
		return
	}
	place, equals := t.place(own[0])
	want := fmt.Sprintf("%d of %s", place, bidCount(t)) + ifAny(equals, " / shared with %d other")
	if equals > 1 {
		want += "s"
	}
	if status := own[0].text("bid_status"); status != "valid" {
		want += " / " + status
	}
	if t.wonBy(c.id) && t.assumed {
		want = "won (assumed), " + want
	} else if t.wonBy(c.id) {
		want = "won, " + want
	}
	c.cells([]string{standing, amount}, want, exact(own[0].amount))
}

// periodsOf names the month, the quarter and the year of a day.
func periodsOf(day string) []string {
	month, _ := strconv.Atoi(day[5:7])
	return []string{"JanFebMarAprMayJunJulAugSepOctNovDec"[3*month-3:3*month] + " " + day[:4], fmt.Sprintf("Q%d %s", (month+2)/3, day[:4]), day[:4]}
}

func (c *checker) periodRows(rows [][]string) {
	const thirdDigit = 0.005 // half of it, at most, is lost in counting
	all := 0
	for _, cells := range rows {
		period := where(c.market.tenders, func(t *auction) bool { return slices.Contains(periodsOf(t.date), cells[0]) })
		var variations []float64
		for _, t := range period {
			variations = append(variations, t.screens()[cv])
		}
		assessed := count(period, (*auction).scored)
		c.cells(cells[1:], len(period), len(period)-assessed, period.flagged(), float64(period.flagged())/float64(assessed), rough{quantile(variations, 0.5), thirdDigit})
		all += len(period)
	}
	if all != len(c.market.tenders) {
		c.fail("the periods have %d tenders of %d", all, len(c.market.tenders))
	}
}

func (c *checker) obstacleRows(rows [][]string) {
	reasons := map[string]int{}
	for _, t := range c.market.tenders {
		if !t.scored() {
			reasons[t.text("reasons")]++
		}
	}
	c.length(rows, len(reasons))
	for _, cells := range rows {
		c.cells(cells[1:], reasons[cells[0]], float64(reasons[cells[0]])/float64(len(c.market.tenders)))
	}
}

// leadRows checks a market's flagged firms and groups. The figures of a group are those that its own case checks.
func (c *checker) leadRows(kind string, rows [][]string) {
	c.length(rows, c.flagged[kind])
	if kind == "Group" {
		return
	}
	for _, cells := range rows {
		name, _, _ := strings.Cut(cells[1], " default")
		firms, all := []string{idOf(name)}, c.market.byFirm[idOf(name)]
		c.expect(cells[2], "# of #", len(where(c.own.with(1, firms...), (*auction).flagged)), len(all))
		_, assumed, sum := all.wins(firms...)
		c.won(cells[4], sum, ifAny(assumed, " / with %d assumed win"))
	}
}

// won checks a sum of wins, and what follows it.
func (c *checker) won(text string, sum float64, rest string) {
	if sum == 0 {
		sum = math.NaN()
	}
	c.expect(strings.TrimSuffix(text, "s"), "#"+rest, sum)
}
