package registry

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const chunkBytes = 800_000

// ErrDamaged means that a model is not on the topics whole.
var ErrDamaged = errors.New("the stored model is damaged or incomplete")

// Checksum is what a manifest states of its model's file.
func Checksum(file []byte) string { return fmt.Sprintf("%x", sha256.Sum256(file)) }

// Publish stores a model, unless it is stored already.
func (r *Registry) Publish(ctx context.Context, market string, f File) error {
	if err := r.Sync(ctx); err != nil {
		return err
	}
	if stored, ok := r.Find(f.Name); ok && stored.SHA256 == Checksum(f.Bytes) {
		return nil
	}
	return r.store(ctx, market, f, time.Now().UTC())
}

// store writes the manifest last, so that a worker never learns of a half-sent file.
func (r *Registry) store(ctx context.Context, market string, f File, at time.Time) error {
	manifest := wire.Manifest{Kind: f.Kind, Model: f.Name, SHA256: Checksum(f.Bytes), Bytes: len(f.Bytes), Card: f.Card}
	for piece := range slices.Chunk(f.Bytes, chunkBytes) {
		offset, err := r.bus.Append(ctx, wire.ModelChunks, &wire.ModelChunk{Model: f.Name, Index: len(manifest.Chunks), Data: piece})
		if err != nil {
			return err
		}
		manifest.Chunks = append(manifest.Chunks, offset)
	}
	return r.write(ctx, wire.ModelEvent{At: at, Market: market, Manifest: &manifest})
}

// Fetch returns a model's file, checked against its manifest.
func (r *Registry) Fetch(ctx context.Context, name string) ([]byte, error) {
	stored, ok := r.Find(name)
	if !ok {
		return nil, fmt.Errorf("%w: %s has no manifest", ErrDamaged, name)
	}
	return r.fetch(ctx, &stored.Manifest)
}

func (r *Registry) fetch(ctx context.Context, stored *wire.Manifest) ([]byte, error) {
	ends, err := r.bus.Ends(ctx, wire.ModelChunks.Spec)
	if err != nil {
		return nil, err
	}
	var file []byte
	collect := r.bus.Decoded(ctx, wire.ModelChunks, func(e *kafka.Event[wire.ModelChunk]) error {
		file = append(file, e.Value.Data...)
		return nil
	})

	for _, offset := range stored.Chunks {
		if _, err := r.bus.Scan(ctx, wire.ModelChunks.Spec, 0, max(0, offset), min(offset+1, ends[0]), collect); err != nil {
			return nil, err
		}
	}
	if Checksum(file) != stored.SHA256 {
		return nil, fmt.Errorf("%w: the chunks of %s give %d of %d bytes, and another checksum", ErrDamaged, stored.Model, len(file), stored.Bytes)
	}
	return file, nil
}
