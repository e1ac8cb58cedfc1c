package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// MostRevisions bounds the earlier versions of a tender that are shown. A source gives one more, if there is one.
const MostRevisions = 100

// Revision sums up one version of a tender's score.
type Revision struct {
	Version tender.Version
	At      time.Time
	// Status is empty where the version was never scored, as in files.
	Status tender.Status
	Score  float64
	Model  string
	Bids   int
	Stake  string
	// Data is the score itself. It may be nil where a later version is of the same opening.
	Data *tender.Score
}

// RevisionOf sums up a score that was written at some time.
func RevisionOf(s *tender.Score, at time.Time) Revision {
	return Revision{s.Version, at, s.Status, s.Score, s.Model, s.Listed(), wording.Amount(s.Stake(), s.Currency), s}
}

// Change is an earlier revision of a tender, and what the next one changed.
type Change struct {
	// Name tells the revision from the others.
	Name        string
	Earlier     *Tender
	Differences []string
}

// readRevisions fills in the versions of the tender's score, and the changes of its opening.
func (t *Tender) readRevisions(from Source) error {
	earlier, err := from.Superseded(t.Ref)
	if err != nil {
		return err
	}
	t.MoreRevisions = len(earlier) > MostRevisions
	versions := slices.Insert(earlier, 0, RevisionOf(t.Score, t.At))
	openings := map[uint64]*tender.Opening{} // by content
	for _, r := range versions {
		if r.Data != nil {
			openings[r.Version.Content] = &r.Data.Opening
		}
	}
	// A tender that was only sent again has no new revision.
	t.Revisions = slices.CompactFunc(versions[:min(len(versions), 1+MostRevisions)], func(a, b Revision) bool {
		return a.Version.Content == b.Version.Content && a.Version.Activation == b.Version.Activation
	})
	later := t.Score.Version.Content
	for _, r := range t.Revisions {
		content := r.Version.Content
		if content == later || openings[content] == nil {
			continue
		}
		view := &Tender{Entry: &Entry{Ref: t.Ref, Score: &tender.Score{Opening: *openings[content]}}}
		t.Changes = append(t.Changes, Change{r.name(len(t.Changes) + 1), view, differences(openings[content], openings[later])})
		later = content
	}
	return nil
}

// name takes how many changes ago the revision held.
func (r Revision) name(changesAgo int) string {
	name := wording.Plural(changesAgo, "change") + " ago"
	if r.Version.Numbered {
		return fmt.Sprintf("Revision %d, %s", r.Version.Revision, name)
	}
	return name
}

// Described is the revision that a page takes the title, the buyer and the bids from: the current one, unless that is
// a cancellation which lists no bids, and an earlier one does.
func (t *Tender) Described() *Tender {
	if t.Score.Standing != tender.Cancelled || len(t.Score.Bids) > 0 {
		return t
	}
	for _, c := range t.Changes {
		if len(c.Earlier.Score.Bids) > 0 {
			return c.Earlier
		}
	}
	return t
}
