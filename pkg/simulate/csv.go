package simulate

import (
	"bufio"
	"encoding/csv"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

var (
	bidColumns = strings.Fields("market tender_id date buyer title category region currency estimate " +
		"bidder_id bidder_name members amount winner")
	noticeColumns = strings.Fields("market tender_id date buyer title procedure type subtype category region " +
		"province municipality latitude longitude estimate duration_days")
	awardColumns   = slices.Concat(noticeColumns, strings.Fields("winner_id winner_name award_amount offers"))
	companyColumns = strings.Fields("market company_id name active employees size_class activity_codes " +
		"province municipality latitude longitude year operating_income ebit ebitda")
)

// WriteBids writes a CSV file with a row for each bid, and nothing of the truth. The columns floor, bid_status,
// offers and award_rule come last, where the first tender needs them.
func WriteBids(w io.Writer, tenders iter.Seq[Tender]) error { return writeBids(w, tenders, false) }

// WriteLabelledBids adds the columns label and cartel_member to what WriteBids writes. A bid is a cartel
// member's where it was agreed, so a firm is no member outside its cartel's tenders.
func WriteLabelledBids(w io.Writer, tenders iter.Seq[Tender]) error {
	return writeBids(w, tenders, true)
}

// An optionalColumn is written only for a market that uses it, as any one of its openings shows.
type optionalColumn struct {
	name string
	used func(*tender.Opening) bool
	cell func(*tender.Opening, *tender.Bid) string
}

var optionalColumns = []optionalColumn{
	{"floor", statesFloor, func(o *tender.Opening, _ *tender.Bid) string { return number(o.Floor) }},
	{"bid_status", statesFloor, func(_ *tender.Opening, b *tender.Bid) string { return string(b.Status) }},
	{"offers", statesOffers, func(o *tender.Opening, _ *tender.Bid) string { return number(o.Offers) }},
	{"award_rule", (*tender.Opening).AverageBidWins, func(o *tender.Opening, _ *tender.Bid) string { return o.AwardRule }},
}

func statesFloor(o *tender.Opening) bool { return tender.Positive(o.Floor) }

func statesOffers(o *tender.Opening) bool { return tender.Positive(o.Offers) }

func writeBids(w io.Writer, tenders iter.Seq[Tender], labelled bool) error {
	var optional []optionalColumn
	header := func(first *Tender) []string {
		columns := slices.Clone(bidColumns)
		if labelled {
			columns = append(columns, "label", "cartel_member")
		}
		for _, c := range optionalColumns {
			if c.used(&first.Opening) {
				optional = append(optional, c)
				columns = append(columns, c.name)
			}
		}
		return columns
	}
	return writeTable(w, header, tenders, func(out *csv.Writer, row []string, t Tender) (err error) {
		o := &t.Opening
		row = append(row, o.Market, o.TenderID, o.Date.String(), o.Buyer, o.Title, o.Category, o.Region, o.Currency, number(o.Estimate))
		for i, b := range o.Bids {
			cells := append(row, b.BidderID, b.BidderName, strings.Join(b.Members, "|"), number(b.Amount), bit(b.Winner))
			if labelled {
				cells = append(cells, string(t.Label()), bit(slices.Contains(t.Colluders, b.BidderID)))
			}
			for _, c := range optional {
				cells = append(cells, c.cell(o, &o.Bids[i]))
			}
			if err = out.Write(cells); err != nil {
				break
			}
		}
		return err
	})
}

// WriteNotices writes a CSV file with a row for each notice.
func WriteNotices(w io.Writer, tenders iter.Seq[Tender]) error {
	return writeTable(w, always[Tender](noticeColumns), tenders, func(out *csv.Writer, row []string, t Tender) error {
		return out.Write(appendNotice(row, &t.Notice))
	})
}

// WriteAwards writes a CSV file with a row for each award.
func WriteAwards(w io.Writer, tenders iter.Seq[Tender]) error {
	return writeTable(w, always[Tender](awardColumns), tenders, func(out *csv.Writer, row []string, t Tender) error {
		a := &t.Award
		return out.Write(append(appendNotice(row, &a.Notice), a.WinnerID, a.WinnerName, number(a.AwardAmount), number(a.Offers)))
	})
}

// WriteCompanies writes a CSV file with a row for each year of each company's accounts.
func WriteCompanies(w io.Writer, companies iter.Seq[tender.Company]) error {
	return writeTable(w, always[tender.Company](companyColumns), companies, func(out *csv.Writer, row []string, c tender.Company) (err error) {
		row = append(row, c.Market, c.CompanyID, c.Name, bit(c.Active), number(c.Employees), c.SizeClass, strings.Join(c.ActivityCodes, "|"))
		row = appendPlace(row, &c.Place)
		for _, a := range c.Accounts {
			if err = out.Write(append(row, strconv.Itoa(a.Year), number(a.OperatingIncome), number(a.EBIT), number(a.EBITDA))); err != nil {
				break
			}
		}
		return err
	})
}

// writeTable writes the header that suits the first item, or else the zero one. Then it has rows write each item,
// lending it an empty row with room for all columns.
func writeTable[T any](w io.Writer, header func(first *T) []string, items iter.Seq[T], rows func(*csv.Writer, []string, T) error) error {
	out := csv.NewWriter(bufio.NewWriterSize(w, 1<<16)) // the csv package adopts this buffer, and flushes it
	var row []string
	start := func(first T) error {
		row = slices.Clone(header(&first))
		return out.Write(row)
	}
	for item := range items {
		if row == nil {
			if err := start(item); err != nil {
				return err
			}
		}
		if err := rows(out, row[:0], item); err != nil {
			return err
		}
	}
	if row == nil {
		if err := start(*new(T)); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// always is a header that does not depend on the items.
func always[T any](columns []string) func(*T) []string {
	return func(*T) []string { return columns }
}

func appendNotice(row []string, n *tender.Notice) []string {
	row = append(row, n.Market, n.TenderID, n.Date.String(), n.Buyer, n.Title, n.Procedure, n.Type, n.Subtype, n.Category, n.Region)
	return append(appendPlace(row, &n.Place), number(n.Estimate), number(n.DurationDays))
}

func appendPlace(row []string, p *tender.Place) []string {
	return append(row, p.Province, p.Municipality, number(p.Latitude), number(p.Longitude))
}

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func bit(b bool) string {
	if b {
		return "1"
	}
	return "0"
}
