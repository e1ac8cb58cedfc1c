package index

import (
	"database/sql"
	"math"
	"time"

	"github.com/bidscreen/bidscreen/internal/report"
)

// mostRevisions bounds the earlier versions of a tender that are shown.
const mostRevisions = 100

// Superseded lists the earlier versions of a tender's score, the latest first.
func (x *Index) Superseded(of report.Ref) (all []report.Revision, err error) {
	err = x.readers.each(func(rows *sql.Rows) error {
		var r report.Revision
		var version []byte
		var at int64
		var score sql.NullFloat64
		if err := rows.Scan(&version, &at, &r.Status, &score, &r.Model, &r.Bids, &r.Stake); err != nil {
			return err
		}
		if err := r.Version.UnmarshalText(version); err != nil {
			return err
		}
		r.At = time.UnixMilli(at).UTC()
		r.Score = math.NaN()
		if score.Valid {
			r.Score = score.Float64
		}
		all = append(all, r)
		return nil
	}, `SELECT version, at, status, score, model, bids, stake FROM revisions
		WHERE n = (SELECT n FROM entries WHERE key = ?) ORDER BY version DESC LIMIT ?`, of.Text(), mostRevisions)
	return all, err
}
