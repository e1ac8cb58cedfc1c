package score_test

import (
	"bytes"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func stored(t *testing.T, b *score.Baseline) []byte {
	t.Helper()
	file, err := b.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestBaselineMediansAreThoseOfSorting(t *testing.T) {
	large := simulated(t, simulate.Config{Market: "a", Seed: 1, Tenders: 2500})
	checkMedians(t, large[:200]) // so few are kept in a list, and not in histograms
	checkMedians(t, large)
}

func TestSmallMarketsTakeLittleMemory(t *testing.T) {
	const markets, tenders, mostBytesEach = 200, 5, 8000
	records := simulated(t, simulate.Config{Seed: 1, Tenders: markets * tenders}).records()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	builders := make([]score.BaselineBuilder, markets)
	for i, r := range records {
		builders[i%markets].Add(r)
	}
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / markets; each > mostBytesEach {
		t.Errorf("a market of %d tenders took %d bytes", tenders, each)
	}
}

func checkMedians(t *testing.T, m market) {
	t.Helper()
	baseline := m.baselines()("a")
	for predictor := range screens.Count {
		var values []float64
		for _, k := range m {
			if !math.IsNaN(k.Predictors[predictor]) {
				values = append(values, k.Predictors[predictor])
			}
		}
		slices.Sort(values)
		low := values[(len(values)-1)/2]
		high := values[len(values)/2]
		got := baseline.Median(predictor)
		money := predictor == screens.MeanBids || predictor == screens.StdBids || predictor == screens.D
		if money != math.IsNaN(got) || math.Abs(got-(low+high)/2) > 0.004*max(-low, high)+1e-6 {
			t.Errorf("the median of %s is %v; sorting gives %v", screens.Name(predictor), got, (low+high)/2)
		}
	}
}

func TestABaselineIgnoresOrderCurrencyAndWhatIsNotAssessable(t *testing.T) {
	m := withCartels(t, tender.DefaultMarket, 1)
	other := append(m.shuffled(1), bidding(5), bidding(5, 0)).changed(func(o *tender.Opening) {
		convert(o, 1.1)
	})
	want := m.baselines()(tender.DefaultMarket)
	got := other.baselines()(tender.DefaultMarket)
	if got.Tenders() != len(m) || !bytes.Equal(stored(t, got), stored(t, want)) {
		t.Errorf("the baseline of %d tenders differs from that of the same %d", got.Tenders(), want.Tenders())
	}
}

func TestABaselineSurvivesStorage(t *testing.T) {
	const figuresSize = 8 + 4*screens.Count + 8 + 3*4
	for _, b := range []*score.Baseline{new(score.BaselineBuilder).Baseline(), withCartels(t, "a", 1).baselines()("a")} {
		file := stored(t, b)
		loaded, err := score.LoadBaseline(file)
		if err != nil || !bytes.Equal(stored(t, loaded), file) {
			t.Fatalf("a baseline of %d tenders comes back changed: %v", b.Tenders(), err)
		}
		payload, _, _ := envelope.Open(file, "baseline", 2)
		for name, bad := range map[string][]byte{
			"cut":      file[:len(file)-1],
			"short":    envelope.Seal("baseline", 2, payload[1:]),
			"nonsense": envelope.Seal("baseline", 2, bytes.Repeat([]byte{0xff}, len(payload))),
			"later":    envelope.Seal("baseline", 3, payload),
			"no scale": envelope.Seal("baseline", 2, append(slices.Clone(payload[:figuresSize]), `{"1":{}}`...)),
			"a model":  score.Starter().Bytes(),
		} {
			if _, err := score.LoadBaseline(bad); err == nil {
				t.Errorf("%s: no error", name)
			}
		}
	}
}

func BenchmarkBaseline(b *testing.B) {
	records := simulated(b, simulate.Config{Seed: 1, Tenders: 10_000}).records()
	for b.Loop() {
		var builder score.BaselineBuilder
		for _, r := range records {
			builder.Add(r)
		}
		builder.Baseline()
	}
	b.ReportMetric(float64(b.N*len(records))/b.Elapsed().Seconds(), "tenders/s")
}
