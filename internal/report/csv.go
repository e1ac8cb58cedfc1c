package report

import (
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

var csvLayout = tables.NewLayout(tables.CSV,
	"market", "tender_id", "lot_id", "date", "buyer", "title", "category", "estimate",
	"bidder_id", "bidder_name", "members", "amount", "currency", "winner", "bid_status", "in_subgroup",
	"status", "score", "priority", "threshold", "reasons", "verdict", "model", "settings", "data_sha256", "floor", "ceiling", "offers", "ties",
	"firm_id", "group_member", "group_id", "in_period_of", "named_firm", "counted", "place", "won", "win_assumed",
	"round", "variant", "set_aside", "award_rule", "tender_status", "scope")

// marks is what the CSV says of a case's tenders and firms, beyond what their scores do.
type marks struct {
	ids map[string]firmIDs // by market
	// groups gives the ids of the case's groups that a firm is a member of, or that have a tender InPeriod.
	groups map[Ref][]string
	named  map[Ref]bool // the subjects
}

// WriteCSV writes a row for each bid of the case's tenders, and one for a tender that has none.
func (c *Case) WriteCSV(w io.Writer) error {
	// Without a byte order mark, Excel reads UTF-8 as the local code page.
	buf := append([]byte("\ufeff"), csvLayout.Header()...)
	for _, e := range c.All {
		bids := bidsOf(&e.Score.Opening, e.Score.Subgroup, c.ids[e.Market])
		if len(bids) == 0 {
			bids = []Bid{{Amount: math.NaN()}}
		}
		for i := range bids {
			buf = c.appendRow(buf, e, &bids[i])
		}
		if _, err := w.Write(buf); err != nil {
			return err
		}
		buf = buf[:0]
	}
	_, err := w.Write(buf)
	return err
}

func (c *Case) appendRow(buf []byte, e *Entry, b *Bid) []byte {
	s := e.Score
	var ties, groups []string
	if e.Profiled() {
		for _, tie := range e.Profile.Ties {
			ties = append(ties, tie.Text)
		}
	}
	named := c.named[FirmRef(e.Market, b.BidderID)]
	for _, id := range b.Firms {
		groups = append(groups, c.groups[FirmRef(e.Market, id)]...)
		named = named || c.named[FirmRef(e.Market, id)]
	}
	slices.Sort(groups)
	row := csvLayout.Row(buf)
	return row.Text(s.Market).Text(s.TenderID).Text(s.LotID).Text(s.Date.String()).Text(s.Buyer).Text(s.Title).Text(s.Category).Number(s.Estimate).
		Text(b.BidderID).Text(b.BidderName).List(b.Members).Number(b.Amount).Text(cmp.Or(b.Currency, s.Currency)).Bool(b.Winner).Text(string(b.Status)).
		Bool(b.Marked).Text(string(s.Status)).Number(s.Score).Number(e.Priority()).Number(s.Threshold).List(s.Reasons).
		Text(string(e.Label)).Text(s.Model).List(c.Settings).Text(c.Hash).
		Number(s.Floor).Number(s.Ceiling).Number(s.Offers).List(ties).
		List(b.Firms).Bool(len(groups) > 0).List(slices.Compact(groups)).List(c.groups[e.Ref]).Bool(named).
		Bool(b.Counted).Number(unlessZero(b.Place)).Bool(b.Won).Bool(b.Assumed).
		Number(unlessZero(b.Round)).Text(b.Variant).Text(string(b.SetAside)).Text(s.AwardRule).Text(string(s.Standing)).Text(c.Scope).End()
}

func unlessZero(n int) float64 {
	if n == 0 {
		return math.NaN()
	}
	return float64(n)
}

// markMembers notes the members of a group of the case.
func (m *marks) markMembers(group *Entry) {
	for _, member := range group.Profile.Group.Firms {
		firm := FirmRef(group.Market, member.BidderID)
		m.groups[firm] = append(m.groups[firm], group.ID)
	}
}

// learnFirms looks up the firms of a tender of the case.
func (m *marks) learnFirms(from Source, o *tender.Opening) error {
	if m.ids[o.Market] == nil {
		m.ids[o.Market] = firmIDs{}
	}
	return m.ids[o.Market].learn(from, o)
}
