package recommend

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
)

const hiddenUnits = 32

// ranker orders the rows of a list: a network with one hidden layer corrects each row's fixed score, and a softmax over
// the list gives each row's chance of being the one chosen. The correction starts at nothing, so with few lists to
// learn from the order stays close to the fixed one. The zero value corrects nothing. It is safe for concurrent use.
type ranker struct {
	// weights has a row of hiddenUnits for each feature, then the hidden units' biases, then their part in the output.
	weights []float32
}

// Learned reports whether the network was trained.
func (n *ranker) Learned() bool { return len(n.weights) > 0 }

// Code writes or reads a network of the given width.
func (n *ranker) Code(c *columns.Coder, width int) {
	columns.Numbers(c, &n.weights)
	c.Require(!n.Learned() || len(n.weights) == (width+2)*hiddenUnits, "the ranker")
}

// widen lets the network take more features, to which it gives no weight.
func (n *ranker) widen(width int) {
	if n.Learned() {
		first, _, _ := layers(n.weights)
		n.weights = slices.Insert(n.weights, len(first.Data), make([]float32, (width-first.Rows)*hiddenUnits)...)
	}
}

func layers(weights []float32) (first blas32.General, biases, second []float32) {
	width := len(weights)/hiddenUnits - 2
	return matrix(weights[:width*hiddenUnits], hiddenUnits), weights[width*hiddenUnits:][:hiddenUnits], weights[(width+1)*hiddenUnits:]
}

func matrix(data []float32, columns int) blas32.General {
	return blas32.General{Rows: len(data) / columns, Cols: columns, Stride: columns, Data: data}
}

// Correct adds each row's correction to its score.
func (n *ranker) Correct(rows, scores []float32) {
	if n.Learned() {
		n.forward(rows, scores, make([]float32, len(scores)*hiddenUnits))
	}
}

// forward leaves the hidden units' outputs in units.
func (n *ranker) forward(rows, scores, units []float32) {
	first, biases, second := layers(n.weights)
	blas32.Gemm(blas.NoTrans, blas.NoTrans, 1, matrix(rows, first.Rows), first, 0, matrix(units, hiddenUnits))
	for i := range scores {
		row, sum := units[i*hiddenUnits:][:hiddenUnits], scores[i]
		for j, unit := range row {
			bits := math.Float32bits(unit + biases[j])
			row[j] = math.Float32frombits(bits &^ uint32(int32(bits)>>31)) // 0 where negative, with no branch
			sum += row[j] * second[j]
		}
		scores[i] = sum
	}
}

// softmax turns scores into chances that sum to 1.
func softmax(scores []float32) {
	highest, sum := slices.Max(scores), float32(0)
	for i, score := range scores {
		scores[i] = float32(math.Exp(float64(score - highest)))
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}
