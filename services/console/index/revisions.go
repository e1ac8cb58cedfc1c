package index

import (
	"database/sql"
	"math"
	"time"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Superseded lists the earlier versions of a tender's score, the latest first.
func (x *Index) Superseded(of report.Ref) (all []report.Revision, err error) {
	err = x.readers.each(func(rows *sql.Rows) error {
		var r report.Revision
		var version, body []byte
		var at int64
		var score sql.NullFloat64
		if err := rows.Scan(&version, &at, &r.Status, &score, &r.Model, &r.Bids, &r.Stake, &body); err != nil {
			return err
		}
		if err := r.Version.UnmarshalText(version); err != nil {
			return err
		}
		if err := decode(x.config.Codec, wire.Scores, body, &r.Data); err != nil {
			return err
		}
		r.At = time.UnixMilli(at).UTC()
		r.Score = math.NaN()
		if score.Valid {
			r.Score = score.Float64
		}
		all = append(all, r)
		return nil
	}, `SELECT * FROM (SELECT version, at, status, score, model, bids, stake, body FROM revisions
		WHERE n = (SELECT n FROM entries WHERE key = ?) ORDER BY ifnull(length(body), 0) = 0, version DESC LIMIT ?) ORDER BY version DESC`,
		of.Text(), report.MostRevisions+1)
	return all, err
}
