package read

import (
	"cmp"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/ocds"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

var linksSchema = table.Schema{
	Fields: fields{
		{Name: "market", Kind: table.Key},
		{Name: "other_id", Kind: table.Firm, Aliases: "other otherbidder otherbidderid otherfirm"},
		bidderField,
		{Name: "relation", Aliases: "relationship"},
		{Name: "detail"},
		{Name: "source"},
		{Name: "withdrawn"},
		{Name: "decided_by"},
		{Name: "note", Aliases: "notes comment"},
	},
	Required: [][]string{{"bidder_id"}, {"other_id", "detail"}, {"relation"}},
}

// ReadLinks reads links, normalized, in the order of their rows. A row that names no market is of Options.Market, and
// without that of every market. Any row that cannot be read in full is an error, since a lost link would leave two firms
// wrongly joined or apart.
func ReadLinks(sources []Source, o Options) ([]tender.Link, error) {
	var all []tender.Link
	r := &reading{Options: o, schema: &linksSchema}
	r.takeTable = func(t *table.Table, market string, _ int64) error {
		if market == tender.DefaultMarket && strings.TrimSpace(o.Market) == "" {
			market = ""
		}
		withdrawn := r.readTruths(t, "withdrawn")
		return eachWholeRow(t, market, withdrawn.flawed(), func(c *cells) error {
			link := tender.Link{
				Market: cmp.Or(c.text("market"), market), BidderID: c.text("bidder_id"), OtherID: c.text("other_id"),
				Relation: tender.Relation(c.text("relation")), Detail: c.text("detail"), Source: c.text("source"),
				Withdrawn: withdrawn.at(c.row), DecidedBy: c.text("decided_by"), Note: c.text("note"),
			}
			err := link.Normalize()
			all = append(all, link)
			return err
		})
	}
	r.takeProcess = func(p *ocds.Process) { all = append(all, p.Links()...) }
	if err := r.read(sources); err != nil {
		return nil, err
	}
	return all, nil
}

// eachWholeRow calls take for each row, and stops at the first that is ragged, has an unreadable cell or is refused.
func eachWholeRow(t *table.Table, market string, flawed []flawed, take func(*cells) error) error {
	c := &cells{Table: t, keys: newKeys(t, market)}
	flawed = append(flawed, flawedColumns(t, nil)...)
	for c.row = 0; c.row < t.Len(); c.row++ {
		if p := t.Ragged(c.row); p != nil {
			return p
		}
		if p := firstFlaw(t, c.row, flawed); p != nil {
			return p
		}
		if err := take(c); err != nil {
			return c.problem(err)
		}
	}
	return nil
}
