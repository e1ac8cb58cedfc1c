package listing

import (
	"context"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/internal/market/overcharge"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// namedMembers is how many of a group's members a table names.
const namedMembers = 20

// Groups lists the groups of every market, and tells why a market has none.
func Groups(ctx context.Context, out Output, book *market.Book) error {
	list := groupList{conduct: map[*tender.Profile]*market.Conduct{}}
	_, err := list.leads(func(r *market.Review, visit market.Visit) error {
		visited := 0
		err := r.Groups(ctx, func(p *tender.Profile, flag *tender.Flag) error {
			visited++
			if out.Format == tables.Table && visited > out.Rows { // the table has no room for it
				return visit(p, flag)
			}
			return list.add(ctx, r, p, visit)
		})
		if why := r.WhyNoGroups(); err == nil && why != "" {
			out.Tell(inMarket(r.Name(), len(book.Markets())) + "No group was found: " + why + ".")
		}
		return err
	}).print(out, book)
	return err
}

// Suspects lists some firms as one group, in each market in which they have all bid.
func Suspects(ctx context.Context, out Output, book *market.Book, suspects market.Suspects) error {
	markets, err := suspects.Among(slices.Collect(book.Reviews()))
	if err != nil {
		return err
	}
	list := groupList{conduct: map[*tender.Profile]*market.Conduct{}, named: true}
	_, err = list.leads(func(r *market.Review, visit market.Visit) error {
		defer r.ForgetGroups()
		inquiry, err := r.Inquiry(ctx)
		if err != nil {
			return err
		}
		p, err := inquiry.Examine(suspects)
		if err != nil {
			return err
		}
		return list.add(ctx, r, p, visit)
	}).printOf(out, slices.Values(markets))
	return err
}

// groupList holds what is said of the listed groups beyond their profiles.
type groupList struct {
	conduct map[*tender.Profile]*market.Conduct
	named   bool
}

func (l groupList) add(ctx context.Context, r *market.Review, p *tender.Profile, visit market.Visit) error {
	inquiry, err := r.Inquiry(ctx)
	if err != nil {
		return err
	}
	if l.conduct[p], err = inquiry.Conduct(p); err != nil {
		return err
	}
	return visit(p, nil)
}

func (l groupList) leads(find func(*market.Review, market.Visit) error) leads {
	return leads{
		noun: "group", find: find, named: l.named,
		columns: []string{
			"members", "status", "score", "tenders", "reasons", "market", "group_id", "size", "names", "from", "to", "flagged_tenders", "wins",
			"stake", "currency", "other_stakes", "evidence", "red_flags", "notes", "ties",
			"overcharge", "overcharge_low", "overcharge_high", "began", "ended", "overcharge_basis", "dates_basis", "against", "also_fit", "assumed_wins",
		},
		row: func(row *tables.Row, p *tender.Profile) {
			g := p.Group
			row.List(p.Members).Text(string(p.Status)).Number(p.Score).Number(float64(g.Tenders)).List(p.Reasons).Text(p.Market).Text(p.GroupID).
				Number(float64(g.Size)).List(memberNames(g)).Text(g.From.String()).Text(g.To.String()).
				Number(float64(g.Flagged)).Number(float64(g.Wins))
		},
		tail: func(row *tables.Row, p *tender.Profile) {
			c := l.conduct[p]
			row.Number(c.Overcharge).Number(c.Low).Number(c.High).Text(c.Began.Day.String()).Text(c.Ended.Day.String()).
				Text(c.Basis()).Text(c.When()).List(c.Against).List(textsOf(c.Fits, func(f groups.Fit) string { return f.BidderID }))
		},
		headings: []string{"FIRMS", "FROM", "TO", "TENDERS", "WON", "AT STAKE", "OVERCHARGE"},
		cells: func(p *tender.Profile) (cells, lines []string) {
			g := p.Group
			return []string{
				wording.Count(g.Size), g.From.String(), g.To.String(), wording.Count(g.Tenders), winsCell(g.Wins, p),
				strings.Join(textsOf(p.Stakes, spellMoney), " + "), overchargeCell(l.conduct[p]),
			}, l.lines(p)
		},
	}
}

func overchargeCell(c *market.Conduct) string {
	if !c.Known() {
		return ""
	}
	return overcharge.Share(c.Overcharge) + " (" + overcharge.Share(c.Low) + " to " + overcharge.Share(c.High) + ")"
}

// lines are those beneath a group's row. Suspects are alone in their table, and get the whole of their evidence.
func (l groupList) lines(p *tender.Profile) []string {
	c := l.conduct[p]
	lines := slices.Concat([]string{"members: " + wording.List(memberNames(p.Group), namedMembers)}, p.Reasons)
	if l.named || p.Status == tender.Flagged {
		lines = append(lines, c.Sentences()...)
	}
	if !l.named {
		return append(lines, p.Notes...)
	}
	lines = append(lines, c.Caveats()...)
	lines = append(lines, textsOf(c.Against, func(fact string) string { return "against: " + fact })...)
	for _, e := range p.Evidence {
		if !e.Significant {
			lines = append(lines, e.Signal+": "+e.Text)
		}
	}
	for _, fit := range c.Fits {
		lines = append(lines, "also fits: "+wording.Firm(fit.Name)+", since "+fit.Why)
	}
	if len(c.Fits) > 0 {
		lines = append(lines, c.FitsCaveat())
	}
	return append(lines, p.Notes...)
}

func memberNames(g *tender.GroupProfile) []string {
	return textsOf(g.Firms, func(m tender.Member) string { return m.Name })
}
