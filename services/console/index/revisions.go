package index

import (
	"database/sql"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// MostRevisions bounds the earlier versions of a tender that are shown.
const MostRevisions = 100

// Revision sums up one version of a tender's score.
type Revision struct {
	Version tender.Version
	At      time.Time
	Status  tender.Status
	Score   float64
	Model   string
	Bids    int
	Stake   string
}

func revisionOf(s *tender.Score, at time.Time) Revision {
	return Revision{s.Version, at, s.Status, s.Score, s.Model, len(s.Bids), wording.Money(s.Stake(), s.Currency)}
}

func (r *Revision) store(s *statements, n int64) error {
	return s.exec("INSERT OR IGNORE INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		n, r.Version.String(), r.At.UnixMilli(), string(r.Status), r.Score, r.Model, r.Bids, r.Stake)
}

// Revisions lists the versions of a scored tender, the one that holds first. A tender that was only sent again makes none.
func (x *Index) Revisions(e *Entry) ([]Revision, error) {
	all := []Revision{revisionOf(e.Score, e.At)}
	err := x.readers.each(func(rows *sql.Rows) error {
		var r Revision
		var version []byte
		var at int64
		var score sql.NullFloat64
		err := rows.Scan(&version, &at, &r.Status, &score, &r.Model, &r.Bids, &r.Stake)
		if r.At, r.Score = time.UnixMilli(at).UTC(), score.Float64; !score.Valid {
			r.Score = math.NaN()
		}
		err = errors.Join(err, r.Version.UnmarshalText(version))
		all = append(all, r)
		return err
	}, "SELECT version, at, status, score, model, bids, stake FROM revisions WHERE n = ? ORDER BY version DESC LIMIT ?", e.n, MostRevisions)
	return slices.CompactFunc(all, func(a, b Revision) bool {
		return a.Version.Content == b.Version.Content && a.Version.Activation == b.Version.Activation
	}), err
}
