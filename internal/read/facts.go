package read

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// maxDaysApart is how far the dates of one tender's rows may differ, as the days on which bids came in do.
// Further apart, they are likely to be of two tenders that share an id.
const maxDaysApart = 180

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
	for i := g.starts[group]; i < g.starts[group+1]; i++ {
		row := g.row(i)
		code := c.Code(row)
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
	text := func(c *table.Column) string {
		s := spanOf(&t.groups, group, c, c.Text)
		if warn != nil && s.differs() {
			warn(t.contradiction(s.row, c, s.least, s.greatest, "the first is kept"))
		}
		return s.least
	}
	o.AwardRule, o.Buyer, o.Title, o.Category, o.Region = text(t.awardRule), text(t.buyer), text(t.title), text(t.category), text(t.region)

	standing := spanOf(&t.groups, group, t.standing.Column, t.standing.at)
	if o.Standing = standing.greatest; warn != nil && standing.differs() {
		warn(t.contradiction(standing.row, t.standing.Column, string(tender.Active), string(tender.Cancelled), "it is taken as cancelled"))
	}

	estimate := spanOf(&t.groups, group, t.estimate, func(row int) float64 {
		if x, _ := t.estimate.Number(row); tender.Positive(x) {
			return x
		}
		return 0
	})
	if o.Estimate = estimate.least; estimate.differs() {
		if o.Estimate = math.NaN(); warn != nil {
			warn(t.contradiction(estimate.row, t.estimate, strconv.FormatFloat(estimate.least, 'f', -1, 64), strconv.FormatFloat(estimate.greatest, 'f', -1, 64),
				"its estimate is taken as unknown; if these are lots, name their column with --column lot_id=HEADER"))
		}
	}

	date := spanOf(&t.groups, group, t.date, t.date.Date)
	if o.Date = date.least; date.greatest-date.least > maxDaysApart {
		return t.contradiction(date.row, t.date, date.least.String(), date.greatest.String(), "these look like two tenders with one id")
	}
	if warn != nil && date.differs() {
		warn(t.contradiction(date.row, t.date, date.least.String(), date.greatest.String(), "the first is kept"))
	}
	return nil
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
