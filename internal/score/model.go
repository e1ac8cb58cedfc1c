package score

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/bidscreen/bidscreen/internal/envelope"
)

// FileKind is what envelope.Kind says of a model's file.
const FileKind = "tender-model"

// FileVersion is the format in which models are written.
const FileVersion = 2

// Model assesses tenders. It never changes once made, so any number of goroutines may use it at once.
type Model struct {
	content content
	file    []byte
	id      string
}

// content is the payload of a model's file, as JSON. A trained model has a starter too, for the tenders that its
// forests know nothing about.
type content struct {
	Card    Card       `json:"card"`
	Starter starter    `json:"starter"`
	Forests []*learned `json:"forests,omitempty"` // one a market
	// Calibration is nil unless an audit has set the threshold since the model was made.
	Calibration *calibration `json:"calibration,omitempty"`
}

//go:embed starter.model
var starterFile []byte

var shipped = sync.OnceValue(func() *Model {
	m, err := open(starterFile, nil)
	if err != nil {
		panic("the embedded starter.model is unusable: " + err.Error())
	}
	return m
})

// Starter returns the embedded model, which needs no labels.
func Starter() *Model { return shipped() }

// Load reads a file that Bytes gave, in this release or an earlier one. Its errors are those of package envelope.
func Load(file []byte) (*Model, error) { return open(file, (*content).migrate) }

// open takes the migration as an argument because that may need the embedded starter, which open reads.
func open(file []byte, migrate func(*content, []byte) error) (*Model, error) {
	payload, version, err := envelope.Open(file, FileKind, FileVersion)
	if err != nil {
		return nil, err
	}
	m := &Model{file: slices.Clone(file)}
	err = json.Unmarshal(payload, &m.content)
	if err == nil && version < FileVersion {
		err = migrate(&m.content, payload)
	}
	if err == nil {
		err = m.content.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", envelope.ErrCorrupt, err)
	}
	hash := sha256.Sum256(file)
	m.id = fmt.Sprintf("%s-%x", m.content.Card.Kind, hash[:6])
	return m, nil
}

// check also makes the forests ready to score.
func (c *content) check() error {
	kind := KindStarter
	if len(c.Forests) > 0 {
		kind = KindForest
	}
	if c.Card.Kind != kind || !c.Starter.valid() || slices.Contains(c.Forests, nil) {
		return errors.New("its figures do not describe a model")
	}
	for _, l := range c.Forests {
		if err := l.open(); err != nil {
			return fmt.Errorf("market %q: %w", l.Market, err)
		}
	}
	return c.Calibration.check()
}

// finish enters each market's counts and held-back result in the card of a new model.
func (m *Model) finish(markets []labelled, baselineOf func(string) *Baseline) (*Model, error) {
	for i, l := range markets {
		card := &m.content.Card.Markets[i]
		card.Training = count(l.training)
		card.HeldBack, _ = m.try(l.heldBack, baselineOf, DefaultBudget)
	}
	return m.content.seal()
}

// seal returns the model as read from its own file, so that saving and loading cannot change a score.
func (c *content) seal() (*Model, error) {
	payload, err := json.Marshal(c)
	if err != nil {
		return nil, fmt.Errorf("writing the model: %w", err)
	}
	return Load(envelope.Seal(FileKind, FileVersion, payload))
}

// Bytes returns the model's file, which the caller must not change. The same examples, baselines and options give the
// same bytes, in any order of the examples and at any number of threads.
func (m *Model) Bytes() []byte { return slices.Clip(m.file) }

// ID names the model by its kind and content, as in "starter-1a2b3c4d5e6f".
func (m *Model) ID() string { return m.id }

// Card describes the model. The caller must not change its slices.
func (m *Model) Card() Card {
	card := m.content.Card
	card.ID = m.id
	if c := m.content.Calibration; c != nil {
		card.Threshold = &ThresholdCard{Market: c.Market, Audited: len(c.Scores), Of: c.Of}
	}
	if m.content.Starter == Starter().content.Starter && slices.Equal(publicMarkets, Starter().content.Card.marketNames()) {
		card.Credit = publicCredit
	}
	return card
}
