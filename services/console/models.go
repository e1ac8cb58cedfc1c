package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/score"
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

// modelInUse is what serves a market.
type modelInUse struct {
	registry.Change
	// Serving names the model, which need not be the market's own. It is empty where there is none.
	Serving     string
	CanRollBack bool
}

func (c *Console) models(v *visit) error {
	page := struct {
		MayChange        bool
		Budget           float64
		InUse            []modelInUse
		History          []registry.Change
		Starters, Stored []modelCard
		Retrainings      []*index.Entry
		Audits           []*score.Audit
	}{MayChange: v.frame.Caller.Is(serve.Administrator), Budget: c.registry.Budget()}
	for _, change := range slices.Backward(c.registry.History()) {
		if change == c.registry.Current(change.Kind, change.Market) {
			_, err := c.registry.AfterRollback(change.Kind, change.Market)
			page.InUse = append(page.InUse, modelInUse{change, c.registry.Serving(change.Kind, change.Market, change.Model), err == nil && change.Model != ""})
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
		inUse := slices.ContainsFunc(page.InUse, func(m modelInUse) bool { return m.Model == stored.Model })
		if inUse || len(page.Stored) < shownModels {
			page.Stored = append(page.Stored, modelCard{stored, inUse})
		}
	}
	retrainings, err := c.index.List(index.Retrainings, "", shownRetrainings)
	if err != nil {
		return err
	}
	page.Retrainings = retrainings.Entries
	page.Audits, err = c.audits(v.Context())
	if err != nil {
		return err
	}
	return v.show("models", "/models", "Models", page)
}

// checkStillInUse refuses a change that was asked for on a page that showed another model, and says what has happened since.
func (c *Console) checkStillInUse(kind, market, shown string) error {
	now := c.registry.Current(kind, market)
	if now.Model == shown {
		return nil
	}
	text := fmt.Sprintf("your page showed %.80s, and the model in use is %s", cmp.Or(shown, "the starter"), cmp.Or(c.registry.Serving(kind, market, now.Model), "none"))
	if now.Cause != "" {
		text += fmt.Sprintf(", since a %s by %s", now.Cause, now.By)
	}
	return &problem{http.StatusConflict, "The model has changed", text + ". It stays in use"}
}

func (c *Console) askToRollBack(v *visit) error {
	kind, market, name := v.query.Get("kind"), v.query.Get("market"), v.query.Get("model")
	if err := c.checkStillInUse(kind, market, name); err != nil {
		return err
	}
	earlier, err := c.registry.AfterRollback(kind, market)
	if err != nil {
		return mistake("%.300v", err)
	}
	return v.show("rollback", "/models", "Roll back", struct{ Kind, Market, Model, Earlier string }{kind, market, name, earlier})
}

// oneAtATime makes one change of model at a time, on the latest view, so that two administrators cannot both roll back.
func (c *Console) oneAtATime(change func(context.Context, *visit) error) handler {
	return func(v *visit) error {
		ctx, cancel := context.WithTimeout(v.Context(), longestWait)
		defer cancel()
		c.changing.Lock()
		defer c.changing.Unlock()
		if err := c.registry.Sync(ctx); err != nil {
			return unacknowledged("the change", err)
		}
		return change(ctx, v)
	}
}

func (c *Console) changeModel(ctx context.Context, v *visit) error {
	kind, market, name := v.query.Get("kind"), v.query.Get("market"), v.query.Get("model")
	by := v.frame.Caller.Name
	done := "model"
	stale := c.checkStillInUse(kind, market, name)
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
	case stale != nil:
		return stale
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

// changes grows whenever the index or the choice of models does, which is when an open page asks for itself again.
func (c *Console) changes() int64 {
	changes := c.index.Changes()
	if history := c.registry.History(); len(history) > 0 {
		changes += history[len(history)-1].Number
	}
	return changes
}
