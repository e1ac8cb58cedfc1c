package interaction

import (
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/pkg/interaction/cnn"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

// Kind is the kind of these models in the registry, and what envelope.Kind says of their files.
const Kind = "cnn"

// A stored network relies on how raster.Canvas makes a tensor, so a change there needs a new version too.
const fileVersion = 1

// Model scores plots. It never changes once made, so any number of goroutines may use it at once.
type Model struct {
	content content
	network Network
	file    []byte
}

// content is the payload of a model's file, as JSON.
type content struct {
	Card    Card   `json:"card"`
	Weights []byte `json:"weights"` // little-endian float32, in the order of cnn.New
}

//go:embed starter.cnn
var starterFile []byte

var shipped = sync.OnceValue(func() *Model {
	m, err := Load(starterFile)
	if err != nil {
		panic("the embedded starter.cnn is unusable: " + err.Error())
	}
	return m
})

// Starter returns the embedded model, which needs no labels.
func Starter() *Model { return shipped() }

// Load reads a file that Bytes gave, in this release or an earlier one. Its errors are those of package envelope.
func Load(file []byte) (*Model, error) {
	payload, _, err := envelope.Open(file, Kind, fileVersion)
	if err != nil {
		return nil, err
	}
	m := &Model{file: slices.Clone(file)}
	if err := m.read(payload); err != nil {
		return nil, fmt.Errorf("%w: %w", envelope.ErrCorrupt, err)
	}
	prefix, hash := Kind, sha256.Sum256(file)
	if m.content.Card.Starter {
		prefix += "-starter"
	}
	m.content.Card.ID = fmt.Sprintf("%s-%x", prefix, hash[:6])
	return m, nil
}

func (m *Model) read(payload []byte) (err error) {
	if err := json.Unmarshal(payload, &m.content); err != nil {
		return err
	}
	weights := make([]float32, len(m.content.Weights)/4)
	if n, _ := binary.Decode(m.content.Weights, binary.LittleEndian, weights); n != len(m.content.Weights) {
		return errors.New("its weights are not whole")
	}
	m.network.size = m.content.Card.Shape.Size
	m.network.Network, err = cnn.New(m.content.Card.Shape, weights)
	return err
}

// seal returns a model as read from its own file, so that saving and loading cannot change a score.
func seal(card Card, n Network) (*Model, error) {
	weights, err := binary.Append(nil, binary.LittleEndian, n.Weights())
	if err != nil {
		return nil, err
	}
	payload, err := json.Marshal(content{card, weights})
	if err != nil {
		return nil, fmt.Errorf("writing the model: %w", err)
	}
	return Load(envelope.Seal(Kind, fileVersion, payload))
}

// ID names the model by its content, as in "cnn-1a2b3c4d5e6f".
func (m *Model) ID() string { return m.content.Card.ID }

// Bytes returns the model's file, which the caller must not change.
func (m *Model) Bytes() []byte { return slices.Clip(m.file) }

// Card describes the model. The caller must not change its slices.
func (m *Model) Card() Card { return m.content.Card }

// Score rates one firm's lowest-price tenders of one period, from 0 to 1. Above 0.5 the plot looks more like the
// collusive ones that the model learned from than like the competitive ones. It is no probability. Where ok is false
// there is no score, as the plot has fewer than labelled.MinTenders tenders with two rivals or more.
func (m *Model) Score(v *raster.View) (score float64, ok bool) {
	if v.Shaped < labelled.MinTenders {
		return 0, false
	}
	return m.network.Score(v), true
}

// Network is a CNN with the size of the tensors that it takes.
type Network struct {
	*cnn.Network
	size int
}

type tensorBuffer struct {
	canvas raster.Canvas
	pixels []cnn.Pixel
}

var tensorBuffers = sync.Pool{New: func() any { return new(tensorBuffer) }}

// Score is the network's output for a plot, from 0 to 1, however few tenders the plot has.
func (n Network) Score(v *raster.View) float64 {
	e := tensorBuffers.Get().(*tensorBuffer)
	e.pixels = e.canvas.Tensor(e.pixels[:0], v, n.size)
	logit := n.Logit(e.pixels)
	tensorBuffers.Put(e)
	// The logit has the same bits everywhere, but math.Exp may differ in its last.
	const steps = 1e6
	return math.Round(stats.Logistic(float64(logit))*steps) / steps
}
