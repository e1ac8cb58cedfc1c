package console

import (
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/console/index"
)

// The page shows the latest of a history that grows with every retraining. bidscreen models has the rest.
const shownModels, shownChanges, shownRetrainings = 30, 50, 5

type modelCard struct {
	registry.Stored
	Open bool
}

func (c *Console) models(v *visit) error {
	page := struct {
		MayChange        bool
		Budget           float64
		InUse, History   []registry.Change
		Starters, Stored []modelCard
		Retrainings      []*index.Entry
	}{MayChange: v.frame.Caller.Is(serve.Administrator), Budget: c.registry.Budget()}
	for _, change := range slices.Backward(c.registry.History()) {
		if change == c.registry.Current(change.Kind, change.Market) {
			page.InUse = append(page.InUse, change)
		}
		if len(page.History) < shownChanges {
			page.History = append(page.History, change)
		}
	}
	for _, s := range registry.Starters() {
		page.Stored = append(page.Stored, modelCard{registry.Stored{Kind: s.Kind, Model: s.Name, Card: s.Card}, s.Kind == registry.Screen})
	}
	page.Starters = page.Stored
	for _, stored := range slices.Backward(c.registry.Models()) {
		inUse := slices.ContainsFunc(page.InUse, func(change registry.Change) bool { return change.Model == stored.Model })
		if inUse || len(page.Stored) < shownModels {
			page.Stored = append(page.Stored, modelCard{stored, inUse})
		}
	}
	retrainings, err := c.index.List(index.Retrainings, "", shownRetrainings)
	if err != nil {
		return err
	}
	page.Retrainings = retrainings.Entries
	return v.show("models", "/models", "Models", page)
}

func (c *Console) changeModel(v *visit) error {
	ctx, cancel := context.WithTimeout(v.Context(), longestWait)
	defer cancel()
	// One change at a time, so that a double click cannot roll back twice.
	c.changing.Lock()
	defer c.changing.Unlock()
	if err := c.registry.Sync(ctx); err != nil {
		return unacknowledged("the change", err)
	}
	kind, market, name := v.query.Get("kind"), v.query.Get("market"), v.query.Get("model")
	by := v.frame.Caller.Name
	done := "model"
	var err error
	switch change := v.PathValue("change"); {
	case change == "retrain":
		request := wire.Retraining{ID: rand.Text(), At: time.Now().UTC(), Cause: "a request by " + by, Train: true, Rescore: true}
		_, err = c.bus.Append(ctx, wire.Retrainings, &request)
		done = change
	case change == "pin" && name != "":
		err = c.registry.Pin(ctx, kind, market, name, by)
	case change != "rollback" && change != "unpin":
		return errNoPage
	case c.registry.Current(kind, market).Model != name:
		return &problem{http.StatusConflict, "The model has changed", "another model is in use than the one that your page showed, so nothing was done"}
	case change == "rollback":
		err = c.registry.Rollback(ctx, kind, market, by)
	default:
		err = c.registry.Unpin(ctx, kind, market, by)
	}
	if err != nil && ctx.Err() != nil {
		return unacknowledged("the change", err)
	}
	if err != nil {
		return mistake("%.300v", err)
	}
	return v.redirect("/models?done=" + done)
}
