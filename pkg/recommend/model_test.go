package recommend_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/pkg/recommend"
)

func TestALoadedModelGivesTheSameLists(t *testing.T) {
	s := simulated()
	loaded := must(recommend.Load(s.model.Bytes()))
	if loaded.ID() != s.model.ID() || loaded.Card() != s.model.Card() {
		t.Errorf("loaded %s: %s", loaded.ID(), loaded.Card())
	}
	if err := recommend.Parallel(t.Context(), len(s.later), func(i int) {
		got, want := loaded.Recommend(&s.later[i].Notice, 30), s.model.Recommend(&s.later[i].Notice, 30)
		if !reflect.DeepEqual(got.Companies, want.Companies) {
			t.Errorf("got %q, want %q", ids(got), ids(want))
		}
	}); err != nil {
		t.Fatal(err)
	}
}

func TestADamagedFileIsRefused(t *testing.T) {
	file := train(town()).Bytes()
	payload, version, _ := envelope.Open(file, recommend.Kind, math.MaxUint32)
	flipped := slices.Clone(file)
	flipped[len(file)/2] ^= 1
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"text":    {[]byte("tender_id,winner_id\n"), envelope.ErrNotModel},
		"cut":     {file[:len(file)/2], envelope.ErrTruncated},
		"flipped": {flipped, envelope.ErrCorrupt},
		"padded":  {envelope.Seal(recommend.Kind, version, append(slices.Clone(payload), 0)), envelope.ErrCorrupt},
	} {
		if _, err := recommend.Load(c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
	for end := 0; end < len(payload); end += 23 {
		if _, err := recommend.Load(envelope.Seal(recommend.Kind, version, payload[:end])); !errors.Is(err, envelope.ErrCorrupt) {
			t.Fatalf("the first %d bytes, sealed again, gave %v", end, err)
		}
	}
	var later *envelope.VersionError
	if _, err := recommend.Load(envelope.Seal(recommend.Kind, version+1, payload)); !errors.As(err, &later) {
		t.Errorf("a later version gave %v", err)
	}
}

// The screens read nothing but amounts, so a model that ignores amounts cannot follow them.
func TestAModelDependsOnNeitherAmountsNorOrderNorRepeats(t *testing.T) {
	s := simulated()
	changed := slices.Concat(s.past, s.past[:50])
	slices.Reverse(changed)
	for i := range changed {
		bids := slices.Clone(changed[i].Opening.Bids)
		for j := range bids {
			bids[j].Amount = 100 + float64(min(j, 1)) // perfect cover bidding
		}
		changed[i].Opening.Bids, changed[i].Award.AwardAmount = bids, 100
	}
	if !bytes.Equal(train(s.history(changed)).Bytes(), s.model.Bytes()) {
		t.Error("the model changed")
	}
}

// The one way to pkg/screens is through pkg/tender, which declares every event, and a tender's features among them.
func TestNothingThatJudgesRiggingIsImported(t *testing.T) {
	const module = "github.com/bidscreen/bidscreen/"
	listing := must(exec.Command("go", "list", "-deps", "-f", `{{range .Imports}}{{$.ImportPath}} {{.}}{{"\n"}}{{end}}`, ".").Output())
	imports := strings.Split(strings.ReplaceAll(string(listing), module, ""), "\n")
	if !slices.Contains(imports, "pkg/recommend pkg/tender") {
		t.Fatalf("the imports were not listed:\n%s", listing)
	}
	for _, line := range imports {
		importer, imported, _ := strings.Cut(line, " ")
		for _, judge := range []string{"pkg/screens", "pkg/interaction", "internal/score", "internal/market"} {
			if strings.HasPrefix(imported, judge) && line != "pkg/tender pkg/screens" {
				t.Errorf("%s imports %s", importer, imported)
			}
		}
	}
}

func TestMarketsKeepTheirOwnHistories(t *testing.T) {
	h, s := town(), simulated()
	for i := range s.past[:20] {
		h.AddAward(&s.past[i].Award)
	}
	both := must(recommend.Load(train(h).Bytes()))
	wantIDs(t, both.Recommend(roadWorks(), 30), "paver", "young paver", "baker")
	if !slices.Equal(both.Markets(), []string{"default", "simulated"}) {
		t.Errorf("the markets are %q", both.Markets())
	}
}

func TestTrainingStopsWhenAsked(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := recommend.Train(ctx, town(), recommend.Options{Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	cancel()
}
