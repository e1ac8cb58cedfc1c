package market_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// These tests log figures of docs/results.md. Labels serve only to judge the results, and to fit a starter on another market.

func public(t *testing.T, name string) (bids *read.Bids, members map[string]bool) {
	t.Helper()
	bids, err := read.ReadBids(read.Files(testenv.Shared(t, "data/bids/"+name+".csv")), read.Options{Market: name, Labels: true})
	check(t, err)
	members = map[string]bool{}
	for i := range bids.Len() {
		for _, id := range bids.MemberIDs(i) {
			members[id] = true
		}
	}
	return bids, members
}

// edited returns a copy of some tenders with a change made to each.
func edited(t testing.TB, from score.Tenders, edit func(*tender.Opening)) score.Openings {
	t.Helper()
	openings := make(score.Openings, from.Len())
	for i := range openings {
		from.Opening(i, &openings[i])
		edit(&openings[i])
		check(t, openings[i].Normalize())
	}
	return openings
}

// fitOn fits a starter on some public markets.
func fitOn(t *testing.T, names ...string) *score.Model {
	t.Helper()
	var examples []score.Example
	baselines := map[string]*score.Baseline{}
	for _, name := range names {
		bids, _ := public(t, name)
		run := &score.Run{Tenders: bids}
		own, err := run.Examples(t.Context(), bids.Label)
		check(t, err)
		examples = append(examples, own...)
		baselines[name] = run.BaselineOf(name)
	}
	starter, err := score.FitStarter(examples, func(name string) *score.Baseline { return baselines[name] })
	check(t, err)
	return starter
}

func TestPublicPriorityBeatsScoreInBothDirections(t *testing.T) {
	for _, c := range []struct {
		name, other string
		auc         float64
	}{{"swiss", "okinawa", 0.90}, {"okinawa", "swiss", 0.97}} {
		t.Run(c.name, func(t *testing.T) {
			starter := fitOn(t, "korea", c.other)
			bids, _ := public(t, c.name)
			score, forward := aucs(t, bids, bids, starter)
			_, reversed := aucs(t, edited(t, bids, func(o *tender.Opening) { o.Date = 2*tender.NewDate(2010, 1, 1) - o.Date }), bids, starter)
			t.Logf("AUC of score %.3f, of priority %.3f, and with the dates reversed %.3f", score, forward, reversed)
			if !(forward >= c.auc && reversed > score) {
				t.Errorf("want at least %.2f, and above the score when reversed", c.auc)
			}
		})
	}
}

// aucs compares labelled tenders of four bids or more; on Swiss, a collusive one only where all bidders or four are members.
func aucs(t *testing.T, tenders score.Tenders, truth *read.Bids, m *score.Model) (ofScore, ofPriority float64) {
	var scores, priorities []float64
	var collusive []bool
	var opening tender.Opening
	check(t, market.Prioritize(t.Context(), &score.Run{Tenders: tenders}, m, score.DefaultBudget, func(i int, s *tender.Score, r history.Priority) error {
		rigged := truth.Label(i) == tender.Collusive && (s.Market != "swiss" || truth.Members(i) >= 4)
		tenders.Outline(i, &opening)
		if len(opening.Bids) >= 4 && (rigged || truth.Label(i) == tender.Competitive) {
			scores = append(scores, s.Score)
			priorities = append(priorities, r.Value)
			collusive = append(collusive, rigged)
		}
		return nil
	}))
	return stats.AUC(scores, collusive), stats.AUC(priorities, collusive)
}

// regulars counts the firms with five bids or more: members, and others, each as flagged of all.
func (o outcome) regulars(t *testing.T, members map[string]bool) (tally stats.Tally) {
	t.Helper()
	for _, p := range o[tender.OfFirm] {
		if p.Firm.Tenders >= 5 {
			tally.Add(members[p.BidderID], p.Status == tender.Flagged)
		}
	}
	t.Logf("flagged %d of %d members, and %d of %d other firms", tally.Caught, tally.Collusive, tally.FalseAlarms, tally.Competitive)
	return tally
}

func TestPublicOhioCartelIsFlagged(t *testing.T) {
	bids, members := public(t, "ohio")
	o, cartel := analyse(t, bids), slices.Sorted(maps.Keys(members))
	rank := slices.IndexFunc(o[tender.OfGroup], func(p *tender.Profile) bool { return slices.Equal(p.Members, cartel) })
	if tally := o.regulars(t, members); rank < 0 || rank >= 3 || tally.Caught != 3 || tally.FalseAlarms > 3 {
		t.Errorf("the cartel %v is the group at place %d; want it flagged, with at most three other firms", cartel, rank)
	}
}

func TestPublicKoreanRingsAreFlaggedWithKoreaLeftOut(t *testing.T) {
	bids, members := public(t, "korea")
	book, err := market.Read(t.Context(), &score.Run{Tenders: bids}, fitOn(t, "okinawa", "swiss"), score.DefaultBudget)
	check(t, err)
	if tally := outcomeOf(t, book).regulars(t, members); tally.Caught < 14 || tally.FalseAlarms > 2 {
		t.Error("want at least 14 members, and at most 2 others")
	}
}

func TestPublicTurinMembersRankHighAndAreFlagged(t *testing.T) {
	bids, members := public(t, "turin")
	// The starter declines average-bid auctions, so spare the test Turin's billion subgroups.
	openings := edited(t, bids, func(*tender.Opening) {})
	smallest := slices.MinFunc(openings, func(a, b tender.Opening) int { return len(a.Bids) - len(b.Bids) })
	declined := scored(t, score.Openings{smallest})[0].Assessment
	book := new(market.Book)
	for _, opening := range openings {
		if opening.AwardRule != smallest.AwardRule || len(smallest.Bids) < 2 || declined.Status != tender.NotAssessable {
			t.Fatalf("%s might have a score", opening.TenderID)
		}
		book.Add(&tender.Score{Opening: opening, Assessment: declined})
	}
	o := outcomeOf(t, book)
	var scores, counts []float64
	var member []bool
	for _, p := range o[tender.OfFirm] {
		if p.Firm.Tenders >= 5 {
			scores = append(scores, p.Score)
			counts = append(counts, float64(p.Firm.Tenders))
			member = append(member, members[p.BidderID])
		}
	}
	auc := stats.AUC(scores, member)
	t.Logf("AUC %.3f among %d firms; the number of bids gives %.3f", auc, len(scores), stats.AUC(counts, member))
	if tally := o.regulars(t, members); auc < 0.85 || tally.Caught < 25 || tally.FalseAlarms > 2 {
		t.Error("want an AUC of 0.85, 25 members flagged, and at most 2 others")
	}
}

func TestPublicOkinawaMembersAreFlaggedBeforeTheInspectionAndNotAfter(t *testing.T) {
	bids, members := public(t, "okinawa")
	flaggedShare := func(from, to tender.Date) float64 {
		openings := slices.DeleteFunc(edited(t, bids, func(*tender.Opening) {}), func(o tender.Opening) bool { return o.Date < from || o.Date >= to })
		o, assessed := analyse(t, openings), map[bool]int{}
		for _, p := range o[tender.OfFirm] {
			if p.Status != tender.NotAssessable {
				assessed[members[p.BidderID]]++
			}
		}
		caught, others := o.flagged(members)
		t.Logf("from %v to %v: %d of %d assessable members are flagged, and %d of %d other firms", from, to, caught, assessed[true], others, assessed[false])
		return float64(caught) / float64(assessed[true])
	}
	before := flaggedShare(tender.NewDate(2003, 1, 1), tender.NewDate(2005, 6, 1))
	if after := flaggedShare(tender.NewDate(2006, 1, 1), tender.NewDate(2008, 1, 1)); !(before > 0.5 && after < 0.05) {
		t.Error("want most members flagged before, and under 5% after")
	}
}

// Michigan's firms do not bid as the simulator's do. In each of its likeliest groups in turn, the members that do not
// bid lowest of them are made to cover the one that does, by 2-6%, for three years.
func TestPublicBusyCartelsPlantedInMichiganAreFound(t *testing.T) {
	bids, _ := public(t, "michigan")
	random := rand.New(rand.NewPCG(1, 0))
	untouched := analyse(t, bids)
	trios := slices.DeleteFunc(untouched[tender.OfGroup], func(p *tender.Profile) bool { return len(p.Members) < 3 })
	var planted, caught, wronged int
	for _, group := range trios[:min(3*int(*seeds)/2, len(trios))] {
		members := map[string]bool{}
		for _, id := range group.Members {
			members[id] = true
		}
		hits, misses := analyse(t, edited(t, bids, func(o *tender.Opening) {
			lowest := 0.0
			for i := range o.Bids {
				if b := &o.Bids[i]; members[b.BidderID] && o.Date >= tender.NewDate(2019, 1, 1) && o.Date < tender.NewDate(2022, 1, 1) {
					if lowest == 0 {
						lowest = b.Amount
					} else {
						b.Amount = lowest * (1.02 + 0.04*random.Float64())
					}
				}
			}
		})).flagged(members)
		_, before := untouched.flagged(members)
		misses = max(misses-before, 0)
		t.Logf("%d firms in %d tenders: %d flagged, and %d more others than before", len(members), group.Group.Tenders, hits, misses)
		if misses > 0 || group.Group.Tenders > 300 && hits < 2 {
			t.Error("want no other firm flagged for it, and a busy cartel found")
		}
		planted += len(members)
		caught += hits
		wronged += misses
	}
	t.Logf("flagged %d of %d members, and %d others", caught, planted, wronged)
}

func TestPublicMichiganIsFlaggedSparingly(t *testing.T) {
	bids, _ := public(t, "michigan")
	o := analyse(t, bids)
	_, flagged := o.flagged(nil)
	t.Logf("%d of %d firms are flagged; %d groups are listed", flagged, len(o[tender.OfFirm]), len(o[tender.OfGroup]))
	if flagged*20 > len(o[tender.OfFirm]) {
		t.Error("want at most 5%")
	}
}
