package listing

import (
	"context"
	"fmt"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/wording"
)

// Check says, for people, how files were understood and how many of their tenders a model can assess.
type Check struct {
	Model  *score.Model
	Budget float64
	// ListedBy names the way to see why each tender cannot be assessed. It may be empty, and Progress nil.
	ListedBy string
	Progress func(step string, done, total int)
}

// Text takes a batch, and the report that reading it filled.
func (c Check) Text(ctx context.Context, b *read.Batch, report *read.Report) (string, error) {
	text := wording.PrintableLines(strings.TrimSpace(report.String())) + "\n\n"
	if kind := b.Kind; kind != read.KindBids {
		return text + fmt.Sprintf("%s%s in all: %s.\n", strings.ToUpper(string(kind[:1])), kind[1:], wording.Count(b.Len())), nil
	}
	text += sample(b.Bids)
	obstacles := tables.Obstacles{ListedBy: c.ListedBy}
	run := score.Run{Tenders: b.Bids, Progress: c.Progress}
	err := run.Unassessable(ctx, c.Model, c.Budget, obstacles.Add)
	return text + fmt.Sprintf("%s, of which %s can be assessed.\n%s",
		wording.Plural(b.Bids.Len(), "tender"), wording.Count(b.Bids.Len()-obstacles.Total()), &obstacles), err
}
