package index

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Kind says what an entry is.
type Kind string

// The first three are the subjects of flags and profiles.
const (
	Tender      = Kind(tender.OfTender)
	Firm        = Kind(tender.OfFirm)
	Group       = Kind(tender.OfGroup)
	Notice Kind = "notice"
	// A market, a buyer and an obstacle (a reason why tenders cannot be assessed) have only a name and a count.
	Market   Kind = "market"
	Buyer    Kind = "buyer"
	Obstacle Kind = "obstacle"

	award      Kind = "award"
	verdict    Kind = "verdict"
	letter     Kind = "letter"
	retraining Kind = "retraining"
)

// Ref names an entry.
type Ref struct {
	Kind       Kind
	Market, ID string
	Lot        string // of a tender or a notice
}

// TenderRef names a tender.
func TenderRef(k tender.Key) Ref { return Ref{Tender, k.Market, k.TenderID, k.LotID} }

// FirmRef names a firm.
func FirmRef(market, id string) Ref { return Ref{Kind: Firm, Market: market, ID: id} }

// Key is the identity of the tender or the notice that r names.
func (r Ref) Key() tender.Key { return tender.Key{Market: r.Market, TenderID: r.ID, LotID: r.Lot} }

func (r Ref) text() string { return tender.Join(string(r.Kind), r.Market, r.ID, r.Lot) }

// SubjectOf names the tender or the firm that a verdict is on.
func SubjectOf(v *tender.Verdict) Ref {
	if v.OnFirm() {
		return FirmRef(v.Market, v.BidderID)
	}
	return TenderRef(v.Key)
}

// Entry is the highest version of one thing. Its kind decides which of the events it can have.
type Entry struct {
	Ref
	Count int          // the tenders of a buyer or an obstacle
	At    time.Time    // when its event was written
	Label tender.Label // of the latest verdict on a tender or a firm

	Score          *tender.Score
	Profile        *tender.Profile
	Recommendation *tender.Recommendation
	Unlikely       *tender.UnlikelyWinner
	Verdict        *tender.Verdict
	Letter         *wire.DeadLetter
	Retraining     *wire.Retraining

	n             int64
	position      int64 // its event's offset, where that orders it
	raised        int64 // when it was flagged, in Unix milliseconds; 0 if it is not
	body, profile []byte
}

// Profiled reports whether the entry has a profile that still holds. A tender's goes by its score and not by its version,
// since a profile that a revision or a rescoring leaves the same is not published again.
func (e *Entry) Profiled() bool {
	return e.Profile != nil && e.Profile.Status != tender.Withdrawn &&
		(e.Kind != Tender || e.Score != nil && cmp.Compare(e.Profile.Score, e.Score.Score) == 0)
}

// Flagged reports whether the entry is in the queue.
func (e *Entry) Flagged() bool {
	if e.Kind == Tender {
		return e.Score != nil && e.Score.Status == tender.Flagged
	}
	return e.Profile != nil && e.Profile.Status == tender.Flagged
}

// Priority orders the queue. A tender's is its score until its profile has come.
func (e *Entry) Priority() float64 {
	if e.Kind == Tender && !e.Profiled() {
		return e.Score.Score
	}
	return e.Profile.Priority
}

const entryColumns = "e.n, e.kind, e.market, e.name, e.count, e.at, e.position, e.raised, e.label, e.body, e.profile"

// scan reads entryColumns, and any columns after them into more.
func (x *Index) scan(rows *sql.Rows, more ...any) (*Entry, error) {
	e, at := &Entry{}, int64(0)
	var kind, label string
	err := rows.Scan(append([]any{&e.n, &kind, &e.Market, &e.ID, &e.Count, &at, &e.position, &e.raised, &label, &e.body, &e.profile}, more...)...)
	if err != nil {
		return nil, err
	}
	e.Kind, e.Label, e.At = Kind(kind), tender.Label(label), time.UnixMilli(at).UTC()
	switch c := x.config.Codec; e.Kind {
	case Tender:
		if err = decode(c, wire.Scores, e.body, &e.Score); e.Score != nil {
			e.Lot = e.Score.LotID
		}
	case Notice:
		if err = decode(c, wire.Recommendations, e.body, &e.Recommendation); e.Recommendation != nil {
			e.Lot = e.Recommendation.LotID
		}
	case award:
		err = decode(c, wire.UnlikelyWinners, e.body, &e.Unlikely)
	case verdict:
		err = decode(c, wire.Verdicts, e.body, &e.Verdict)
	case letter:
		err = decode(c, wire.DeadLetters, e.body, &e.Letter)
	case retraining:
		err = decode(c, wire.Retrainings, e.body, &e.Retraining)
	}
	return e, errors.Join(err, decode(x.config.Codec, wire.Profiles, e.profile, &e.Profile))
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
		found = append(found, e)
		return err
	}, "SELECT "+entryColumns+" FROM entries e "+query, args...)
	return found, err
}

func (x *Index) get(s *statements, r Ref) (*Entry, error) {
	found, err := x.entries(s, "WHERE key = ?", r.text())
	if err != nil || len(found) == 0 {
		return &Entry{Ref: r}, err
	}
	found[0].Ref = r
	return found[0], nil
}

// Get returns an entry. One that the index does not know has nothing but its Ref.
func (x *Index) Get(r Ref) (*Entry, error) { return x.get(x.readers, r) }

// Scored reports whether a tender has a score.
func (x *Index) Scored(k tender.Key) (found bool, err error) {
	err = x.readers.each(func(rows *sql.Rows) error { return rows.Scan(&found) }, "SELECT length(body) > 0 FROM entries WHERE key = ? AND body NOT NULL", TenderRef(k).text())
	return found, err
}

// Markets names the first thousand markets.
func (x *Index) Markets() (names []string, err error) {
	err = x.readers.each(func(rows *sql.Rows) error {
		names = append(names, "")
		return rows.Scan(&names[len(names)-1])
	}, "SELECT market FROM entries WHERE kind = ? AND count > 0 ORDER BY market LIMIT 1000", string(Market))
	return names, err
}

// Obstacles lists the commonest reasons why a market's tenders cannot be assessed.
func (x *Index) Obstacles(market string) ([]*Entry, error) {
	return x.entries(x.readers, "WHERE kind = ? AND market = ? AND count > 0 ORDER BY count DESC, name LIMIT 10", string(Obstacle), market)
}
