package recompute

import (
	"bytes"
	"maps"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Okinawa has tied bids, firms that bid twice, and groups whose evidence is of one period. Tsuchiura has disqualified
// bids, floors and ceilings, and tenders that cannot be assessed. Both have tenders that state no winner.
func TestEveryFigureOfACaseFileFollowsFromItsCSV(t *testing.T) {
	debug.SetGCPercent(400) // the pages are garbage at once, and the heap is small
	for _, name := range []string{"okinawa", "tsuchiura"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source, subjects := study(t, testenv.Shared(t, "data/bids/"+name+".csv"))
			var all tenders
			for _, subject := range subjects {
				if subject.Kind == report.KindTender {
					all = append(all, readCSV(t, gather(t, source, subject))...)
				}
			}
			whole := newMarket(all)
			for _, subject := range subjects {
				c := gather(t, source, subject)
				if subject.Kind == report.KindFirm {
					c.Tenders = nil // each is checked in its own case, and would be again for each of its bidders
				}
				var page bytes.Buffer
				testenv.Must(t, c.WriteHTML(&page))
				check := checker{T: t, subject: string(subject.Kind), id: subject.ID, own: readCSV(t, c), market: whole}
				check.page(page.Bytes())
			}
		})
	}
}

var origin = report.Origin{Budget: score.DefaultBudget, OpeningJSON: func(buf []byte, _ *tender.Opening) []byte { return buf }}

// study returns every tender, firm and group of a file, and its market.
func study(t *testing.T, path string) (report.Source, []report.Ref) {
	t.Helper()
	bids, err := read.ReadBids(read.Files(path), read.Options{})
	testenv.Must(t, err)
	run := &score.Run{Tenders: bids}
	var book market.Book
	subjects := []report.Ref{report.MarketRef(tender.DefaultMarket)}
	testenv.Must(t, run.Scores(t.Context(), score.Starter(), origin.Budget, func(_ int, s *tender.Score) error {
		book.Add(s)
		subjects = append(subjects, report.TenderRef(s.Key))
		return nil
	}))
	review := book.Review(tender.DefaultMarket)
	testenv.Must(t, review.Groups(t.Context(), func(p *tender.Profile, _ *tender.Flag) error {
		subjects = append(subjects, report.ProfileRef(p))
		return nil
	}))
	firms := map[string]bool{}
	var o tender.Opening
	for i := range bids.Len() {
		bids.Opening(i, &o)
		for _, id := range report.FirmsOf(&o) {
			firms[review.FirmID(id)] = true
		}
	}
	for _, id := range slices.Sorted(maps.Keys(firms)) {
		subjects = append(subjects, report.FirmRef(tender.DefaultMarket, id))
	}
	source, subjects, err := (&report.Study{Run: run, Model: score.Starter(), CNN: interaction.Starter(), Subjects: subjects}).Source(t.Context(), origin)
	testenv.Must(t, err)
	return source, subjects
}

func gather(t *testing.T, source report.Source, subject report.Ref) *report.Case {
	t.Helper()
	c, err := report.Gather(source, origin, subject)
	testenv.Must(t, err)
	return c
}

func readCSV(t *testing.T, c *report.Case) tenders {
	t.Helper()
	var file bytes.Buffer
	testenv.Must(t, c.WriteCSV(&file))
	all, err := parseCSV(&file)
	testenv.Must(t, err)
	return all
}
