package read

import (
	"errors"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/ocds"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// cells is a row of a table of one record a row.
type cells struct {
	*table.Table
	row  int
	keys keys
}

func (c *cells) text(field string) string { return c.Column(field).Text(c.row) }

func (c *cells) date(field string) tender.Date { return c.Column(field).Date(c.row) }

func (c *cells) number(field string) float64 {
	x, _ := c.Column(field).Number(c.row)
	return x
}

func (c *cells) place() tender.Place {
	return tender.Place{Province: c.text("province"), Municipality: c.text("municipality"), Latitude: c.number("latitude"), Longitude: c.number("longitude")}
}

func (c *cells) notice() tender.Notice {
	return tender.Notice{Key: c.keys.at(c.row), Date: c.date("date"), Buyer: c.text("buyer"), Title: c.text("title"), Procedure: c.text("procedure"),
		Type: c.text("type"), Subtype: c.text("subtype"), Category: c.text("category"), Region: c.text("region"), Place: c.place(),
		Estimate: c.number("estimate"), DurationDays: c.number("duration_days")}
}

// problem places the error of a record that is malformed.
func (c *cells) problem(err error) *input.Problem {
	if field, ok := errors.AsType[*tender.FieldError](err); ok && c.Column(field.Field) != nil {
		return c.Problem(c.row, c.Column(field.Field), field.Cause)
	}
	return c.Problem(c.row, nil, err.Error())
}

// eachRow calls take for each row. One that is ragged, or that take refuses, is rejected. One with an
// unreadable cell is taken without it, and reported.
func (r *reading) eachRow(t *table.Table, market string, flawed []flawed, take func(*cells) error) {
	c := &cells{Table: t, keys: newKeys(t, market)}
	flawed = append(flawed, flawedColumns(t, nil)...)
	for c.row = 0; c.row < t.Len(); c.row++ {
		p := t.Ragged(c.row)
		if p == nil {
			if err := take(c); err != nil {
				p = c.problem(err)
			} else {
				p = firstFlaw(t, c.row, flawed)
			}
		}
		if p != nil {
			r.reject(p, false)
		}
	}
}

// readRecords reads a record from each row of a table, and those that each OCDS process yields.
func readRecords[T any](sources []Source, o Options, schema *table.Schema, fromRow func(*cells) (T, error), fromProcess func(*ocds.Process) []T) ([]T, error) {
	var all []T
	r := &reading{Options: o, schema: schema}
	r.takeTable = func(t *table.Table, market string, _ int64) error {
		r.eachRow(t, market, nil, func(c *cells) error {
			record, err := fromRow(c)
			if err == nil {
				all = append(all, record)
			}
			return err
		})
		return nil
	}
	r.takeProcess = func(p *ocds.Process) { all = append(all, fromProcess(p)...) }
	if err := r.read(sources); err != nil {
		return nil, err
	}
	return all, nil
}

// ReadNotices reads notices, normalized, in the order of their rows.
func ReadNotices(sources []Source, o Options) ([]tender.Notice, error) {
	return readRecords(sources, o, &noticesSchema, func(c *cells) (tender.Notice, error) {
		n := c.notice()
		err := n.Normalize()
		return n, err
	}, (*ocds.Process).Notices)
}

// ReadVerdicts reads verdicts, normalized, in the order of their rows. Any row that cannot be read in full is
// an error: a verdict without its dates, or a lost one, would leave a firm with the wrong label.
func ReadVerdicts(sources []Source, o Options) ([]tender.Verdict, error) {
	var all []tender.Verdict
	r := &reading{Options: o, schema: &verdictsSchema}
	r.takeTable = func(t *table.Table, market string, _ int64) error {
		return eachWholeRow(t, market, nil, func(c *cells) error {
			v := tender.Verdict{Key: c.keys.at(c.row), BidderID: c.text("bidder_id"), From: c.date("from"), To: c.date("to"),
				Label: tender.Label(c.text("label")), Selection: tender.Selection(c.text("selection")),
				DecidedAt: t.Column("decided_at").Time(c.row).UTC(), DecidedBy: c.text("decided_by"), Note: c.text("note")}
			if err := v.Normalize(); err != nil {
				return err
			}
			all = append(all, v)
			return nil
		})
	}
	if err := r.read(sources); err != nil {
		return nil, err
	}
	return all, nil
}
