package interaction

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

func TestAModelSurvivesItsFile(t *testing.T) {
	m := Starter()
	card := m.Card()
	card.ID = ""
	again, err := seal(card, m.network)
	testenv.Must(t, err)
	if !slices.Equal(again.Bytes(), m.Bytes()) || again.ID() != m.ID() {
		t.Errorf("%s became %s when written again", m.ID(), again.ID())
	}
	file := slices.Clone(m.Bytes())
	loaded, err := Load(file)
	testenv.Must(t, err)
	clear(file) // the model must not lean on the caller's bytes
	got, _ := loaded.Score(raster.Typical())
	if want, ok := m.Score(raster.Typical()); !ok || got != want || !slices.Equal(loaded.Bytes(), m.Bytes()) {
		t.Errorf("the score is %v after loading, and was %v", got, want)
	}
}

func TestDamagedFilesAreRefusedByCause(t *testing.T) {
	sound := Starter().Bytes()
	flipped := slices.Clone(sound)
	flipped[len(flipped)/2] ^= 1
	// resealed has a right checksum around wrong content.
	resealed := func(change func(*content)) []byte {
		c := Starter().content
		c.Weights = slices.Clone(c.Weights)
		change(&c)
		payload, err := json.Marshal(c)
		testenv.Must(t, err)
		return envelope.Seal(Kind, fileVersion, payload)
	}
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"a table":        {[]byte("tender_id,amount\n1,100\n"), envelope.ErrNotModel},
		"cut short":      {sound[:len(sound)-1], envelope.ErrTruncated},
		"a flipped bit":  {flipped, envelope.ErrCorrupt},
		"no JSON":        {envelope.Seal(Kind, fileVersion, []byte("{")), envelope.ErrCorrupt},
		"no content":     {envelope.Seal(Kind, fileVersion, []byte("{}")), envelope.ErrCorrupt},
		"half a weight":  {resealed(func(c *content) { c.Weights = append(c.Weights, 0, 0) }), envelope.ErrCorrupt},
		"a weight short": {resealed(func(c *content) { c.Weights = c.Weights[4:] }), envelope.ErrCorrupt},
		"a NaN":          {resealed(func(c *content) { copy(c.Weights, "\xff\xff\xff\xff") }), envelope.ErrCorrupt},
		"a huge picture": {resealed(func(c *content) { c.Card.Shape.Size = 1 << 30 }), envelope.ErrCorrupt},
	} {
		if _, err := Load(c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: the error is %v, want %v", name, err, c.want)
		}
	}
	if _, err := Load(score.Starter().Bytes()); !errors.As(err, new(*envelope.KindError)) {
		t.Errorf("a tender model: the error is %v", err)
	}
	if _, err := Load(envelope.Seal(Kind, fileVersion+1, nil)); !errors.As(err, new(*envelope.VersionError)) {
		t.Errorf("a later format: the error is %v", err)
	}
}

func TestAPlotNeedsFourTendersWithTwoRivals(t *testing.T) {
	var v raster.View
	for range 10 {
		v.Add([]float64{1, 2}, 0)
	}
	for tenders := range labelled.MinTenders + 1 {
		if _, ok := Starter().Score(&v); ok != (tenders == labelled.MinTenders) {
			t.Errorf("with %d such tenders, ok is %v", tenders, ok)
		}
		v.Add([]float64{1, 2, 4}, 0)
	}
}
