package market

import (
	"cmp"
	"context"
	"iter"

	"github.com/bidscreen/bidscreen/internal/market/firms"
	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/market/redflags"
	"github.com/bidscreen/bidscreen/internal/market/ties"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Review is a look at one market. It is valid until the next Add.
type Review struct {
	*marketState
	history *history.Market
	network *groups.Network // nil until firms or groups are asked for
	groups  []*groups.Group
	inquiry *Inquiry // nil until it is asked for
	linked  bool     // the market has, or has had, links
}

// Review looks at a market. One that the book does not have is empty.
func (b *Book) Review(name string) *Review {
	m := cmp.Or(b.markets[name], new(marketState))
	r := &Review{marketState: m, history: m.ledger.Market(name, b.Links), linked: b.Links.Edition(name) > 0}
	r.history.Cores = b.Cores
	return r
}

// Reviews looks at each market in turn, by name.
func (b *Book) Reviews() iter.Seq[*Review] {
	return func(yield func(*Review) bool) {
		for _, name := range b.Markets() {
			if !yield(b.Review(name)) {
				return
			}
		}
	}
}

// All visits the groups, the firms and then the tenders.
func (r *Review) All(ctx context.Context, cnn *interaction.Model, visit Visit) error {
	if err := r.Groups(ctx, visit); err != nil {
		return err
	}
	if err := r.Firms(ctx, cnn, visit); err != nil {
		return err
	}
	return r.Tenders(ctx, visit)
}

// Tenders visits the tenders in the order of their dates.
func (r *Review) Tenders(ctx context.Context, visit Visit) error {
	m := r.history
	for at, priority := range m.Priorities() {
		t, tally := m.Tender(at), redflags.Tally{Fences: &m.Fences}
		tally.Add(t.Facts, redflags.Anyone)
		p := &tender.Profile{
			Kind: tender.OfTender, Key: m.Key(at), Status: t.Status(), Score: t.Score, Priority: priority.Value, Reasons: priority.Reasons(),
			RedFlags: tally.Flags(redflags.Record{}), Model: m.Model(t), Version: tender.Edition{Of: t.Version},
		}
		p.Ties = tender.Head(p, "ties", ties.OnTender(m.TiesOn(at)), tender.MaxTies)
		flag := r.board.Standing(p.Key, p.Priority)
		if flag != nil {
			flag.Notes = ties.Notes(flag.Notes, p.Ties)
		}
		if err := visit.unlessEnded(ctx, p, flag); err != nil {
			return err
		}
	}
	return nil
}

// Groups visits the groups, the most suspicious first.
func (r *Review) Groups(ctx context.Context, visit Visit) error {
	if err := r.connect(ctx); err != nil {
		return err
	}
	return visitEach(ctx, groups.Profiles(r.network, r.groups), visit)
}

// Name is the market's.
func (r *Review) Name() string { return r.history.Name }

// FirmID is the id that stands for a firm under any of its ids and spellings.
func (r *Review) FirmID(spelling string) string { return r.history.Identity.ID(spelling) }

// WhyNoGroups says why Groups visited none. It is empty where it visited some, or has not run.
func (r *Review) WhyNoGroups() string {
	if r.network == nil || len(r.groups) > 0 {
		return ""
	}
	return r.network.WhyNone()
}

// Firms visits the firms, in the order in which they first bid.
func (r *Review) Firms(ctx context.Context, cnn *interaction.Model, visit Visit) error {
	if err := r.connect(ctx); err != nil {
		return err
	}
	if err := r.plots.Update(ctx, r.history, cnn); err != nil {
		return err
	}
	return visitEach(ctx, firms.Profiles(r.network, r.groups, &r.plots), visit)
}

func (r *Review) connect(ctx context.Context) error {
	if r.network != nil {
		return nil
	}
	network, err := groups.NewNetwork(ctx, r.history)
	if err != nil {
		return err
	}
	if r.groups, err = groups.Find(ctx, network); err != nil {
		return err
	}
	r.network = network
	return nil
}

func (v Visit) unlessEnded(ctx context.Context, p *tender.Profile, flag *tender.Flag) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return v(p, flag)
}

func visitEach(ctx context.Context, profiles iter.Seq[*tender.Profile], visit Visit) error {
	for p := range profiles {
		if err := visit.unlessEnded(ctx, p, FlagOn(p)); err != nil {
			return err
		}
	}
	return nil
}

// Plot draws a firm's interaction plot for the years that want accepts; undated tenders are of the year 0. It reports
// false where the market has no such firm.
func (r *Review) Plot(bidderID string, want func(year int) bool) (view *raster.View, name string, ok bool) {
	firm, ok := r.history.Find(bidderID)
	if !ok {
		return nil, "", false
	}
	view = new(raster.View)
	for year, bids := range r.history.Years(firm) {
		if want(year) {
			firms.Plot(r.history, view, bids...)
		}
	}
	return view, r.history.FirmName(firm), true
}

// ForgetGroups frees the network, which is most of a review's memory. It is built again if it is needed.
func (r *Review) ForgetGroups() {
	r.network = nil
	r.groups = nil
	r.inquiry = nil
}
