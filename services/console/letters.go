package console

import (
	"context"
	"encoding/json"
	"time"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/console/index"
)

const (
	// shownBytes is how much of a refused event the page shows.
	shownBytes = 400
	// schemaWait is how long the page waits for a schema registry, in all.
	schemaWait = 2 * time.Second
)

// letterRow is a dead letter, and what has become of its subject.
type letterRow struct {
	wire.DeadLetter
	// Standing is the subject, if any event on it was accepted. Mended is true if that is this one, sent again, or a later one.
	Standing *report.Entry
	Mended   bool
}

func (c *Console) listLetters(v *visit) error {
	list, err := c.index.List(index.DeadLetters, v.query.Get("after"), pageSize)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(v.Context(), schemaWait)
	defer cancel()
	var rows []letterRow
	for _, e := range list.Entries {
		row := letterRow{DeadLetter: *e.Letter}
		if subject, known := c.subjectOf(ctx, e.Letter); known {
			if row.Standing, row.Mended, err = c.index.AcceptedSince(subject, e.Letter); err != nil {
				return err
			}
		}
		row.Truncated = row.Truncated || len(row.Value) > shownBytes
		row.Value = row.Value[:min(len(row.Value), shownBytes)]
		rows = append(rows, row)
	}
	return v.show("letters", "/dead-letters", "Dead letters", struct {
		Letters []letterRow
		Paging  paging
	}{rows, v.paging(list.Next)})
}

// subjectOf finds what a refused opening, notice or verdict is about: in as much of it as can be read by now, or else in its key.
func (c *Console) subjectOf(ctx context.Context, letter *wire.DeadLetter) (subject report.Ref, known bool) {
	var about tender.Verdict
	// An event that is refused for one field is read all the same.
	switch letter.Topic {
	case wire.Openings.Name:
		var o tender.Opening
		_ = wire.Openings.Decode(ctx, c.bus.Codec, letter.Value, &o)
		about.Key = o.Key
	case wire.Notices.Name:
		var n tender.Notice
		_ = wire.Notices.Decode(ctx, c.bus.Codec, letter.Value, &n)
		about.Key = n.Key
	case wire.Verdicts.Name:
		_ = wire.Verdicts.Decode(ctx, c.bus.Codec, letter.Value, &about)
	default:
		return subject, false
	}
	if about.TenderID == "" {
		_ = json.Unmarshal(letter.Value, &about.Key)
	}
	if about.TenderID == "" && about.BidderID == "" {
		id := func(place int) string { return string(tender.IDInKey(letter.Key, place)) }
		about.Key = tender.Key{Market: id(0), TenderID: id(1), LotID: id(2)}
	}
	_ = about.Key.Normalize() // which supplies the default market
	subject = report.SubjectOf(&about)
	if letter.Topic == wire.Notices.Name {
		subject.Kind = report.KindNotice
	}
	return subject, subject.ID != ""
}
