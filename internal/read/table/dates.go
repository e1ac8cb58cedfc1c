package table

import (
	"fmt"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// dates holds the meaning of each distinct text of a column.
type dates struct {
	times  []time.Time
	days   []tender.Date
	order  string // empty where it makes no difference
	flawed bool
}

// settle reads the column's texts in the given order of day, month and year, or else in the one that they show.
func (d *dates) settle(t *Table, c *Column, order string) error {
	readings := make([]spelling.Readings, c.Codes())
	matters := false
	for code := 1; code < len(readings); code++ {
		r := spelling.ParseDate(c.TextOf(uint32(code)))
		readings[code], matters = r, matters || !r[0].Equal(r[1]) || !r[0].Equal(r[2])
	}
	chosen := slices.Index(spelling.DateOrders[:], order)
	if chosen < 0 && matters {
		var err error
		if chosen, err = orderShown(t, c, readings); err != nil {
			return err
		}
	}
	if matters {
		d.order = spelling.DateOrders[chosen]
	}
	d.times, d.days = make([]time.Time, len(readings)), make([]tender.Date, len(readings))
	for code := 1; code < len(readings); code++ {
		d.times[code] = readings[code][max(chosen, 0)]
		if d.times[code].IsZero() {
			d.flawed = true
		} else {
			d.days[code] = tender.NewDate(d.times[code].Date())
		}
		if c.kind == Day && d.days[code].Unlikely() != "" {
			d.days[code], d.flawed = 0, true
		}
	}
	return nil
}

// orderShown is the order that, against each other one, reads the same or reads far more of the rows.
func orderShown(t *Table, c *Column, readings []spelling.Readings) (int, error) {
	const orders = len(spelling.DateOrders)
	var only [orders][orders]int // rows that one order reads and another does not
	var differ [orders][orders]bool
	rows := make([]int, len(readings))
	for row := range t.Len() {
		rows[c.Code(row)]++
	}
	for code, r := range readings {
		for a := range orders {
			for b := range orders {
				differ[a][b] = differ[a][b] || !r[a].Equal(r[b])
				if !r[a].IsZero() && r[b].IsZero() {
					only[a][b] += rows[code]
				}
			}
		}
	}
	for a := range orders {
		wins := true
		for b := range orders {
			wins = wins && (!differ[a][b] || spelling.Outweighs(only[a][b], only[b][a]))
		}
		if wins {
			return a, nil
		}
	}
	mixed := 0
	for row := range t.Len() {
		r := readings[c.Code(row)]
		if _, certain := r.Certain(); !certain && r != (spelling.Readings{}) {
			return 0, t.unclear(row, c, input.DateOrderUnclear, input.Quote(c.Text(row))+" is ambiguous: day, month and year may be in several orders, and the other values do not settle it")
		}
		if mixed == 0 && r[0].IsZero() != r[1].IsZero() {
			mixed = row
		}
	}
	return 0, t.unclear(mixed, c, input.DateOrderUnclear, input.Quote(c.Text(mixed))+" has day, month and year in another order than other dates of the column")
}

func (d *dates) flaw(c *Column, code uint32) string {
	switch {
	case code == 0 || d.days[code].Known():
		return ""
	case !d.times[code].IsZero():
		return tender.NewDate(d.times[code].Date()).Unlikely()
	case d.order != "":
		return fmt.Sprintf("%s is not a date in the column's order, %s", input.Quote(c.TextOf(code)), d.order)
	}
	return input.Quote(c.TextOf(code)) + " is not a date"
}
