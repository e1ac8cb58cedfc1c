package read

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// fact ties a field of bidsSchema that describes the whole tender to its place in an opening.
type fact[V any] struct {
	field string
	in    func(*tender.Opening) *V
}

var tenderTexts = []fact[string]{
	{"award_rule", func(o *tender.Opening) *string { return &o.AwardRule }},
	{"category", func(o *tender.Opening) *string { return &o.Category }},
	{"buyer", func(o *tender.Opening) *string { return &o.Buyer }},
	{"title", func(o *tender.Opening) *string { return &o.Title }},
	{"region", func(o *tender.Opening) *string { return &o.Region }},
}

// outlinedTexts counts the first of tenderTexts, which bear on a score and so are in an outline.
const outlinedTexts = 2

// tenderNumbers are positive where they are known.
var tenderNumbers = []fact[float64]{
	{"estimate", func(o *tender.Opening) *float64 { return &o.Estimate }},
	{"floor", func(o *tender.Opening) *float64 { return &o.Floor }},
	{"ceiling", func(o *tender.Opening) *float64 { return &o.Ceiling }},
	{"offers", func(o *tender.Opening) *float64 { return &o.Offers }},
}

func columnsOf[V any](t *table.Table, facts []fact[V]) (columns []*table.Column) {
	for _, f := range facts {
		columns = append(columns, t.Column(f.field))
	}
	return columns
}

// maxDaysApart is how far the dates of one tender's rows may differ, as the days on which bids came in do. Further
// apart, they are likely to be of two lettings that share an id: a buyer who lets again takes four weeks at least.
const maxDaysApart = 27

// lettingHeader fits the header of a date that all the bids of one letting have.
var lettingHeader = regexp.MustCompile(`(?i)letting|opening|\blet\b`)

const twoTenders = "these look like two tenders with one id"

// span is the least and the greatest of what a tender's rows say, which no order of the rows can change.
type span[V cmp.Ordered] struct {
	least, greatest V
	row             int // of the greatest
}

// spanOf passes over the rows that say nothing, for which value is the zero V.
func spanOf[V cmp.Ordered](g *groups, group int, c *table.Column, value func(row int) V) (s span[V]) {
	if c == nil {
		return s
	}
	var zero V
	var last uint32
	for i := g.starts[group]; i < g.starts[group+1]; {
		row := g.row(i)
		code, rows := c.Run(row)
		i += g.adjacent(rows)
		if code == last {
			continue
		}
		last = code
		if v := value(row); v != zero {
			if s.least == zero || v < s.least {
				s.least = v
			}
			if v > s.greatest {
				s.greatest, s.row = v, row
			}
		}
	}
	return s
}

func (s *span[V]) differs() bool { return s.least != s.greatest }

func (t *bidTable) contradiction(row int, c *table.Column, least, greatest, outcome string) *input.Problem {
	return t.Problem(row, c, fmt.Sprintf("tender %s has both %s and %s; %s", input.Quote(t.keys.tender.Text(row)), input.Quote(least), input.Quote(greatest), outcome))
}

// facts fills in what the rows of a group say of their tender. Warn, if not nil, is told where they disagree.
// The result is a disagreement that bars the tender from being assessed, or nil.
func (t *bidTable) facts(group int, o *tender.Opening, warn func(*input.Problem)) (doubt *input.Problem) {
	var titles span[string]
	for i, c := range t.texts {
		if text, agreed := t.groups.agreedText(group, c); agreed {
			*tenderTexts[i].in(o) = text
			continue
		}
		s := spanOf(&t.groups, group, c, c.Text)
		field := tenderTexts[i].field
		*tenderTexts[i].in(o) = s.least
		switch {
		case !s.differs():
		case field == "buyer" && spelling.Fold(s.least) != spelling.Fold(s.greatest) && !tender.Blank(s.least) && !tender.Blank(s.greatest):
			doubt = t.contradiction(s.row, c, s.least, s.greatest, twoTenders)
		case warn != nil:
			warn(t.contradiction(s.row, c, s.least, s.greatest, "the first is kept"))
		}
		if field == "title" {
			titles = s
		}
	}

	standing := spanOf(&t.groups, group, t.standing.Column, t.standing.at)
	o.Standing = standing.greatest
	if warn != nil && standing.differs() {
		warn(t.contradiction(standing.row, t.standing.Column, string(tender.Active), string(tender.Cancelled), "it is taken as cancelled"))
	}

	for i, c := range t.numbers {
		if c == nil {
			*tenderNumbers[i].in(o) = math.NaN()
			continue
		}
		x, differs := t.number(group, c, tenderNumbers[i].field, warn)
		*tenderNumbers[i].in(o) = x
		if differs && titles.differs() && tenderNumbers[i].field == "estimate" {
			outcome := t.advise.On(&input.SettingError{Trouble: input.LotsUnnamed, Cause: "with two estimates too, " + twoTenders})
			doubt = t.contradiction(titles.row, t.Column("title"), titles.least, titles.greatest, outcome)
		}
	}
	return cmp.Or(t.dates(group, o, warn), doubt)
}

// dates fills in a tender's date. Later rounds may be on any day.
func (t *bidTable) dates(group int, o *tender.Opening, warn func(*input.Problem)) (doubt *input.Problem) {
	date := spanOf(&t.groups, group, t.date, t.date.Date)
	o.Date = date.least
	if !date.differs() {
		return nil
	}
	if rounds := spanOf(&t.groups, group, t.round.Column, t.round.at); rounds.differs() {
		return nil
	}
	if t.lettingDates || date.greatest-date.least > maxDaysApart {
		return t.contradiction(date.row, t.date, date.least.String(), date.greatest.String(), twoTenders)
	}
	if warn != nil {
		warn(t.contradiction(date.row, t.date, date.least.String(), date.greatest.String(), "the first is kept"))
	}
	return nil
}

// number is the positive number that the rows of a group agree on, or NaN.
func (t *bidTable) number(group int, c *table.Column, field string, warn func(*input.Problem)) (agreed float64, differs bool) {
	s := spanOf(&t.groups, group, c, func(row int) float64 {
		if x, _ := c.Number(row); tender.Positive(x) {
			return x
		}
		if warn != nil && !c.Flawed() && c.Flaw(row) != "" {
			warn(t.Problem(row, c, c.Flaw(row)+"; the cell is taken as empty"))
		}
		return 0
	})
	if s.least > 0 && !s.differs() {
		return s.least, false
	}
	if warn != nil && s.differs() {
		outcome := t.advise.On(&input.SettingError{Trouble: input.LotsUnnamed, Cause: "its " + field + " is taken as unknown"})
		warn(t.contradiction(s.row, c, strconv.FormatFloat(s.least, 'f', -1, 64), strconv.FormatFloat(s.greatest, 'f', -1, 64), outcome))
	}
	return math.NaN(), s.differs()
}

func (t *bidTable) labelOf(group int, warn func(*input.Problem)) tender.Label {
	label := spanOf(&t.groups, group, t.label.Column, t.label.at)
	if !label.differs() {
		return label.least
	}
	if warn != nil {
		warn(t.contradiction(label.row, t.label.Column, string(label.least), string(label.greatest), "it is left without a label"))
	}
	return ""
}
