package score_test

import (
	"errors"
	"os"
	"testing"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// fuzzPayload varies what is inside a stored file, since a change to the file itself would stop at its checksum.
func fuzzPayload(f *testing.F, path string, check func(t *testing.T, file []byte)) {
	file, err := os.ReadFile(path)
	kind, err2 := envelope.Kind(file)
	payload, version, err3 := envelope.Open(file, kind, 1)
	if err := errors.Join(err, err2, err3); err != nil {
		f.Fatal(err)
	}
	f.Add(payload)
	f.Fuzz(func(t *testing.T, payload []byte) { check(t, envelope.Seal(kind, version, payload)) })
}

func scoresAreInRange(t *testing.T, m *score.Model, b *score.Baseline) {
	tenders := market{bidding(100, 103, 104, 106), bidding(100, 101, 101, 101, 101), bidding(100, 103, 104), bidding(100, 150)}
	for _, a := range tenders.against(m, b) {
		if a.Status != tender.NotAssessable && !(a.Score >= 0 && a.Score <= 1) || a.Status != tender.Clear && len(a.Reasons) == 0 {
			t.Errorf("got %+v", a)
		}
	}
}

func FuzzModelFile(f *testing.F) {
	fuzzPayload(f, "testdata/v1.model", func(t *testing.T, file []byte) {
		m, err := score.Load(file)
		if err != nil {
			if !errors.Is(err, envelope.ErrCorrupt) {
				t.Errorf("the file is not called corrupt: %v", err)
			}
			return
		}
		if m.Card().String() == "" {
			t.Error("the card is empty")
		}
		scoresAreInRange(t, m, nil)
	})
}

func FuzzBaselineFile(f *testing.F) {
	fuzzPayload(f, "testdata/v1.baseline", func(t *testing.T, file []byte) {
		if b, err := score.LoadBaseline(file); err == nil {
			scoresAreInRange(t, score.Starter(), b)
		}
	})
}
