package forest

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

var undefined = float32(math.NaN())

// simulate draws rows whose class rises with predictor 0 and falls with predictor 1. Predictor 2 has many ties,
// predictors 1 and 3 are often undefined, and all from 2 on are noise.
func simulate(seed uint64, rows, width, classes int) Data {
	random := rand.New(rand.NewPCG(seed, 0))
	d := Data{Rows: make([]float32, rows*width), Width: width, Classes: classes}
	for i := range rows {
		row := d.row(i)
		for p := range row {
			row[p] = float32(random.NormFloat64())
		}
		latent := float64(row[0]-row[1]) + random.NormFloat64()/2
		d.Labels = append(d.Labels, int32(min(float64(classes)*(1+math.Erf(latent/2))/2, float64(classes-1))))
		row[2] = float32(int(2 * row[2]))
		for _, p := range []int{1, 3} {
			if random.IntN(10) == 0 {
				row[p] = undefined
			}
		}
	}
	return d
}

func mustTrain(tb testing.TB, d Data, c Config) (*Forest, *Report) {
	tb.Helper()
	f, report, err := Train(tb.Context(), d, c)
	testenv.Must(tb, err)
	return f, report
}

func fileOf(f *Forest) []byte {
	file, _ := f.MarshalBinary()
	return file
}

func TestASeedGivesTheSameForestAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	for _, classes := range []int{2, 40} {
		d := simulate(1, 400, 6, classes)
		config := Config{Trees: 40, Seed: 7, Threads: 1, OutOfBag: true, Permutation: true}
		want, wantReport := mustTrain(t, d, config)
		for _, config.Threads = range []int{2, 7} {
			got, report := mustTrain(t, d, config)
			if !bytes.Equal(fileOf(got), fileOf(want)) || !reflect.DeepEqual(report, wantReport) {
				t.Errorf("%d classes: %d threads give another result than one", classes, config.Threads)
			}
		}
		config.Seed++
		if other, _ := mustTrain(t, d, config); bytes.Equal(fileOf(other), fileOf(want)) {
			t.Errorf("%d classes: another seed gives the same forest", classes)
		}
	}
}

func TestOutOfBagErrorEstimatesTheErrorOnNewRows(t *testing.T) {
	for classes, worst := range map[int]float64{2: 0.17, 4: 0.42} {
		f, report := mustTrain(t, simulate(2, 2000, 6, classes), Config{Trees: 60, OutOfBag: true})
		fresh := simulate(3, 2000, 6, classes)
		wrong := 0.0
		for i, label := range fresh.Labels {
			wrong += float64(bit(f.Top(fresh.row(i), 1)[0].Class != label)) / 2000
		}
		if wrong > worst || math.Abs(report.Error-wrong) > 0.04 {
			t.Errorf("%d classes: the error is %.3f on new rows and %.3f out of bag", classes, wrong, report.Error)
		}
	}
}

func TestOutOfBagScoresUseOnlyTreesThatLeftTheRowOut(t *testing.T) {
	d := simulate(12, 1000, 4, 2)
	for i := range d.Labels {
		d.Labels[i] = int32(scramble(uint64(i)) % 2) // a tree is right on these only where it has drawn the row
	}
	f, report := mustTrain(t, d, Config{Trees: 1, OutOfBag: true})
	judged := 0
	for i, score := range report.Scores {
		if math.IsNaN(score) != (report.Classes[i] == -1) {
			t.Fatalf("row %d has the score %v and the class %d", i, score, report.Classes[i])
		}
		want := float64(d.Labels[i])
		if !math.IsNaN(score) {
			want = score
			judged++
		}
		if got := f.Score(d.row(i)); got != want {
			t.Fatalf("row %d scores %v, and %v out of bag", i, got, score)
		}
	}
	if judged < 330 || judged > 410 || math.Abs(report.Error-0.5) > 0.08 { // a bootstrap leaves out 1/e of the rows
		t.Errorf("%d rows were judged, with the error %v", judged, report.Error)
	}
}

func TestImportancesFindThePredictorsThatMatter(t *testing.T) {
	for _, classes := range []int{2, 3} {
		_, report := mustTrain(t, simulate(13, 1500, 8, classes), Config{Trees: 40, Permutation: true})
		gini, fall := report.Importances, report.Permutation
		sum := 0.0
		for _, share := range gini {
			sum += share
		}
		if !near(sum, 1) || min(gini[0], gini[1]) < 2*slices.Max(gini[2:]) {
			t.Errorf("%d classes: Gini %.3f", classes, gini)
		}
		if min(fall[0], fall[1]) < 0.1 || slices.Max(fall[2:]) > 0.01 || slices.Min(fall[2:]) < -0.01 {
			t.Errorf("%d classes: permutation %.3f", classes, fall)
		}
	}
}

func TestProgressCountsEveryTreeAndCancellingStopsTraining(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	f, _, err := Train(ctx, simulate(14, 200, 4, 2), Config{Trees: 100_000, Progress: func(done, total int) {
		calls++
		if done != calls || total != 100_000 {
			t.Errorf("call %d reports %d of %d", calls, done, total)
		}
		if done == 5 {
			cancel()
		}
	}})
	if f != nil || !errors.Is(err, context.Canceled) || calls == 100_000 {
		t.Errorf("after %d trees: %v", calls, err)
	}
}

func TestDegenerateDataGivesASingleLeaf(t *testing.T) {
	for want, d := range map[float64]Data{
		1:   {Rows: []float32{3}, Width: 1, Labels: []int32{1}, Classes: 2},
		0:   {Rows: []float32{1, 2}, Width: 1, Labels: []int32{0, 0}, Classes: 2},
		0.5: {Rows: []float32{undefined, undefined}, Width: 1, Labels: []int32{0, 1}, Classes: 2},
	} {
		f, report := mustTrain(t, d, Config{Trees: 3, NoBootstrap: true})
		if got := f.Score([]float32{0}); got != want || len(f.Tree(2)) != 1 || report.Importances[0] != 0 {
			t.Errorf("%+v scores %v", d, got)
		}
	}
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	for want, spoil := range map[string]func(*Data, *Config){
		"the number of rows is 0":       func(d *Data, _ *Config) { d.Rows, d.Labels = nil, nil },
		"39 values do not make 10 rows": func(d *Data, _ *Config) { d.Rows = d.Rows[1:] },
		"Width is 0":                    func(d *Data, _ *Config) { d.Width = 0 },
		"Classes is 0":                  func(d *Data, _ *Config) { d.Classes = 0 },
		"row 3 has the label 2":         func(d *Data, _ *Config) { d.Labels[3] = 2 },
		"row 4 has the label -1":        func(d *Data, _ *Config) { d.Labels[4] = -1 },
		"Trees is -1":                   func(_ *Data, c *Config) { c.Trees = -1 },
		"Candidates is 5":               func(_ *Data, c *Config) { c.Candidates = 5 },
		"1 class weights for 2":         func(_ *Data, c *Config) { c.ClassWeights = []float64{1} },
		"class 1 has the weight 0":      func(_ *Data, c *Config) { c.ClassWeights = []float64{1, 0} },
		"class 0 has the weight NaN":    func(_ *Data, c *Config) { c.ClassWeights = []float64{math.NaN(), 1} },
		"1 monotone signs for 4":        func(_ *Data, c *Config) { c.Monotone = []int8{1} },
		"the monotone sign 2":           func(_ *Data, c *Config) { c.Monotone = []int8{0, 2, 0, 0} },
		"need 2 classes, not 3":         func(d *Data, c *Config) { d.Classes, c.Monotone = 3, []int8{1, 0, 0, 0} },
		"need the bootstrap":            func(_ *Data, c *Config) { c.NoBootstrap, c.OutOfBag = true, true },
	} {
		d, c := simulate(15, 10, 4, 2), Config{}
		spoil(&d, &c)
		if _, _, err := Train(t.Context(), d, c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
