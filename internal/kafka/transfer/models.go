package transfer

import (
	"context"
	"errors"
	"slices"

	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// exportModels writes the models, the choice among them, the baselines and the budget.
func (x *exporter) exportModels(ctx context.Context) error {
	if len(x.ends[wire.Models.Spec]) == 0 {
		return nil
	}
	models := registry.New(x.bus)
	if err := models.Sync(ctx); err != nil {
		return err
	}
	events := slices.DeleteFunc(models.Events(), func(e wire.ModelEvent) bool {
		return e.Manifest == nil && x.leavesOutModelsOf(e.Market) || replacedRecommender(models, &e)
	})
	chosenBy := map[string]string{} // for each model, a market that has used it
	for _, e := range events {
		if e.Activation != nil {
			chosenBy[e.Activation.Model] = e.Market
		}
	}
	written := map[string]bool{}
	for _, e := range events {
		var err error
		if e.Manifest != nil {
			err = x.exportModel(ctx, models, &e, chosenBy, written)
		} else {
			err = x.exportChoice(&e, written)
		}
		if err != nil {
			return err
		}
	}
	x.report.Models = len(written)
	return nil
}

// exportModel keeps a model of a market that is left out only where another market has used it.
func (x *exporter) exportModel(ctx context.Context, models *registry.Registry, e *wire.ModelEvent, chosenBy map[string]string, written map[string]bool) error {
	m, orphan := e.Manifest, x.leavesOutModelsOf(e.Market)
	market, chosen := chosenBy[m.Model]
	if written[m.Model] || !chosen && (orphan || m.Kind == recommend.Kind) {
		return nil
	}
	if orphan {
		e.Market = market
	}
	file, err := x.modelFile(ctx, models, m)
	if err != nil || file == nil {
		return err
	}
	written[m.Model] = true
	m.SHA256 = registry.Checksum(file)
	return x.file.write(&entry{Topic: wire.Models.Name, Model: e, value: file})
}

// exportChoice writes a baseline, a budget, or the activation of a starter or of a model that was written.
func (x *exporter) exportChoice(e *wire.ModelEvent, written map[string]bool) error {
	a := e.Activation
	if a != nil && a.Model != "" && !written[a.Model] {
		return nil
	}
	if a != nil && x.eraser != nil {
		a.Reason = x.eraser.scrub(a.Reason, prose)
	}
	return x.file.write(&entry{Topic: wire.Models.Name, Model: e})
}

// replacedRecommender picks out the activations of recommenders that are no longer in use. Each holds its whole
// history, with what has been withdrawn since.
func replacedRecommender(models *registry.Registry, e *wire.ModelEvent) bool {
	if e.Activation == nil || e.Activation.Kind != recommend.Kind {
		return false
	}
	current := models.Current(recommend.Kind, e.Market)
	return current.Activation != *e.Activation || !current.At.Equal(e.At)
}

// modelFile returns nil, and reports why, for a model that cannot be carried over.
func (x *exporter) modelFile(ctx context.Context, models *registry.Registry, m *wire.Manifest) ([]byte, error) {
	if m.Kind == recommend.Kind && x.eraser != nil {
		x.notef("The recommender %s was left out, since a recommender holds firms' names and awards.", m.Model)
		return nil, nil
	}
	file, err := models.Fetch(ctx, m.Model)
	if errors.Is(err, registry.ErrDamaged) {
		x.notef("The model %s was left out: %v.", m.Model, err)
		return nil, nil
	}
	if err != nil || m.Kind != recommend.Kind || len(x.WithoutMarkets) == 0 {
		return file, err
	}
	recommender, err := recommend.Load(file)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(recommender.Markets(), x.leavesOut) {
		x.notef("The recommender %s was left out, since it holds the awards of a market that is.", m.Model)
		return nil, nil
	}
	return file, nil
}
