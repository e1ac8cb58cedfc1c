package recommend

import (
	"errors"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// unpacked returns the columns of a model's file, uncompressed.
func unpacked(f *testing.F, m *Model) (all [][]byte) {
	payload, _, err := envelope.Open(m.Bytes(), Kind, fileVersion)
	testenv.Must(f, err)
	_ = columns.Decode(payload, func(c *columns.Coder) { // it ends in the fault of reading past the last
		for c.Reading() {
			var column []byte
			columns.Numbers(c, &column)
			all = append(all, column)
		}
	})
	return all[:len(all)-1]
}

// FuzzModelFile replaces one column of a sound file, since a change to the packed bytes would rarely get past zstd.
func FuzzModelFile(f *testing.F) {
	source, err := simulate.New(simulate.Config{Seed: 1, Tenders: 30, Regions: 1, Trades: 1})
	testenv.Must(f, err)
	var history History
	tenders := slices.Collect(source.Tenders())
	for i := range tenders[1:] {
		history.AddOpening(&tenders[i].Opening)
		history.AddAward(&tenders[i].Award)
	}
	for company := range source.Companies() {
		history.AddCompany(&company)
	}
	sound, err := Train(f.Context(), &history, Options{})
	testenv.Must(f, err)
	stored, last := unpacked(f, sound), tenders[len(tenders)-1]
	for i, column := range stored {
		f.Add(uint8(i), column)
	}
	f.Fuzz(func(t *testing.T, place uint8, replacement []byte) {
		changed := slices.Clone(stored)
		changed[int(place)%len(changed)] = replacement
		payload, err := columns.Encode(func(c *columns.Coder) {
			for i := range changed {
				columns.Numbers(c, &changed[i])
			}
		})
		testenv.Must(t, err)
		m, err := Load(envelope.Seal(Kind, fileVersion, payload))
		if err != nil {
			if !errors.Is(err, envelope.ErrCorrupt) || slices.EqualFunc(changed, stored, slices.Equal) {
				t.Errorf("the file is sound, or is not called corrupt: %v", err)
			}
			return
		}
		if r := m.Recommend(&last.Notice, DefaultTop); len(r.Companies) > DefaultTop || m.Card() == "" {
			t.Errorf("got %+v", r)
		}
		m.Judge(&last.Award)
		_, _ = m.Opportunities(t.Context(), last.Award.WinnerID, []tender.Notice{last.Notice})
	})
}
