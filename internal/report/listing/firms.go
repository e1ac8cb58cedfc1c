package listing

import (
	"context"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Firms lists the firms of every market, and returns how many there are.
func Firms(ctx context.Context, out Output, book *market.Book, cnn *interaction.Model) (int, error) {
	return leads{
		noun: "firm",
		find: func(r *market.Review, visit market.Visit) error { return r.Firms(ctx, cnn, visit) },
		columns: []string{
			"bidder_id", "status", "score", "reasons", "market", "name", "tenders_part", "cnn_part", "co_bidding_part", "tenders", "flagged_tenders", "wins",
			"from", "to", "groups", "co_bidders", "model", "stake", "currency", "other_stakes", "evidence", "red_flags", "notes", "ties", "aliases",
			"assumed_wins",
		},
		row: func(row *tables.Row, p *tender.Profile) {
			f := p.Firm
			row.Text(p.BidderID).Text(string(p.Status)).Number(p.Score).List(p.Reasons).Text(p.Market).Text(p.Name).
				Number(partScore(f, 0)).Number(partScore(f, 1)).Number(partScore(f, 2)).
				Number(float64(f.Tenders)).Number(float64(f.Flagged)).Number(float64(f.Wins)).Text(f.From.String()).Text(f.To.String()).List(f.Groups).
				List(textsOf(f.CoBidders, func(c tender.CoBidder) string { return c.BidderID })).Text(p.Model)
		},
		tail:     func(row *tables.Row, p *tender.Profile) { row.List(p.Aliases) },
		headings: []string{"FIRM", "NAME", "TENDERS", "FLAGGED", "WINS", "TENDERS' PART", "CNN", "CO-BIDDING"},
		cells:    firmCells,
	}.print(out, book)
}

func partScore(f *tender.FirmProfile, i int) float64 {
	if i >= len(f.Parts) {
		return math.NaN()
	}
	return f.Parts[i].Score
}

func firmCells(p *tender.Profile) (cells, lines []string) {
	f := p.Firm
	name := p.Name
	if name == p.BidderID {
		name = ""
	}
	cells = []string{p.BidderID, name, wording.Count(f.Tenders), wording.Count(f.Flagged), winsCell(f.Wins, p)}
	for _, part := range f.Parts {
		cells = append(cells, wording.Fixed(part.Score, 2))
	}
	if p.Status == tender.Flagged {
		return cells, p.Reasons
	}
	return cells, slices.Concat(p.Notes, evidenceTexts(p))
}
