package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bidscreen/bidscreen/internal/stats"
)

func Example() {
	fmt.Println(stats.AUC([]float64{0.1, 0.4, 0.35, 0.8}, []bool{false, false, true, true}))
	tally := stats.Tally{Collusive: 100, Caught: 90, Competitive: 100, FalseAlarms: 10}
	fmt.Printf("%.2f\n", tally.Precision(0.02))
	// Output:
	// 0.75
	// 0.16
}

func TestAUCCountsPairsWithTiesAsHalfAndNaNLowest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		levels, scores, collusive := []int{1, 0}, []float64{1, math.NaN()}, []bool{false, true}
		for range random.IntN(40) {
			level := random.IntN(5)
			levels, collusive = append(levels, level), append(collusive, random.IntN(2) == 0)
			scores = append(scores, []float64{math.NaN(), 1, 2, 3, 4}[level])
		}
		var won, pairs float64
		for i, a := range levels {
			for j, b := range levels {
				if collusive[i] && !collusive[j] {
					won += float64(max(-1, min(1, a-b))+1) / 2
					pairs++
				}
			}
		}
		if got := stats.AUC(scores, collusive); !(math.Abs(got-won/pairs) < 1e-12) {
			t.Fatalf("AUC of %v, %v is %v; counting pairs gives %v", scores, collusive, got, won/pairs)
		}
	}
}

func TestAUCNeedsBothClasses(t *testing.T) {
	if got := stats.AUC([]float64{1, 2}, []bool{true, true}); !math.IsNaN(got) {
		t.Errorf("got %v", got)
	}
}

func TestChanceExceedsChanceAUCAsOftenAsStated(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	scores, collusive := make([]float64, 50), make([]bool, 50)
	bar, over := stats.ChanceAUC(20, 30, 0.05), 0
	for range 4000 {
		for i := range scores {
			scores[i], collusive[i] = random.Float64(), i < 20
		}
		if stats.AUC(scores, collusive) > bar {
			over++
		}
	}
	if over < 150 || over > 250 {
		t.Errorf("%d of 4000 random rankings exceed the bar; want about 200", over)
	}
}

func TestTallyCountsEachClass(t *testing.T) {
	var tally stats.Tally
	for _, x := range [][2]bool{{true, true}, {true, false}, {false, true}, {false, false}, {false, false}, {false, false}} {
		tally.Add(x[0], x[1])
	}
	if tally.CatchRate() != 0.5 || tally.FalseAlarmRate() != 0.25 {
		t.Errorf("got %+v", tally)
	}
}
