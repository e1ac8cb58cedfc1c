package tenders

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// leastFirmBids is the fewest tenders in which a firm must bid to be counted. Fewer could show nothing beyond chance.
const leastFirmBids = 5

var (
	scoredCount  = evaluate.Count("scored", "SCORED")
	aucLowCV     = evaluate.Number("auc_low_cv", "LOW CV", 3)
	aucPrice     = evaluate.Number("auc_price", "PRICE", 3)
	aucFewerBids = evaluate.Number("auc_fewer_bids", "FEWER BIDS", 3)

	firmCount      = evaluate.Count("firms", "FIRMS")
	memberCount    = evaluate.Count("members", "MEMBERS")
	membersFlagged = evaluate.Count("members_flagged", "MEMBERS FLAGGED")
	otherCount     = evaluate.Count("others", "OTHERS")
	othersFlagged  = evaluate.Count("others_flagged", "OTHERS FLAGGED")
)

// Scoreboard screens each market as the commands screen and firms do, and judges the result by the labels.
type Scoreboard struct {
	Bids   *read.Bids
	Budget float64
	// LeaveOut scores each market with a starter fitted on the others, in place of the shipped one.
	LeaveOut bool

	tenders, firms evaluate.Section
}

// Run calls emit with a section on the tenders and one on the firms. The run must be of the scoreboard's bids.
func (b Scoreboard) Run(ctx context.Context, run *score.Run, emit func(*evaluate.Section) error) error {
	markets, err := Load(ctx, run, b.Bids)
	if err != nil {
		return err
	}
	b.tenders = evaluate.Section{Part: "tenders", Title: "Tenders, at a false-alarm budget of " + wording.ShortPercent(b.Budget)}
	b.firms = evaluate.Section{Part: "firms", Title: fmt.Sprintf("Firms with %d bids or more", leastFirmBids)}
	b.tenders.Note("AUC is the score's. LOW CV, PRICE and FEWER BIDS are the AUC of each of those alone, on the same scored tenders.")
	b.tenders.Note("A price that cannot be judged counts as usual, and PRICE is empty where none can.")
	b.tenders.Note("CAUGHT and FALSE ALARMS are the shares of the collusive and of the competitive ones that are flagged.")
	for _, m := range markets {
		starter, err := b.starterFor(m, markets)
		if _, few := errors.AsType[*score.LabelsError](err); few {
			b.tenders.Skip("market %s, for which the other markets cannot fit a starter: %v", m.name, err)
			continue
		}
		if err != nil {
			return err
		}
		own := &score.Run{Tenders: selection{b.Bids, m.places}, Progress: run.Progress}
		if err := b.addTenders(ctx, m, own, starter); err != nil {
			return err
		}
		if err := b.addFirms(ctx, m, own, starter); err != nil {
			return err
		}
	}
	if err := emit(&b.tenders); err != nil {
		return err
	}
	if len(b.tenders.Rows) == 0 {
		return ErrNothingMeasured
	}
	return emit(&b.firms)
}

// starterFor also notes what the starter has seen.
func (b *Scoreboard) starterFor(m *Market, markets []*Market) (*score.Model, error) {
	if !b.LeaveOut {
		b.tenders.Note(fmt.Sprintf("The shipped starter scores every market. It was fitted on the public markets %s, so it flatters tenders from there.",
			strings.Join(marketsOf(score.Starter()), ", ")))
		return score.Starter(), nil
	}
	starter, err := fitStarter(m.othersAmong(markets))
	if err == nil {
		b.tenders.Note(fmt.Sprintf("Market %s is left out of its starter, which was fitted on %s.", m.name, strings.Join(marketsOf(starter), ", ")))
	}
	return starter, err
}

func (b *Scoreboard) addTenders(ctx context.Context, m *Market, run *score.Run, starter *score.Model) error {
	type result struct {
		score, offers float64
		flagged       bool
	}
	results := map[tender.Key]result{}
	var flagged float64
	err := run.Scores(ctx, starter, b.Budget, func(_ int, s *tender.Score) error {
		if s.Status != tender.NotAssessable {
			results[s.Key] = result{s.Score, float64(s.OffersMade()), s.Status == tender.Flagged}
		}
		if s.Status == tender.Flagged {
			flagged++
		}
		return nil
	})
	if err != nil {
		return err
	}
	scored := float64(len(results))
	figures := []evaluate.Figure{tenderCount.Of(float64(m.total)), scoredCount.Of(scored), flaggedShare.Of(flagged / scored)}
	judged := m.labelled.where(func(k labelledTender) bool {
		_, found := results[k.Record.Key]
		return found
	})
	switch {
	case scored == 0:
		b.tenders.Note(fmt.Sprintf("In %s no tender is scored. `bidscreen screen` gives the reason for each.", m.name))
	case len(judged) == 0:
		b.tenders.Note(fmt.Sprintf("In %s no scored tender is labelled.", m.name))
	default:
		figures = slices.Concat(figures, sizes(judged), m.rankings(judged, func(k tender.Key) (float64, float64) { return results[k].score, results[k].offers }))
		var tally stats.Tally
		for _, k := range judged {
			tally.Add(k.Collusive, results[k.Record.Key].flagged)
		}
		figures = append(figures, caught.Of(tally.CatchRate()), falseAlarms.Of(tally.FalseAlarmRate()))
	}
	b.tenders.Rows = append(b.tenders.Rows, evaluate.Row{Market: m.name, Figures: figures})
	return nil
}

// rankings gives the AUC of the score and of each control.
func (m *Market) rankings(judged tenders, resultOf func(tender.Key) (score, offers float64)) []evaluate.Figure {
	var scores, prices, fewness []float64
	for _, k := range judged {
		score, offers := resultOf(k.Record.Key)
		deviate, _ := m.dearness(k.Record.Key)
		scores = append(scores, score)
		prices = append(prices, deviate)
		fewness = append(fewness, -offers)
	}
	labels := judged.labels()
	byPrice := math.NaN()
	if m.judgesPrices(judged) {
		byPrice = stats.AUC(prices, labels)
	}
	return []evaluate.Figure{
		auc.Of(stats.AUC(scores, labels)), aucLowCV.Of(stats.AUC(each(judged.records(), closeness), labels)),
		aucPrice.Of(byPrice), aucFewerBids.Of(stats.AUC(fewness, labels)),
	}
}

func (b *Scoreboard) addFirms(ctx context.Context, m *Market, run *score.Run, starter *score.Model) error {
	book, err := market.Read(ctx, run, starter, b.Budget)
	if err != nil {
		return err
	}
	members := map[string]bool{}
	for _, i := range m.places {
		for _, id := range b.Bids.MemberIDs(i) {
			members[id] = true
		}
	}
	var tally stats.Tally
	named := false
	err = book.Review(m.name).Firms(ctx, interaction.Starter(), func(p *tender.Profile, _ *tender.Flag) error {
		named = true
		if p.Firm.Tenders >= leastFirmBids {
			tally.Add(members[p.BidderID], p.Status == tender.Flagged)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if !named {
		b.firms.Skip("market %s: no readable bid names its bidder", m.name)
		return nil
	}
	firms := float64(tally.Collusive + tally.Competitive)
	figures := []evaluate.Figure{firmCount.Of(firms), flaggedShare.Of(float64(tally.Caught+tally.FalseAlarms) / firms)}
	if len(members) == 0 {
		b.firms.Note(fmt.Sprintf("In %s no column cartel_member marks a firm.", m.name))
	} else {
		figures = append(figures, memberCount.Of(float64(tally.Collusive)), membersFlagged.Of(float64(tally.Caught)),
			otherCount.Of(float64(tally.Competitive)), othersFlagged.Of(float64(tally.FalseAlarms)))
	}
	b.firms.Rows = append(b.firms.Rows, evaluate.Row{Market: m.name, Figures: figures})
	return nil
}

// A selection is the tenders at some places among all.
type selection struct {
	all    score.Tenders
	places []int
}

func (s selection) Len() int { return len(s.places) }

func (s selection) Key(i int) tender.Key { return s.all.Key(s.places[i]) }

func (s selection) Size(i int) int { return s.all.Size(s.places[i]) }

func (s selection) Opening(i int, into *tender.Opening) int64 {
	return s.all.Opening(s.places[i], into)
}

func (s selection) Outline(i int, into *tender.Opening) int64 {
	return s.all.Outline(s.places[i], into)
}
