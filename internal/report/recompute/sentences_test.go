package recompute

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"
)

// rules give, for each pattern of scan, the values of its holes. They are told what the page has there, to know what it
// speaks of.
type rules map[string]func(c *checker, found []string) []any

var rulesByKind = map[string][]rules{
	"": {ofMarket}, "market": {ofMarket}, "list": {ofList},
	"tender": {ofTender, ofRedFlags}, "firm": {ofFirm, ofRedFlags}, "group": {ofGroup, ofEvidence, ofRedFlags},
}

// constant is the rule of a sentence whose figures are not the data's.
func constant(_ *checker, found []string) []any { return make([]any, len(found)) }

// sentence checks a text that has a digit. Of the patterns that match, the longest holds.
func (c *checker) sentence(text string) {
	if !strings.ContainsAny(text, "0123456789") {
		return
	}
	text = strings.TrimSuffix(text, ".")
	best := ""
	var rule func(*checker, []string) []any
	for _, some := range rulesByKind[c.kind] {
		for pattern := range some {
			if _, ok := scan(text, pattern); ok && len(pattern) > len(best) {
				best, rule = pattern, some[pattern]
			}
		}
	}
	if rule != nil {
		found, _ := scan(text, best)
		c.expect(text, best, rule(c, found)...)
	} else if c.kind != "firm" || !c.saidOfItsGroup(text) {
		c.fail("no rule reads %q", text)
	}
}

// saidOfItsGroup reports whether a firm's section repeats a sentence of evidence, which its group's own case checks.
func (*checker) saidOfItsGroup(text string) bool {
	for pattern := range ofEvidence {
		if _, ok := scan(text, pattern); ok {
			return true
		}
	}
	return false
}

func share(part, whole int) float64 { return float64(part) / float64(whole) }

func (c *checker) assessed() int { return len(c.market.assessed) }

// leastTenders is how many a firm needs to be assessed.
const leastTenders = 4

func (c *checker) unassessedFirms() (n int) {
	for _, tenders := range c.market.byFirm {
		if len(tenders) < leastTenders {
			n++
		}
	}
	return n
}

func whole(number string) int {
	n, _ := strconv.Atoi(strings.ReplaceAll(number, ",", ""))
	return n
}

var ofMarket = rules{
	"# of the assessed tenders are flagged, far more than the # that *": func(c *checker, _ []string) []any {
		return []any{share(c.market.flagged(), c.assessed()), 0.05, nil}
	},
	"In the market “default”, # of the assessed tenders are flagged, far more than the # that *": func(c *checker, _ []string) []any {
		return []any{share(c.market.flagged(), c.assessed()), 0.05, nil}
	},
	"Tenders: #":                       func(c *checker, _ []string) []any { return []any{len(c.market.tenders)} },
	"Flagged: # / # of those assessed": func(c *checker, _ []string) []any { return []any{len(c.own), share(len(c.own), c.assessed())} },
	"Not assessable: # / # of all": func(c *checker, _ []string) []any {
		all := len(c.market.tenders)
		return []any{all - c.assessed(), share(all-c.assessed(), all)}
	},
	"Flagged firms: # / of # assessed": func(c *checker, found []string) []any {
		c.flagged = map[string]int{"Firm": whole(found[0])} // their list must be that long
		return []any{nil, len(c.market.byFirm) - c.unassessedFirms()}
	},
	"Flagged groups: #": func(c *checker, found []string) []any {
		c.flagged["Group"] = whole(found[0])
		return []any{nil}
	},
	"# firms bid in too few tenders to be assessed*": func(c *checker, _ []string) []any { return []any{c.unassessedFirms(), nil} },
	"All # are listed": func(c *checker, found []string) []any {
		if n := whole(found[0]); n == c.flagged["Firm"] || n == c.flagged["Group"] {
			return []any{n}
		}
		return []any{c.unassessedFirms()}
	},
	"* (# tenders); *": func(c *checker, found []string) []any {
		listed := strings.Split(fmt.Sprintf("%s (%s tenders); %s", found[0], found[1], found[2]), "; ")
		for _, firm := range listed {
			name, _, _ := strings.Cut(firm, " (")
			c.expect(firm, "* (# tender*)", name, len(c.market.byFirm[idOf(name)]), nil)
		}
		c.cells([]string{strconv.Itoa(len(listed))}, c.unassessedFirms())
		return constant(c, found)
	},
}

var ofList = rules{
	"The # tender* of this case": func(c *checker, _ []string) []any { return []any{len(c.own), nil} },
	"The firm's figures leave out # of these*": func(c *checker, _ []string) []any {
		return []any{len(c.own) - len(c.own.with(1, c.id)), nil}
	},
}

// onTender makes the rule of a sentence on a tender.
func onTender(values func(t *auction, s, medians [screenCount]float64) []any) func(*checker, []string) []any {
	return func(c *checker, _ []string) []any {
		return values(c.tenders[0], c.tenders[0].screens(), c.market.medians)
	}
}

func column(name string) func(*checker, []string) []any {
	return func(c *checker, _ []string) []any { return []any{exact(c.tenders[0].number(name))} }
}

// median is one that a reason gives, with two digits.
func median(value float64) any {
	if math.Abs(value) >= 100 {
		return nil
	}
	return rough{value, medianError}
}

// subgroup checks how many bids it has and how close they lie. The lowest may be named after them, as the one that they cover.
func subgroup(c *checker, found []string) []any {
	t := c.tenders[0]
	marked := amounts(where(t.bids, func(r *row) bool { return r.is("in_subgroup") }))
	which, how := found[0], found[2]
	if strings.Contains(how, "and the lowest bid") {
		marked = marked[1:]
	}
	if strings.HasPrefix(which, "all") && len(marked) == len(t.bids) {
		c.expect(which, "all #", len(marked))
	} else {
		c.expect(which, "# of the #", len(marked), len(t.bids))
	}
	if width := marked[len(marked)-1]/marked[0] - 1; strings.HasPrefix(how, "which are identical") {
		c.cells([]string{"0"}, exact(width))
	} else if !strings.HasPrefix(how, "since the price") {
		c.expect(how, "within # of each other*", width, nil)
	}
	return constant(c, found)
}

type screenValues = [screenCount]float64

var ofTender = rules{
	"Opened: *":                  func(c *checker, _ []string) []any { return []any{c.tenders[0].date} },
	"Region: *":                  constant,
	"Floor: #":                   column("floor"),
	"Ceiling: #":                 column("ceiling"),
	"Offers: # of # bids listed": onTender(func(t *auction, _, _ screenValues) []any { return []any{len(t.rows), exact(t.number("offers"))} }),
	"Score: # / flagged above #": onTender(func(t *auction, _, _ screenValues) []any {
		if t.flagged() != (t.number("score") > t.number("threshold")) {
			return nil
		}
		return []any{t.number("score"), t.number("threshold")}
	}),
	"Priority: #*":            onTender(func(t *auction, _, _ screenValues) []any { return []any{t.number("priority"), nil} }),
	"At stake: # / the * bid": onTender(func(t *auction, _, _ screenValues) []any { return []any{exact(t.stake()), stakeIs(t)} }),
	"At stake: # / the * bid / estimate #": onTender(func(t *auction, _, _ screenValues) []any {
		return []any{exact(t.stake()), stakeIs(t), exact(t.number("estimate"))}
	}),
	"the # bids are identical; this market's median is #": onTender(func(t *auction, s, medians screenValues) []any {
		return []any{count(t.bids, func(r *row) bool { return r.amount == t.bids[0].amount }), median(medians[spread])}
	}),
	"the # bids lie within # of each other; this market's median is #": onTender(func(t *auction, s, medians screenValues) []any {
		return []any{len(t.bids), s[spread], median(medians[spread])}
	}),
	"the # bids lie close together: they typically stray # from their mean, where rivals' bids would stray about #": onTender(
		func(t *auction, _, _ screenValues) []any { return []any{len(t.bids), t.stray(), nil} }),
	"the second bid is # above the lowest, which is # times the usual step between the losing bids": onTender(
		func(_ *auction, s, _ screenValues) []any { return []any{s[gap], s[rdAlt]} }),
	"the second bid is # above the lowest, which is # times the usual step between the losing bids; this market's median is #": onTender(
		func(_ *auction, s, medians screenValues) []any {
			return []any{s[gap], s[rdAlt], median(medians[rdAlt])}
		}),
	"the # losing bids are identical and # above the lowest, as cover bids would be": onTender(func(t *auction, s, _ screenValues) []any {
		return []any{count(t.bids, func(r *row) bool { return r.amount == t.bids[1].amount }), s[gap]}
	}),
	"the winning bid is # of the *, where this market's comparable tenders are won at about #": func(c *checker, found []string) []any {
		return []any{c.tenders[0].stake() / c.tenders[0].number(found[1]), nil, nil}
	},
	"the winning bid is # above those of this market's comparable tenders":                  constant,
	"the subgroup to look at: * bids (*), *":                                                subgroup,
	"its bidders' earlier tenders score #, the recent ones weighing most; 0.50 is ordinary": constant,
	"only two bids, and no price to compare: *":                                             constant,
	"Most of these bids are within 5% of the estimate*": func(c *checker, _ []string) []any {
		t := c.tenders[0]
		if near := count(t.bids, func(r *row) bool { return math.Abs(r.amount/t.number("estimate")-1) < 0.05 }); 2*near <= len(t.bids) {
			return nil
		}
		return []any{nil}
	},
	"left out as *: # of # bids": func(c *checker, found []string) []any {
		cause := map[string]string{"further": "alternative", "disqualified": "unpriced"}[strings.Fields(found[0])[0]]
		rows := c.tenders[0].rows
		return []any{nil, count(rows, func(r *row) bool { return r.text("set_aside") == cause }), len(rows)}
	},
	"The medians are of the # assessable tenders *": func(c *checker, _ []string) []any { return []any{c.assessed(), nil} },
}

func stakeIs(t *auction) string {
	if t.winner == nil || t.assumed {
		return "lowest"
	}
	return "winner's"
}

// indicator makes the rule of a red flag. A tender's own section counts it for any bidder.
func indicator(shows func(c *checker, t *auction, own func(*row) bool) bool) func(*checker, []string) []any {
	return func(c *checker, _ []string) []any {
		own := func(r *row) bool { return c.kind == "tender" || slices.Contains(c.firms, r.firm) }
		return []any{count(c.tenders, func(t *auction) bool { return shows(c, t, own) }), nil}
	}
}

var ofRedFlags = rules{
	"single bid in # tender*": indicator(func(_ *checker, t *auction, _ func(*row) bool) bool { return len(t.bids) == 1 }),
	"identical prices in # tender*": indicator(func(_ *checker, t *auction, own func(*row) bool) bool {
		return slices.ContainsFunc(t.bids, func(r *row) bool {
			_, equals := t.place(r)
			return own(r) && equals > 0
		})
	}),
	"close to the winner in # tender*": indicator(func(c *checker, t *auction, own func(*row) bool) bool {
		second, gap := t.runnersUp()
		return gap <= c.market.closeGap && (own(t.winner) || slices.ContainsFunc(second, own))
	}),
	"heavy discount in # tender*": indicator(func(c *checker, t *auction, own func(*row) bool) bool {
		_, gap := t.runnersUp()
		return gap >= c.market.wideGap && own(t.winner)
	}),
	"serial loser in # tenders: it won #, *": func(c *checker, _ []string) []any {
		contested := where(c.tenders, func(t *auction) bool { return t.winner != nil && t.bidsOf(c.firms...)[0].text("bid_status") == "valid" })
		wins, _, _ := contested.wins(c.firms...)
		return []any{len(contested), wins, nil}
	},
}

// scoredIn gives a firm's scored tenders of a year, or of years such as 2005-2007.
func (c *checker) scoredIn(years string) tenders {
	from, to, _ := strings.Cut(years, "-")
	return where(c.tenders, (*auction).scored).between(from, cmp.Or(to, from))
}

func (c *checker) met(rival string) int { return len(c.tenders.with(1, idOf(rival))) }

var ofFirm = rules{
	"Bids from * to *": func(c *checker, _ []string) []any {
		from, to := c.tenders.period()
		return []any{from, to}
	},
	"Score: #":               constant,
	"Tenders: # / # flagged": func(c *checker, _ []string) []any { return []any{len(c.tenders), c.tenders.flagged()} },
	"Wins: #*": func(c *checker, found []string) []any {
		wins, assumed, sum := c.tenders.wins(c.firms...)
		if wins > 0 {
			c.expect(found[1], ifAny(assumed, " / %d assumed")+" / #", sum)
			return []any{wins, nil}
		}
		return []any{0, ""}
	},
	"The wins include # assumed*": func(c *checker, _ []string) []any {
		_, assumed, _ := c.tenders.wins(c.firms...)
		return []any{assumed, nil}
	},
	"too few tenders: it bid in #, and a firm needs #": func(c *checker, _ []string) []any { return []any{len(c.tenders), leastTenders} },
	"in # of its # scored tender* in * a flag points to its bid, where false alarms would give # (*": func(c *checker, found []string) []any {
		scored := c.scoredIn(found[3])
		// A flag on the price alone marks every bid, and points to none.
		pointed := where(scored, func(t *auction) bool {
			return t.flagged() && !strings.Contains(t.text("reasons"), "since the price needed")
		})
		return []any{count(pointed, func(t *auction) bool { return t.bidsOf(c.firms...)[0].is("in_subgroup") }), len(scored), nil, nil, scored.falseAlarms(), nil}
	},
	"its score rests on the period that looks worst, with # of its # scored tenders: those in *": func(c *checker, found []string) []any {
		return []any{len(c.scoredIn(found[2])), count(c.tenders, (*auction).scored), nil}
	},
	"its co-bidding part rests on how often and how closely it bid against *": func(c *checker, found []string) []any {
		for rival := range strings.SplitSeq(strings.TrimSuffix(found[0], ")"), ") and ") {
			at := strings.LastIndex(rival, " (")
			c.expect(rival[at:], " (# tender*", c.met(rival[:at]), nil)
		}
		return []any{nil}
	},
	"it bid against * in # of its # tenders, where firms as busy would meet in # (*": func(c *checker, found []string) []any {
		return []any{nil, c.met(found[0]), len(c.tenders), c.market.expectedMeetings(c.firms[0], idOf(found[0])), nil}
	},
	"* · # tender*": func(c *checker, found []string) []any {
		const mostPlotted = 150
		if strings.Contains(found[0], "simulated") || len(c.tenders) > mostPlotted {
			return constant(c, found)
		}
		return []any{nil, count(c.tenders, func(t *auction) bool { return t.bids[0].amount < t.bids[len(t.bids)-1].amount }), nil}
	},
	"It meets * more often than chance would explain*": constant,
	"It has met others too: these 10 *":                constant,
	"The parts rank it among *":                        constant,
	// These repeat its group's figures, which that group's own case checks.
	"it is in a flagged group of # firms: *":           constant,
	"* / # firms, # shared tender* of them flagged. *": constant,
}

var ofGroup = rules{
	"Score: #": constant,
	"Firms: # / * to *": func(c *checker, _ []string) []any {
		from, to := c.tenders.period()
		return []any{len(c.firms), from, to}
	},
	"Shared tenders: #*": func(c *checker, found []string) []any {
		wins, assumed, _ := c.tenders.wins(c.firms...)
		rest := found[1]
		if len(c.shared) > len(c.tenders) {
			c.expect(rest, " / *, of # in all*", nil, len(c.shared), nil)
			_, rest, _ = strings.Cut(rest, " in all")
		}
		c.expect(rest, " / # flagged, # won by a member"+ifAny(assumed, " / %d assumed"), c.tenders.flagged(), wins)
		return []any{len(c.tenders), nil}
	},
	"At stake: # / members' winning bids in those": func(c *checker, _ []string) []any {
		_, _, sum := c.tenders.wins(c.firms...)
		return []any{sum}
	},
	"the screen found no lead in # of all their # shared tender*": func(c *checker, _ []string) []any {
		return []any{count(c.meetings(), func(t *auction) bool { return t.scored() && !t.flagged() }), len(c.meetings()), nil}
	},
	"other firms bid too in # shared tender*, and in # of those no member won": func(c *checker, _ []string) []any {
		open := where(c.meetings(), func(t *auction) bool { return !c.alone(t) })
		wins, _, _ := open.wins(c.firms...)
		return []any{len(open), nil, len(open) - wins}
	},
	"# of the # pairs of them never bid against each other": func(c *checker, _ []string) []any {
		var unmet, pairs int
		for i, a := range c.firms {
			pairs += i
			unmet += count(c.firms[:i], func(b string) bool { return len(c.shared.with(2, a, b)) == 0 })
		}
		return []any{unmet, pairs}
	},
	"taken alone, # of the # signals that were tested *": constant,
	"these bid in one shared tender at most, *":          constant,
	"Overcharge*":          constant,
	"All # shared tender*": func(c *checker, _ []string) []any { return []any{len(c.shared), nil} },
	"The group's figures leave out # of *": func(c *checker, _ []string) []any {
		return []any{len(c.shared) - len(c.tenders), nil}
	},
	"A thicker line is *": constant,
	"■ won *":             constant,
	"*; *":                constant, // the members' names
}

// meetings are the shared tenders in which members were compared.
func (c *checker) meetings() tenders { return c.shared.with(2, c.firms...) }

// stretch gives the meetings of a period, as in "from 2003-05-14 to 2007-03-09" or "on 2003-05-14".
func (c *checker) stretch(days string) tenders {
	words := strings.Fields(strings.TrimPrefix(days, "s"))
	if words[0] == "on" {
		return c.meetings().between(words[1], words[1])
	}
	return c.meetings().between(words[1], words[3])
}

// showsCover is false where too few bids leave a score only the price to rest on.
func showsCover(t *auction) bool { return t.scored() && len(t.bids) > 2 }

func (m *wholeMarket) hasFloors() bool {
	return slices.ContainsFunc(m.tenders, func(t *auction) bool { return t.text("floor") != "" })
}

var ofEvidence = rules{
	"* met in # tender* in all, where firms as busy would meet in # (*": func(c *checker, _ []string) []any {
		var met, expected, pairs float64
		for i, a := range c.firms {
			for _, b := range c.firms[:i] {
				met += float64(len(c.shared.with(2, a, b)))
				expected += c.market.expectedMeetings(a, b)
				pairs++
			}
		}
		return []any{nil, met / pairs, nil, expected / pairs, nil}
	},
	"nobody but members bid in # of the # tender* in which any of them had a rival, where firms as busy would be alone in # (*": func(c *checker, _ []string) []any {
		return []any{count(c.meetings(), c.alone), count(c.market.with(1, c.firms...), func(t *auction) bool { return len(t.bids) > 1 }), nil, nil, nil}
	},
	"in # shared tender* the typical score is #, where 0.50 is ordinary, and the flags number #, where false alarms would give # (*": func(c *checker, found []string) []any {
		scored := where(c.stretch(found[1]), showsCover)
		if whole(found[0]) < len(scored) && c.market.hasFloors() { // a model finds those that bunch at a floor, and leaves them out
			return constant(c, found)
		}
		var deviates float64
		for _, t := range scored {
			deviates += distuv.UnitNormal.Quantile(min(max(t.number("score"), 1e-6), 1-1e-6))
		}
		return []any{len(scored), nil, distuv.UnitNormal.CDF(deviates / float64(len(scored))), scored.flagged(), scored.falseAlarms(), nil}
	},
	"*, the member that fares worst, won # of its # shared tender* that a member won, where equal chances would give # (*": func(c *checker, found []string) []any {
		all := *c
		all.tenders = c.meetings()
		member := idOf(found[0])
		wins, _, _ := c.meetings().wins(member)
		byMembers, _, _ := c.meetings().with(1, member).wins(c.firms...)
		return []any{nil, wins, byMembers, nil, all.fairWins(member), nil}
	},
	"of the # shared tenders that a member won, no member's wins differ from an equal share by more than # (*": func(c *checker, _ []string) []any {
		all := *c
		all.tenders = c.meetings()
		widest := 0.0
		for _, member := range c.firms {
			wins, _, _ := c.meetings().wins(member)
			widest = max(widest, math.Abs(float64(wins)-all.fairWins(member)))
		}
		wins, _, _ := c.meetings().wins(c.firms...)
		return []any{wins, math.Ceil(10*widest-1e-9) / 10, nil}
	},
	// These take the market's models of price and closeness, which also choose the tenders.
	"in # shared tender* that members won, the price was typically *":     constant,
	"in the # tender* where only members bid, the price was typically *":  constant,
	"in # shared tender* their bids typically lie closer together than *": constant,
	"of the # tenders in which one member beat another by up to *":        constant,
	"the member that had waited longest for its turn won*":                constant,
	"taken together: *": constant,
}

func (c *checker) alone(t *auction) bool {
	return len(t.bidsOf(c.firms...)) == len(t.bids) && !(t.number("offers") > float64(len(t.rows)))
}
