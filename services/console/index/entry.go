package index

import (
	"context"
	"database/sql"
	"time"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// The kinds of entry that only the index has.
const (
	award      report.Kind = "award"
	verdict    report.Kind = "verdict"
	link       report.Kind = "link"
	letter     report.Kind = "letter"
	retraining report.Kind = "retraining"
)

// Entry is the highest version of one thing. Its kind decides which of the events it can have.
type Entry struct {
	report.Entry
	Recommendation *tender.Recommendation
	Unlikely       *tender.UnlikelyWinner
	Verdict        *tender.Verdict
	Link           *tender.Link
	Letter         *wire.DeadLetter
	Retraining     *wire.Retraining
	// BidsAs is the name by which a search found a firm, where that is not the one that it is shown by.
	BidsAs string

	n             int64
	position      int64 // its event's offset, where that orders it
	raised        int64 // when it was flagged, in Unix milliseconds; 0 if it is not
	body, profile []byte
}

// withdrawn is true of an entry that is kept only to outrank what came before it. It is in no list and no count.
func (e *Entry) withdrawn() bool {
	return e.Score != nil && e.Score.Withdrawn || e.Recommendation != nil && e.Recommendation.Status == tender.NoticeWithdrawn ||
		e.Unlikely != nil && e.Unlikely.Cancelled() || e.Link != nil && e.Link.Void
}

const entryColumns = "e.n, e.kind, e.market, e.name, e.count, e.at, e.position, e.raised, e.label, e.body, (SELECT body FROM profiles WHERE n = e.n)"

// scan reads entryColumns, and any columns after them into more.
func (x *Index) scan(rows *sql.Rows, more ...any) (*Entry, error) {
	e, err := scanUndecoded(rows, more...)
	if err != nil {
		return nil, err
	}
	return e, x.decodeEvents(e)
}

func scanUndecoded(rows *sql.Rows, more ...any) (*Entry, error) {
	e := &Entry{}
	var at int64
	var kind, label string
	err := rows.Scan(append([]any{&e.n, &kind, &e.Market, &e.ID, &e.Count, &at, &e.position, &e.raised, &label, &e.body, &e.profile}, more...)...)
	if err != nil {
		return nil, err
	}
	e.Kind = report.Kind(kind)
	e.Label = tender.Label(label)
	e.At = time.UnixMilli(at).UTC()
	return e, nil
}

func (x *Index) decodeEvents(e *Entry) (err error) {
	c := x.config.Codec
	switch e.Kind {
	case bidderName:
		e.Lot = string(e.body)
	case report.KindTender:
		err = decode(c, wire.Scores, e.body, &e.Score)
		if e.Score != nil {
			e.Lot = e.Score.LotID
		}
	case report.KindNotice:
		err = decode(c, wire.Recommendations, e.body, &e.Recommendation)
		if e.Recommendation != nil {
			e.Lot = e.Recommendation.LotID
		}
	case award:
		err = decode(c, wire.UnlikelyWinners, e.body, &e.Unlikely)
	case verdict:
		err = decode(c, wire.Verdicts, e.body, &e.Verdict)
	case link:
		err = decode(c, wire.Links, e.body, &e.Link)
	case letter:
		err = decode(c, wire.DeadLetters, e.body, &e.Letter)
	case retraining:
		err = decode(c, wire.Retrainings, e.body, &e.Retraining)
	}
	if err != nil {
		return err
	}
	return decode(c, wire.Profiles, e.profile, &e.Profile)
}

func decode[T any](c *wire.Codec, topic *wire.Topic[T], value []byte, into **T) error {
	if len(value) == 0 {
		return nil
	}
	*into = new(T)
	return topic.Decode(context.Background(), c, value, *into)
}

func (x *Index) entries(s *statements, query string, args ...any) (found []*Entry, err error) {
	err = s.each(func(rows *sql.Rows) error {
		e, err := x.scan(rows)
		if err != nil {
			return err
		}
		found = append(found, e)
		return nil
	}, "SELECT "+entryColumns+" FROM entries e "+query, args...)
	return found, err
}

func (x *Index) get(s *statements, r report.Ref) (*Entry, error) {
	found, err := x.entries(s, "WHERE key = ?", r.Text())
	if err != nil || len(found) == 0 {
		return &Entry{Ref: r}, err
	}
	found[0].Ref = r
	return found[0], nil
}

// numbered returns the entry that has a number. It has no kind where the index has just been emptied.
func (x *Index) numbered(n int64) (*Entry, error) {
	found, err := x.entries(x.readers, "WHERE n = ?", n)
	if err != nil || len(found) == 0 {
		return &Entry{}, err
	}
	return found[0], nil
}

// Get returns an entry. One that the index does not know has nothing but its Ref.
func (x *Index) Get(r report.Ref) (*Entry, error) { return x.get(x.readers, r) }

// Scored reports whether a tender has a score.
func (x *Index) Scored(k tender.Key) (found bool, err error) {
	err = x.readers.each(func(rows *sql.Rows) error { return rows.Scan(&found) }, "SELECT length(body) > 0 FROM entries WHERE key = ? AND body NOT NULL", report.TenderRef(k).Text())
	return found, err
}

// Markets names the first thousand markets.
func (x *Index) Markets() (names []string, err error) {
	err = x.readers.each(func(rows *sql.Rows) error {
		names = append(names, "")
		return rows.Scan(&names[len(names)-1])
	}, "SELECT market FROM entries WHERE kind = ? AND count > 0 ORDER BY market LIMIT 1000", string(report.KindMarket))
	return names, err
}

// Obstacles lists the commonest reasons why a market's tenders cannot be assessed.
func (x *Index) Obstacles(market string, most int) ([]*report.Entry, error) {
	found, err := x.entries(x.readers, "WHERE kind = ? AND market = ? AND count > 0 ORDER BY count DESC, name LIMIT ?", string(report.KindObstacle), market, most)
	return Page{Entries: found}.Subjects(), err
}
