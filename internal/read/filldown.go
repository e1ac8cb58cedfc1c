package read

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/read/table"
)

// fillDown repeats what a report states only on the first of the rows that it applies to.
func (t *bidTable) fillDown() {
	if t.Events() > 0 {
		return
	}
	if survey := t.surveyBlanks(t.keys.tender, nil); survey.headsRuns() && survey.blanks > 1 {
		t.fill("tender_id", "market")
	}
	for _, field := range []string{"lot_id", "round"} {
		if survey := t.surveyBlanks(t.Column(field), t.keys.tender); survey.headsRuns() && (!survey.recurs || !survey.sameBidder) {
			t.fill(field)
		}
	}
	named := slices.IndexFunc(itemNameFields, func(field string) bool { return t.Column(field) != nil })
	if named < 0 {
		return
	}
	// A file that names only each tender's winner has blanks too, but one name in a tender.
	if survey := t.surveyBlanks(t.bidderColumn(), t.keys.tender); survey.headsRuns() && survey.several {
		t.fill(t.fieldOf(t.bidderColumn()), "bidder_name")
	} else if survey := t.surveyBlanks(t.Column(itemNameFields[named]), t.keys.tender); survey.headsRuns() && !survey.sameBidder {
		t.fill(itemNameFields[named], append(slices.Clone(itemNameFields[named+1:]), "unit", "quantity")...)
	}
}

// blankSurvey describes the empty cells of a column, in the stretches of rows that have one tender id.
type blankSurvey struct {
	broken     bool // a value stands on two rows running, or after a stretch's first row was empty
	values     int
	blanks     int  // that follow a value
	recurs     bool // a stretch has a value twice
	several    bool // a stretch has more than one value
	sameBidder bool // a blank's row has the bidder of the row above
}

// headsRuns reports whether each value heads a run of empty cells. A few blanks among many values are just missing.
func (s blankSurvey) headsRuns() bool { return !s.broken && s.blanks > 0 && 2*s.blanks >= s.values }

func (t *bidTable) surveyBlanks(c, scope *table.Column) (s blankSurvey) {
	if c == nil {
		return s
	}
	lastSeen := map[uint32]int{} // the row, plus one
	start, bidder := 0, t.bidderColumn()
	for row := range t.Len() {
		if row > 0 && scope.Code(row) != scope.Code(row-1) {
			start = row
		}
		code := c.Code(row)
		switch {
		case code == 0 && c.Code(start) != 0:
			s.blanks++
			s.sameBidder = s.sameBidder || bidder.Code(row) != 0 && bidder.Code(row) == bidder.Code(row-1)
		case code == 0:
		case row > start && (c.Code(start) == 0 || code == c.Code(row-1)):
			return blankSurvey{broken: true}
		default:
			s.values++
			s.several = s.several || code != c.Code(start)
			if scope != nil {
				s.recurs = s.recurs || lastSeen[code] > start
				lastSeen[code] = row + 1
			}
		}
	}
	return s
}

// fill gives the rows that lack a field the value above, and does the same for the fields that go with it.
func (t *bidTable) fill(field string, with ...string) {
	lead := t.Column(field)
	for _, name := range append(slices.DeleteFunc(with, func(name string) bool { return name == field }), field) {
		c := t.Column(name)
		if c == nil {
			continue
		}
		var above uint32
		c.Recode(func(row int) uint32 {
			begins := field != "tender_id" && (row == 0 || t.keys.tender.Code(row) != t.keys.tender.Code(row-1))
			if begins || lead.Code(row) != 0 || !empty(c, name, row) {
				above = c.Code(row)
			}
			return above
		})
	}
	t.describe("%s is stated on the first row only, and applies to the rows below it", quoteHeader(lead))
}

func empty(c *table.Column, field string, row int) bool {
	if field != "quantity" {
		return c.Code(row) == 0
	}
	x, _ := c.Number(row)
	return math.IsNaN(x)
}
