package trainer

import (
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	// mostRecomputed is the number of bids up to which predictors are quicker to compute again than to decode.
	mostRecomputed = 10
	// chunkTenders are unpacked together, since a forest is faster on many at once.
	chunkTenders = 512
)

// asItIs codes an opening without cleaning it again, which might change or refuse that of another release.
var asItIs = &wire.Topic[tender.Opening]{Spec: wire.Openings.Spec}

// packed is a tender's features without their version, in a fifth of the memory that they take when decoded.
type packed struct {
	digest uint64
	data   []byte
	// whole is false where data holds only the opening.
	whole bool
}

// packer packs and unpacks. The zero value is ready. It is not for concurrent use.
type packer struct {
	codec     wire.Codec
	extractor score.Extractor
	scratch   []byte
}

func (p *packer) pack(ctx context.Context, r *tender.Features) (features packed, err error) {
	bare := *r
	bare.Version = tender.Version{}
	p.scratch, err = wire.Features.Encode(ctx, &p.codec, p.scratch[:0], &bare)
	if err != nil {
		return features, err
	}
	features.digest = xxhash.Sum64(p.scratch)
	features.whole = len(r.Bids) > mostRecomputed || !r.Assessable()
	if !features.whole {
		p.scratch, err = asItIs.Encode(ctx, &p.codec, p.scratch[:0], &r.Opening)
	}
	features.data = slices.Clone(p.scratch)
	return features, err
}

func (p *packer) unpack(ctx context.Context, held *heldTender) (*tender.Features, error) {
	r := new(tender.Features)
	var err error
	if held.features.whole {
		err = wire.Features.Decode(ctx, &p.codec, held.features.data, r)
	} else {
		var opening tender.Opening
		err = asItIs.Decode(ctx, &p.codec, held.features.data, &opening)
		p.extractor.Screen(&opening, r)
	}
	r.Version = held.version
	return r, err
}

// eachChunk unpacks tenders some at a time. The records are each's to keep.
func eachChunk(ctx context.Context, tenders []*heldTender, each func([]*heldTender, []*tender.Features) error) (err error) {
	var p packer
	for some := range slices.Chunk(tenders, chunkTenders) {
		if err := ctx.Err(); err != nil {
			return err
		}
		records := make([]*tender.Features, len(some))
		for i, held := range some {
			records[i], err = p.unpack(ctx, held)
			if err != nil {
				return err
			}
		}
		if err := each(some, records); err != nil {
			return err
		}
	}
	return nil
}

func eachFeatures(ctx context.Context, tenders []*heldTender, each func(*heldTender, *tender.Features) error) error {
	return eachChunk(ctx, tenders, func(some []*heldTender, records []*tender.Features) error {
		for i, held := range some {
			if err := each(held, records[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// eachScore scores tenders. A score is valid only during the call.
func eachScore(ctx context.Context, tenders []*heldTender, scorer score.Scorer, each func(*heldTender, *tender.Score) error) error {
	var scores []tender.Score
	return eachChunk(ctx, tenders, func(some []*heldTender, records []*tender.Features) error {
		scores = scorer.Append(scores[:0], records...)
		for i, held := range some {
			if err := each(held, &scores[i]); err != nil {
				return err
			}
		}
		return nil
	})
}
