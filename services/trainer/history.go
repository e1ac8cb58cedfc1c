package trainer

import (
	"context"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// history is one market as it stands on the topics: each tender's latest features and score, and the verdicts that hold.
type history struct {
	*marketProgress
	read position
	used time.Time

	tenders []*heldTender
	byKey   map[string]*heldTender
	// early holds the scores that were stored before their features, as a process that writes both together may do.
	early    map[string]result
	findings tender.Findings
	// builder has been given every tender. It is nil after a revision, since it cannot take one back.
	builder *score.BaselineBuilder
	// changedLabels holds the subjects whose verdict or bids have changed since the last training, and whether each is a firm.
	changedLabels map[string]bool
	// agreedUnder is the setting under which the scores were found right. It is nil after any change.
	agreedUnder *setting
}

type heldTender struct {
	version  tender.Version // of its features
	features packed
	standing result // its latest on the scores topic
	scored   bool
}

func newHistory(m *marketProgress) *history {
	return &history{marketProgress: m, byKey: map[string]*heldTender{}, early: map[string]result{}, builder: new(score.BaselineBuilder), changedLabels: map[string]bool{}}
}

func (h *history) addVerdict(e *kafka.Event[tender.Verdict]) {
	wire.InferOrigin(&e.Value, e.Record.Value)
	if h.findings.Add(e.Value, e.Record.Time) && e.Record.Offset >= offsetIn(h.trainedTo.verdicts, e.Record.Partition) {
		h.changedLabels[e.Value.Subject()] = e.Value.OnFirm()
	}
}

func (h *history) addFeatures(ctx context.Context, p *packer, e *kafka.Event[tender.Features]) error {
	r, key := &e.Value, e.Value.Key.String()
	held, known := h.byKey[key]
	if known && r.Version.Compare(held.version) <= 0 {
		return nil
	}
	features, err := p.pack(ctx, r)
	if err != nil {
		return err
	}
	if !known {
		held = new(heldTender)
		held.standing, held.scored = h.early[key]
		delete(h.early, key)
		h.byKey[key] = held
		h.tenders = append(h.tenders, held)
	}
	held.version = r.Version
	h.agreedUnder = nil
	if known && features.digest == held.features.digest {
		return nil
	}
	held.features = features
	if known {
		h.builder = nil
	}
	if h.builder != nil {
		h.builder.Add(r)
	}
	if _, labelled := h.findings.OnTender(r.Key); labelled && e.Record.Offset >= offsetIn(h.trainedTo.features, e.Record.Partition) {
		h.changedLabels[key] = false
	}
	return nil
}

func (h *history) addScore(s *tender.Score) {
	key := s.Key.String()
	held := h.byKey[key]
	if held == nil {
		if before, ok := h.early[key]; !ok || s.Version.Compare(before.version) > 0 {
			h.early[key] = resultOf(s)
		}
		return
	}
	if held.scored && s.Version.Compare(held.standing.version) <= 0 {
		return
	}
	held.standing = resultOf(s)
	held.scored = true
	h.agreedUnder = nil
}

// countRelabelled leaves out the verdicts that still wait for their tenders.
func (h *history) countRelabelled() (count int) {
	for subject, onFirm := range h.changedLabels {
		if onFirm || h.byKey[subject] != nil {
			count++
		}
	}
	return count
}

// baseline is that of the tenders as they now stand.
func (h *history) baseline(ctx context.Context) (*score.Baseline, error) {
	if h.builder != nil {
		return h.builder.Baseline(), nil
	}
	builder := new(score.BaselineBuilder)
	if err := eachFeatures(ctx, h.tenders, func(_ *heldTender, r *tender.Features) error {
		builder.Add(r)
		return nil
	}); err != nil {
		return nil, err
	}
	h.builder = builder
	return builder.Baseline(), nil
}
