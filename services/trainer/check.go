package trainer

import (
	"context"
	"maps"
	"slices"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// recomputed is what this release makes of a tender's opening.
type recomputed struct {
	chosen   tender.Holder
	outdated *packed // nil where the features that stand are the same
}

// checkFeatures computes the features of unchecked markets again from their openings, and replaces those that differ.
// So a release that cleans or screens an opening differently needs to tell nobody.
func (t *trainer) checkFeatures(ctx context.Context, batch []*history) error {
	batch = slices.DeleteFunc(slices.Clone(batch), func(h *history) bool { return !h.unchecked })
	if len(batch) == 0 {
		return nil
	}
	// The openings are noted after the features, so none that features were made of is missing.
	if err := t.topics.openings.catchUp(ctx, func(string) {}); err != nil {
		return err
	}
	found := map[*heldTender]recomputed{}
	if err := t.topics.openings.read(ctx, from(batch, theStart), func(market string, e *kafka.Event[tender.Opening]) error {
		held := t.histories[market].byKey[e.Value.Key.String()]
		return t.passOverMalformed(t.recompute(ctx, held, e, found), e.Value.Key)
	}); err != nil {
		return err
	}
	maps.DeleteFunc(found, func(_ *heldTender, r recomputed) bool { return r.outdated == nil })
	for _, h := range batch {
		if err := t.replaceFeatures(ctx, h, found); err != nil {
			return err
		}
		h.unchecked = false
	}
	return nil
}

// recompute passes over any opening but that of the tender's present revision.
func (t *trainer) recompute(ctx context.Context, held *heldTender, e *kafka.Event[tender.Opening], found map[*heldTender]recomputed) error {
	next := e.Value.RevisionAt(e.Record.Position)
	if held == nil || !mayBeSource(next.Version, e.Record.Stamp.Generation, held.version) {
		return nil
	}
	outcome := recomputed{chosen: found[held].chosen}
	if holds, _ := outcome.chosen.Offer(&next); !holds {
		return nil
	}
	var r tender.Features
	t.packer.extractor.Screen(&e.Value, &r)
	features, err := t.packer.pack(ctx, &r)
	if err != nil {
		return err
	}
	if features.digest != held.features.digest {
		outcome.outdated = &features
	}
	found[held] = outcome
	return nil
}

// mayBeSource reports whether an opening may be the one that some features were made of. Earlier formats do not say which
// of those with one number it was, and then the last is taken, as it now holds.
func mayBeSource(opening tender.Version, generation int32, features tender.Version) bool {
	if generation > 0 {
		opening = opening.Restored(generation)
	} else if features.Generation > 0 && features.Restored(features.Generation) == features {
		return false
	}
	earlierFormat := features.Arrival == 0 && features.Generation == 0
	return (generation == 0 || generation == features.Generation) && opening.Numbered == features.Numbered &&
		opening.Revision == features.Revision && (earlierFormat || opening.Arrival == features.Arrival)
}

// replaceFeatures keeps each record's hash of content, since the new one might rank lower. A new activation makes it
// outrank the old record, and the scorer then scores it.
func (t *trainer) replaceFeatures(ctx context.Context, h *history, found map[*heldTender]recomputed) error {
	var outdated []*heldTender
	for _, held := range h.tenders {
		if r, ok := found[held]; ok {
			held.features = *r.outdated
			outdated = append(outdated, held)
		}
	}
	if len(outdated) == 0 {
		return nil
	}
	h.builder = nil
	h.agreedUnder = nil
	baseline, err := h.baseline(ctx)
	if err != nil {
		return err
	}
	if err := t.models.SetBaseline(ctx, h.name, baseline, true); err != nil {
		return err
	}
	activation := t.models.Activation(h.name)
	out := t.bus.NewOutbox(Name)
	if err := eachFeatures(ctx, outdated, func(held *heldTender, r *tender.Features) error {
		held.version.Activation = activation
		r.Version = held.version
		return t.passOverMalformed(out.Put(ctx, wire.Features, r), r.Key)
	}); err != nil {
		return err
	}
	t.log.Info("replaced features that another release computed", zap.String("market", h.name), zap.Int("tenders", len(outdated)))
	return out.Flush(ctx)
}
