package forest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

// walk scores a row the plain way, on the public description of the trees.
func walk(trees [][]Node, row []float32) (score float64, credit []float64, shares map[int32]float64) {
	credit, shares = make([]float64, len(row)), map[int32]float64{}
	size := float64(len(trees))
	for _, tree := range trees {
		n := tree[0]
		for !n.IsLeaf() {
			next := tree[n.Right]
			if n.sendsLeft(row) {
				next = tree[n.Left]
			}
			credit[n.Predictor] += (next.Share - n.Share) / size
			n = next
		}
		score += n.Share / size
		for _, c := range n.Counts {
			shares[int32(c.Class)] += float64(c.Draws) / float64(n.Draws) / size
		}
	}
	return score, credit, shares
}

func treesOf(f *Forest) (trees [][]Node) {
	for i := range f.Trees() {
		trees = append(trees, f.Tree(i))
	}
	return trees
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestEveryWayOfScoringAgreesWithAPlainWalk(t *testing.T) {
	for _, c := range []struct{ trees, width, rows int }{{1, 4, 0}, {1, 4, 1100}, {7, 5, 3}, {70, 9, 131}, {600, 6, 65}, {33, 300, 40}} {
		f, _ := mustTrain(t, simulate(4, 200, c.width, 2), Config{Trees: c.trees, MinLeaf: 2})
		trees, fresh := treesOf(f), simulate(5, c.rows, c.width, 2)
		batch, credit := make([]float64, c.rows), make([]float64, c.width)
		f.ScoreBatch(fresh.Rows, batch)
		credits := make([]float64, len(fresh.Rows))
		f.ContributionsBatch(fresh.Rows, credits)
		for i := range batch {
			want, wantCredit, _ := walk(trees, fresh.row(i))
			got, sum := f.Score(fresh.row(i)), f.Contributions(fresh.row(i), credit)
			if !slices.Equal(credit, credits[i*c.width:][:c.width]) {
				t.Fatalf("%+v, row %d: the credits differ in a batch", c, i)
			}
			for _, part := range credit {
				sum += part
			}
			if got != batch[i] || !near(got, want) || !near(sum, got) || !slices.EqualFunc(credit, wantCredit, near) {
				t.Fatalf("%+v, row %d: want %v, got %v alone, %v in a batch and %v by credits", c, i, want, got, batch[i], sum)
			}
		}
	}
}

func TestTopRanksTheClassesOfAPlainWalk(t *testing.T) {
	for _, classes := range []int{1, 2, 300} {
		f, _ := mustTrain(t, simulate(6, 500, 5, classes), Config{Trees: 20, MinLeaf: 2})
		trees, fresh := treesOf(f), simulate(7, 50, 5, classes)
		for i := range fresh.Labels {
			_, _, want := walk(trees, fresh.row(i))
			votes := f.Top(fresh.row(i), classes)
			if len(votes) != len(want) || slices.ContainsFunc(votes, func(v Vote) bool { return !near(v.Share, want[v.Class]) }) {
				t.Fatalf("%d classes: got %v, want %v", classes, votes, want)
			}
			if !slices.IsSortedFunc(votes, func(a, b Vote) int { return cmp.Or(cmp.Compare(b.Share, a.Share), int(a.Class-b.Class)) }) {
				t.Fatalf("%d classes: out of order: %v", classes, votes)
			}
			if !slices.Equal(f.Top(fresh.row(i), 1), votes[:1]) || len(f.Top(fresh.row(i), -1)) > 0 {
				t.Fatalf("%d classes: k does not cut the list", classes)
			}
			batch := []float64{0}
			f.ScoreBatch(fresh.row(i), batch)
			if math.IsNaN(f.Score(fresh.row(i))) == (classes == 2) || math.IsNaN(batch[0]) == (classes == 2) {
				t.Fatalf("%d classes: the score is %v", classes, batch[0])
			}
		}
	}
}

func TestScoresNeverGoAgainstAMonotoneSign(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 0))
	// violations sweeps each signed predictor of some rows from -4 to 4.
	violations := func(f *Forest, signs []int8) (against, with int) {
		for row := range slices.Chunk(simulate(random.Uint64(), 20, len(signs), 2).Rows, len(signs)) {
			for p, sign := range signs {
				row := slices.Clone(row)
				row[p] = -4
				for last := f.Score(row); row[p] < 4; {
					row[p] += 0.05
					score := f.Score(row)
					against += int(bit(float64(sign)*(score-last) < 0))
					with += int(bit(float64(sign)*(score-last) > 0))
					last = score
				}
			}
		}
		return against, with
	}
	for seed := range 24 {
		signs := []int8{1, 0, 0, 0, 0}
		for p := 1; p < len(signs); p++ {
			signs[p] = int8(random.IntN(3) - 1) // true, false and irrelevant signs alike
		}
		d := simulate(uint64(seed), 400, len(signs), 2)
		c := Config{Trees: 1 + seed%4*3, MinLeaf: 1 + seed%3, ClassWeights: []float64{1, 0.2 + 3*random.Float64()}}
		free, _ := mustTrain(t, d, c)
		if against, _ := violations(free, signs); against == 0 {
			t.Errorf("seed %d: the sweep finds no fault in a free forest", seed)
		}
		c.Monotone = signs
		f, _ := mustTrain(t, d, c)
		if against, with := violations(f, signs); against > 0 || with == 0 {
			t.Errorf("seed %d, signs %v: %d steps go against them and %d with them", seed, signs, against, with)
		}
	}
}

func TestScoringIsSafeFromManyGoroutines(t *testing.T) {
	d := simulate(9, 300, 6, 2)
	f, _ := mustTrain(t, d, Config{Trees: 40})
	want := make([]float64, 300)
	f.ScoreBatch(d.Rows, want)
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			got := make([]float64, 300)
			f.ScoreBatch(d.Rows, got)
			if !slices.Equal(got, want) || f.Score(d.row(7)) != want[7] {
				t.Error("the scores differ")
			}
		})
	}
	all.Wait()
}

func TestScoringOneRowDoesNotAllocate(t *testing.T) {
	d := simulate(10, 100, 81, 2)
	f, _ := mustTrain(t, d, Config{Trees: 300})
	credit := make([]float64, 81)
	if n := testing.AllocsPerRun(5, func() { f.Score(d.row(0)); f.Contributions(d.row(0), credit) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestARowOfAnotherWidthIsNeverScored(t *testing.T) {
	f, _ := mustTrain(t, simulate(11, 20, 4, 2), Config{Trees: 1})
	defer func() {
		if got := recover(); got != "forest: the row has 5 values and needs 4" {
			t.Errorf("got %v", got)
		}
	}()
	f.Score(make([]float32, 5))
}
