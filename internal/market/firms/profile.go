package firms

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/market/redflags"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	// honestAlarms is how many times the false-alarm budget an honest trade may draw, since trades differ.
	honestAlarms = 2
	// leastSuspect is the share of a firm's flagged tenders in which its own bid must look coordinated. An honest firm
	// that keeps bidding against a cartel often lands among the cover bids, but a member nearly always does.
	leastSuspect = 0.75
)

// Profiles yields the profile of each firm of a market. plots must be up to date.
//
// A firm is flagged where it is in a flagged group, or where its bid looks coordinated in more flagged tenders than
// false alarms explain. Its score ranks it among the firms of its status.
func Profiles(n *groups.Network, found []*groups.Group, plots *Plots) iter.Seq[*tender.Profile] {
	return func(yield func(*tender.Profile) bool) {
		groupOf := make([]*groups.Group, n.Numbers())
		for _, g := range found {
			for _, firm := range g.Firms {
				groupOf[firm] = g
			}
		}
		for _, firm := range n.Firms {
			if !yield(profile(n, firm, groupOf[firm], plots)) {
				return
			}
		}
	}
}

func profile(n *groups.Network, firm uint32, group *groups.Group, plots *Plots) *tender.Profile {
	p := &tender.Profile{
		Kind: tender.OfFirm, Market: n.Name, BidderID: n.ID(firm), Name: n.FirmName(firm),
		Status: tender.Clear, Model: plots.model, Firm: &tender.FirmProfile{},
	}
	years := sumUp(n, firm, plots.scores[firm], p)
	all, run := worst(years)
	p.Firm.Tenders = all.tenders
	p.Firm.Scored = all.scores.count
	p.Firm.Flagged = all.flagged
	p.Firm.Wins = all.wins
	for _, y := range tender.Tail(p, "periods", years, tender.MaxPeriods) {
		p.Firm.Periods = append(p.Firm.Periods, y.period(n.Score(firm)))
	}
	listCoBidders(n, firm, p)
	identify(n, p)
	if all.tenders < MinTenders {
		p.Status = tender.NotAssessable
		p.Score = math.NaN()
		p.Priority = math.NaN()
		p.Reasons = []string{fmt.Sprintf("too few tenders: it bid in %d, and a firm needs %d", all.tenders, MinTenders)}
		return p
	}
	p.Score, p.Firm.Parts = combine(run.scores, run.plotScore(), n.Score(firm))
	if run.scores.count < all.scores.count {
		p.Notes = append(p.Notes, fmt.Sprintf("its score rests on the period that looks worst, with %d of its %d scored tenders: those%s",
			run.scores.count, all.scores.count, cmp.Or(run.during(), " without a date")))
	}
	noteMainRivals(n, firm, p)
	if run.scores.count == 0 {
		p.Notes = append(p.Notes, "none of its tenders has a score, so its score rests on co-bidding alone, which never flags")
	} else {
		runs := len(years) * (len(years) + 1) / 2
		weighFlags(p, &run, float64(len(n.Firms)*runs))
	}
	if group != nil {
		p.Firm.Groups = []string{group.ID}
		if group.Flagged {
			p.Status = tender.Flagged
			p.Reasons = append(append(p.Reasons, fmt.Sprintf("it is in a flagged group of %d firms: %s", len(group.Firms), group.Name(n.Market))), group.Reasons()...)
		}
	}
	p.Score = byStatus(p.Score, p.Status)
	p.Priority = p.Score
	if len(p.Firm.CoBidders) > 0 {
		p.Evidence = append(p.Evidence, coBidding(p.Firm, n.Links(firm)))
	}
	return p
}

// Closest is the place of the co-bidder that chance explains least. There must be one.
func Closest(rivals []tender.CoBidder) (place int) {
	for i, r := range rivals {
		if r.Chance < rivals[place].Chance {
			place = i
		}
	}
	return place
}

// coBidding takes the links that the co-bidders were listed from, whose expected counts are not yet rounded.
func coBidding(f *tender.FirmProfile, links []groups.Link) tender.Evidence {
	closest := Closest(f.CoBidders)
	rival := f.CoBidders[closest]
	e := chance.Evidence("co-bidding", float64(rival.Shared), rival.Expected, rival.Chance, fmt.Sprintf(
		"it bid against %s in %d of its %d tenders, where firms as busy would meet in %s",
		wording.Firm(rival.Name), rival.Shared, f.Tenders, chance.Count(float64(links[closest].Expected))))
	if e.Significant {
		e.Text += "; that alone flags no firm, since neighbours in one trade meet often"
	}
	return e
}

// sumUp fills in the firm's dates, stakes and red flags, and returns its years.
func sumUp(n *groups.Network, firm uint32, plots []plot, p *tender.Profile) (years []stretch) {
	var won history.Stakes
	tally, crowded := redflags.Tally{Fences: &n.Fences}, 0
	for year, bids := range n.Years(firm) {
		y := stretch{first: year, last: year}
		for _, b := range bids {
			t, seat := n.Open(b)
			y.add(t, seat)
			tally.Add(t.Facts, seat.Role)
			p.Firm.From = cmp.Or(p.Firm.From, t.Date)
			p.Firm.To = t.Date
			if seat.Wins() > 0 {
				won.AddWin(n.Market, t, seat)
				p.AssumedWins += seat.AssumedWins()
			}
			if groups.Crowded(n.Market, t) {
				crowded++
			}
		}
		y.plot(plots[len(years)].score)
		years = append(years, y)
	}
	if crowded > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("co-bidding leaves out %s with more than %d bidders", wording.Plural(crowded, "tender"), groups.MaxBidders))
	}
	p.Stakes = tender.Head(p, "stakes", n.Money(won), tender.MaxListed)
	p.RedFlags = tally.Flags(n.Record(firm))
	return years
}

func (s *stretch) period(coBidding float64) tender.Period {
	period := tender.Period{
		Year: s.first, Tenders: s.tenders, Wins: s.wins, Flagged: s.flagged, Score: math.NaN(), CNN: s.plotScore(),
		TenderScore: chance.Digits(chance.Score(s.scores.sum/float64(s.scores.count)), 4),
	}
	if s.scores.count >= MinTenders {
		period.Score, _ = combine(s.scores, period.CNN, coBidding)
	}
	return period
}

func noteMainRivals(n *groups.Network, firm uint32, p *tender.Profile) {
	var rivals []string
	for _, r := range n.MainRivals(firm) {
		rivals = append(rivals, fmt.Sprintf("%s (%s)", wording.Firm(n.FirmName(r.Firm)), wording.Plural(int(r.Shared), "tender")))
	}
	if len(rivals) > 0 {
		p.Notes = append(p.Notes, "its co-bidding part rests on how often and how closely it bid against "+strings.Join(rivals, " and "))
	}
}

// identify fills in the firm's other ids and its ties, and tells of links on it that contradict each other.
func identify(n *groups.Network, p *tender.Profile) {
	if n.Identity.Merges() {
		p.Aliases = tender.Head(p, "aliases", n.Identity.Spellings(p.BidderID)[1:], tender.MaxAliases)
	}
	p.Ties = tender.Head(p, "ties", n.RivalTies.Of(p.BidderID), tender.MaxTies)
	if n.Disputed[p.BidderID] {
		p.Notes = append(p.Notes, "links make it both one firm with another and distinct from it, so none of those that say same is applied")
	}
}

func listCoBidders(n *groups.Network, firm uint32, p *tender.Profile) {
	for _, l := range tender.Head(p, "co_bidders", n.Links(firm), tender.MaxListed) {
		p.Firm.CoBidders = append(p.Firm.CoBidders, tender.CoBidder{
			BidderID: n.ID(l.Rival), Name: n.FirmName(l.Rival), Shared: int(l.Shared),
			Expected: chance.Digits(float64(l.Expected), 2), Chance: n.Chance(float64(l.Shared), float64(l.Expected)),
		})
	}
}

// weighFlags tests the count of flags in the run of years that looks worst.
func weighFlags(p *tender.Profile, run *stretch, comparisons float64) {
	scored := run.scores.count
	tail := chance.Binomial(run.suspect, scored, honestAlarms*run.budget/float64(scored))
	e := chance.Evidence("flagged-tenders", float64(run.suspect), run.budget, chance.Among(comparisons, tail), fmt.Sprintf(
		"in %d of its %s%s a flag points to its bid, where false alarms would give %s",
		run.suspect, wording.Plural(scored, "scored tender"), run.during(), chance.Count(run.budget)))
	if e.Significant && float64(run.suspect) < leastSuspect*float64(run.pointed) {
		e.Significant = false
		e.Text += fmt.Sprintf("; this is not held against it, since %d more flags point only to other bidders", run.pointed-run.suspect)
	}
	p.Evidence = append(p.Evidence, e)
	if e.Significant {
		p.Status = tender.Flagged
		p.Reasons = append(p.Reasons, e.Text)
		p.Firm.FlagsFrom, p.Firm.FlagsTo = run.from, run.to
	}
}
