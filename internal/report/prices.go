package report

import (
	"slices"
	"strconv"

	"github.com/bidscreen/bidscreen/internal/market/ties"
	"github.com/bidscreen/bidscreen/internal/market/unitprices"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// mostPriceRows keeps the table of the longest schedules to a size that a browser shows readily.
const mostPriceRows = 1000

// PriceMatch is the items behind one tie of unit prices.
type PriceMatch struct {
	A, B *tender.Bid
	// Ratio is that of B's prices to A's. It is empty where they are equal.
	Ratio string
	// Rows are the first of the items that were compared, in the schedule's order.
	Rows        []unitprices.Row
	Matched, Of int
	// Worth is the share of A's amount that lies in the matching items. It is NaN where a quantity is unknown.
	Worth float64
}

func ofPrices(tie tender.Tie) bool {
	_, is := ties.LikenessOf(tie.Kind)
	return is
}

// hasLinks reports whether any of a profile's ties comes of links or spellings.
func hasLinks(p *tender.Profile) bool {
	return slices.ContainsFunc(p.Ties, func(tie tender.Tie) bool { return !ofPrices(tie) })
}

func priceTies(e *Entry) []tender.Tie {
	if !e.Profiled() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.Profile.Ties), func(tie tender.Tie) bool { return !ofPrices(tie) })
}

// priceMatches compares a tender's items again, as a profile holds only their counts.
func priceMatches(e *Entry, ids firmIDs) (matches []PriceMatch) {
	tied := priceTies(e)
	if len(tied) == 0 {
		return nil
	}
	var lineup tender.Lineup
	lineup.Set(&e.Score.Opening)
	schedule := unitprices.Lay(&e.Score.Opening, &lineup)
	if schedule == nil {
		return nil
	}
	sheets := sheetsByFirm(ids, schedule)
	for _, tie := range tied[:min(len(tied), tender.MaxListed)] {
		likeness, _ := ties.LikenessOf(tie.Kind)
		if m := closestMatch(schedule, sheets[tie.BidderID], sheets[tie.OtherID], likeness); m.Matched > 0 {
			matches = append(matches, m)
		}
	}
	return matches
}

// sheetsByFirm gives the sheets that each firm has a part in, under the id of its profile.
func sheetsByFirm(ids firmIDs, schedule *unitprices.Schedule) map[string][]int {
	sheets := map[string][]int{}
	for i, sheet := range schedule.Sheets {
		for _, id := range append([]string{sheet.Bid.BidderID}, sheet.Bid.Members...) {
			sheets[ids.of(id)] = append(sheets[ids.of(id)], i)
		}
	}
	return sheets
}

// closestMatch picks among two firms' sheets, of which a firm has several where it bid under several spellings.
func closestMatch(schedule *unitprices.Schedule, first, second []int, likeness unitprices.Likeness) (best PriceMatch) {
	for _, a := range first {
		for _, b := range second {
			if m := priceMatch(schedule, a, b, likeness); a != b && m.Matched > best.Matched {
				best = m
			}
		}
	}
	return best
}

func priceMatch(schedule *unitprices.Schedule, a, b int, likeness unitprices.Likeness) PriceMatch {
	rows, ratio := schedule.Rows(a, b, likeness)
	m := PriceMatch{A: schedule.Sheets[a].Bid, B: schedule.Sheets[b].Bid, Rows: rows[:min(len(rows), mostPriceRows)], Of: len(rows)}
	if likeness == unitprices.Proportional {
		m.Ratio = strconv.FormatFloat(ratio, 'g', 6, 64)
	}
	for _, r := range rows {
		if r.Matches {
			m.Matched++
			m.Worth += r.A * r.Quantity / m.A.Amount
		}
	}
	return m
}

// exactFigure writes a price or a quantity with all its decimals, and without the error of a division.
func exactFigure(x float64) string { return strconv.FormatFloat(x, 'g', 13, 64) }
