package publish

import (
	"context"
	"fmt"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Check says, for people, how the files of a batch were understood and how many of its tenders a model can assess.
// The report is the one that Read filled. Progress may be nil.
func (b *Batch) Check(ctx context.Context, kind Kind, report *read.Report, m *score.Model, budget float64, progress func(step string, done, total int)) (string, error) {
	text := wording.PrintableLines(strings.TrimSpace(report.String())) + "\n\n"
	if b.Bids == nil {
		return text + fmt.Sprintf("%s%s in all: %s.\n", strings.ToUpper(string(kind[:1])), kind[1:], wording.Count(b.Len())), nil
	}
	var tally tables.Tally
	run := score.Run{Tenders: b.Bids, Progress: progress}
	err := run.Assessments(ctx, m, budget, func(_ int, s *tender.Score) error {
		tally.Add(s)
		return nil
	})
	return text + fmt.Sprintf("%s, of which %s can be assessed.\n%s",
		wording.Plural(tally.Total(), "tender"), wording.Count(tally.Flagged+tally.Clear), &tally.Obstacles), err
}
