package index

import (
	"context"
	"database/sql"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// EachScore reads all of a market's tenders. A score is valid only during the call.
func (x *Index) EachScore(ctx context.Context, market string, each func(*tender.Score)) error {
	prefix := tender.Join(string(report.KindTender), market, "")
	var s tender.Score
	return x.readers.each(func(rows *sql.Rows) error {
		var body sql.RawBytes
		if err := rows.Scan(&body); err != nil {
			return err
		}
		if err := wire.Scores.Decode(ctx, x.config.Codec, body, &s); err != nil {
			return err
		}
		each(&s)
		return ctx.Err()
	}, "SELECT body FROM entries WHERE key >= ?1 AND key < ?1 || x'ff' AND length(body) > 0", prefix)
}

// AllLinks returns the links that bear on a market, but for the facts that came with OCDS releases.
func (x *Index) AllLinks(market string) (*tender.Links, error) {
	return x.linksOf(linksIn(market), linksIn(""))
}

func (x *Index) linksOf(lists ...List) (*tender.Links, error) {
	page, err := x.list(x.readers, lists, "", math.MaxInt32)
	links := new(tender.Links)
	for _, e := range slices.Backward(page.Entries) {
		links.Add(*e.Link)
	}
	return links, err
}
