package interaction

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"testing"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

func FuzzModelFile(f *testing.F) {
	load := func(card string, weights []byte) (*Model, error) {
		payload := fmt.Appendf(nil, `{"card": %s, "weights": %q}`, card, base64.StdEncoding.EncodeToString(weights))
		return Load(envelope.Seal(Kind, fileVersion, payload))
	}
	// The smallest network has 72 weights in its convolution, 256 in its dense layer and 65 after that.
	card, weights := `{"shape": {"size": 2, "filters": [8]}, "markets": [{"market": "m", "result": {}}]}`, bytes.Repeat([]byte("\x00\x00\x00\x3e"), 393)
	if _, err := load(card, weights); err != nil {
		f.Fatal(err)
	}
	f.Add(card, weights)
	var plot raster.View
	for i := range labelled.MinTenders {
		plot.Add([]float64{100, 104, 105, 111}, i%4)
	}
	f.Fuzz(func(t *testing.T, card string, weights []byte) {
		m, err := load(card, weights)
		if err != nil {
			if !errors.Is(err, envelope.ErrCorrupt) {
				t.Errorf("the file is not called corrupt: %v", err)
			}
			return
		}
		if score, ok := m.Score(&plot); !ok || !(score >= 0 && score <= 1) || m.Card().String() == "" {
			t.Errorf("the score is %v", score)
		}
	})
}
