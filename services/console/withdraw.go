package console

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func (c *Console) allPublications(v *visit) ([]*kafka.Publication, error) {
	ctx, cancel := context.WithTimeout(v.Context(), longestWait)
	defer cancel()
	all, err := c.bus.Publications(ctx)
	if err != nil {
		return nil, unacknowledged("the request for the publications", err)
	}
	return all, nil
}

func (c *Console) publications(v *visit) error {
	all, err := c.allPublications(v)
	if err != nil {
		return err
	}
	markets, err := c.index.Markets()
	if err != nil {
		return err
	}
	if before, err := strconv.Atoi(v.query.Get("after")); err == nil { // it counts from the oldest, so new ones shift nothing
		all = all[:min(max(before, 0), len(all))]
	}
	start, next := max(0, len(all)-pageSize), ""
	if start > 0 {
		next = strconv.Itoa(start)
	}
	slices.Reverse(all[start:])
	return v.show("publications", "/upload", "Publications", struct {
		Publications []*kafka.Publication
		Markets      []string
		Paging       paging
		MayWithdraw  bool
	}{all[start:], markets, v.paging(next), v.frame.Caller.Is(serve.Administrator)})
}

// withdrawal names either a publication or a market.
type withdrawal struct {
	Publication *kafka.Publication
	Market      string
	Tenders     int
}

func (c *Console) withdrawalOf(v *visit) (w withdrawal, err error) {
	id, market := v.query.Get("publication"), v.query.Get("market")
	if (id == "") == (market == "") {
		return w, mistake("name either a publication or a market")
	}
	if market != "" {
		if w.Market, err = tender.NormalizeMarket(market); err != nil {
			return w, mistake("%v", err)
		}
		total, err := c.index.Total(w.Market)
		w.Tenders = total.Tenders
		return w, err
	}
	all, err := c.allPublications(v)
	if err != nil {
		return w, err
	}
	at := slices.IndexFunc(all, func(p *kafka.Publication) bool { return p.ID == id })
	if at < 0 {
		return w, missing("publication")
	}
	return withdrawal{Publication: all[at]}, nil
}

func (c *Console) askToWithdraw(v *visit) error {
	w, err := c.withdrawalOf(v)
	if err != nil {
		return err
	}
	return v.show("withdraw", "/upload", "Withdraw", w)
}

func (c *Console) withdraw(v *visit) error {
	w, err := c.withdrawalOf(v)
	if err != nil {
		return err
	}
	done, err := c.inTurn(v)
	if err != nil {
		return err
	}
	defer done()
	// Closing the page must not leave half of it standing.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(v.Context()), publishTimeout)
	defer cancel()
	var undone kafka.Undone
	if by := v.frame.Caller.Name; w.Publication != nil {
		undone, err = c.bus.WithdrawPublication(ctx, w.Publication.ID, by)
	} else {
		undone, err = c.bus.WithdrawMarket(ctx, w.Market, by)
	}
	if errors.As(err, new(*kafka.NothingToWithdrawError)) {
		return missing("market")
	} else if err != nil {
		return unacknowledged("the whole withdrawal", err)
	}
	c.bus.Log.Info("withdrawn", zap.String("by", v.frame.Caller.Name), zap.String("publication", v.query.Get("publication")), zap.String("market", w.Market))
	return v.show("withdrawn", "/upload", "Withdrawn", undone)
}
