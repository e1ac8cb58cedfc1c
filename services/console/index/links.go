package index

import (
	"context"
	"time"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// linksIn lists the last link on each subject of a market, whose empty name stands for the links of every market.
func linksIn(market string) List { return listOf("links", market) }

// identityLinksIn lists those of them that say same or distinct.
func identityLinksIn(market string) List { return listOf("identity links", market) }

// link leaves out the facts that came with OCDS releases, which are many, and show as ties where they matter.
func (b *Batch) link(l *tender.Link, r kafka.Record) {
	if l.OfOneFirm() && l.Source != "" {
		return
	}
	c := b.change(report.Ref{Kind: link, Market: l.Market, ID: l.Subject()})
	c.Link = new(*l)
	c.body = r.Value
	c.position = r.Offset
	c.At = r.Time
}

// Links returns a page of the links that bear on a market, the latest first, with those that were taken back.
func (x *Index) Links(market, after string, limit int) (Page, error) {
	return x.list(x.readers, []List{linksIn(market), linksIn("")}, after, limit)
}

// IdentityLinks returns the links of same and distinct that stand in a market.
func (x *Index) IdentityLinks(market string) ([]tender.Link, error) {
	links, err := x.linksOf(identityLinksIn(market), identityLinksIn(""))
	return links.In(market), err
}

// AwaitLinks returns once the links before an offset are indexed, or ctx has ended.
func (x *Index) AwaitLinks(ctx context.Context, end int64) error {
	for {
		marks, err := x.lastRecords(wire.Links.Spec)
		if err != nil || len(marks) > 0 && marks[0].offset+1 >= end {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(batchWait / 2):
		}
	}
}

// Bidders reads all of a market's tenders, and returns the bidders that they name.
func (x *Index) Bidders(ctx context.Context, market string) (map[identity.Bidder]bool, error) {
	bidders := map[identity.Bidder]bool{}
	err := x.EachScore(ctx, market, func(s *tender.Score) {
		for b := range history.BiddersOf(s.Bids) {
			bidders[b] = true
		}
	})
	return bidders, err
}
