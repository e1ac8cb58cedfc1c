package markets

import (
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// fingerprint is enough of a published event to tell how far another differs from it. Its fields are stored in snapshots.
type fingerprint struct {
	Edition tender.Edition
	// Whole is a hash of all but the version, and Gist one that also leaves out the figures that may drift.
	Whole, Gist uint64
	// Priority and Figures are in units of the drift that each is allowed. A tender has only the first.
	Priority float32
	Figures  []float32
}

// change is how an event differs from the one that stands.
type change int

const (
	unchanged change = iota
	drifted
	changed
)

func (f *fingerprint) compare(stands *fingerprint) change {
	switch {
	case f.Whole == stands.Whole:
		return unchanged
	case f.Gist == stands.Gist && near(f.Priority, stands.Priority) && slices.EqualFunc(f.Figures, stands.Figures, near):
		return drifted
	}
	return changed
}

func near(a, b float32) bool {
	return a == b || math.Abs(float64(a-b)) < 1 || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
}

// fingerprint takes what stands under the event's key, and spares itself work where the two are equal.
func (o *output[T]) fingerprint(event *T, stands fingerprint) fingerprint {
	o.copied = *event
	edition := o.edition(&o.copied)
	stands.Edition, *edition = *edition, tender.Edition{}
	whole := o.hash(&o.copied)
	if whole == stands.Whole {
		return stands
	}
	o.figures = o.figures[:0]
	o.takeFigures(&o.figures, &o.copied)
	return fingerprint{stands.Edition, whole, o.hash(&o.copied), o.figures[0], append([]float32(nil), o.figures[1:]...)}
}

func (o *output[T]) hash(event *T) uint64 {
	o.encoded = o.topic.AppendAvro(o.encoded[:0], event)
	return xxhash.Sum64(o.encoded)
}
