package listing

import (
	"context"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// namedMembers is how many of a group's members a table names.
const namedMembers = 20

// Groups lists the groups of every market, and tells why a market has none.
func Groups(ctx context.Context, out Output, book *market.Book) error {
	_, err := leads{
		noun: "group",
		find: func(r *market.Review, visit market.Visit) error {
			err := r.Groups(ctx, visit)
			if why := r.WhyNoGroups(); err == nil && why != "" {
				out.Tell(inMarket(r.Name(), len(book.Markets())) + "No group was found: " + why + ".")
			}
			return err
		},
		columns: []string{
			"members", "status", "score", "tenders", "reasons", "market", "group_id", "size", "names", "from", "to", "flagged_tenders", "wins",
			"stake", "currency", "other_stakes", "evidence", "red_flags", "notes", "ties",
		},
		row: func(row *tables.Row, p *tender.Profile) {
			g := p.Group
			row.List(p.Members).Text(string(p.Status)).Number(p.Score).Number(float64(g.Tenders)).List(p.Reasons).Text(p.Market).Text(p.GroupID).
				Number(float64(g.Size)).List(memberNames(g)).Text(g.From.String()).Text(g.To.String()).
				Number(float64(g.Flagged)).Number(float64(g.Wins))
		},
		headings: []string{"FIRMS", "FROM", "TO", "TENDERS", "WON", "AT STAKE"},
		cells: func(p *tender.Profile) (cells, lines []string) {
			g := p.Group
			return []string{wording.Count(g.Size), g.From.String(), g.To.String(), wording.Count(g.Tenders), wording.Count(g.Wins), strings.Join(textsOf(p.Stakes, spellMoney), " + ")},
				slices.Concat([]string{"members: " + groups.List(memberNames(g), namedMembers)}, p.Reasons, p.Notes)
		},
	}.print(out, book)
	return err
}

func memberNames(g *tender.GroupProfile) []string {
	return textsOf(g.Firms, func(m tender.Member) string { return m.Name })
}
