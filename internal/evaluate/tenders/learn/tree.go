package learn

import (
	"context"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/forest"
)

const (
	treeFolds   = 10
	treeMinLeaf = 7
)

// Tree is a classification tree. Its root is first. Nodes below a pruned split remain, but nothing leads to them.
type Tree []forest.Node

// PrunedTree is FitTree as a Learner.
func PrunedTree(ctx context.Context, d Data, _ uint64) (Model, error) {
	tree, err := FitTree(ctx, d)
	return Model{Score: func(rows []float32) (scores []float64) {
		for row := range slices.Chunk(rows, d.Width) {
			scores = append(scores, tree.score(row))
		}
		return scores
	}}, err
}

// FitTree grows a CART tree and prunes it by cost and complexity (Breiman et al., 1984), at the price for a leaf that
// gives the fewest errors in cross-validation. Of equals it takes the smallest tree.
func FitTree(ctx context.Context, d Data) (Tree, error) {
	// A leaf's price, in errors, rises by a constant factor until no split is worth it.
	var prices []float64
	for price := 0.5; price < float64(len(d.Collusive)); price *= math.Sqrt2 {
		prices = append(prices, price)
	}
	wrong := make([]int, len(prices))
	for _, f := range d.folds(treeFolds) {
		full, err := growTree(ctx, d.only(f.kept))
		if err != nil {
			return nil, err
		}
		for p, price := range prices {
			tree := full.pruned(price)
			for _, i := range f.held {
				if tree.score(d.row(i)) > 0.5 != d.Collusive[i] {
					wrong[p]++
				}
			}
		}
	}
	best := 0
	for p := range prices {
		if wrong[p] <= wrong[best] {
			best = p
		}
	}
	full, err := growTree(ctx, d)
	return full.pruned(prices[best]), err
}

func growTree(ctx context.Context, d Data) (Tree, error) {
	f, _, err := grow(ctx, d, forest.Config{Trees: 1, Candidates: d.Width, NoBootstrap: true, MinLeaf: treeMinLeaf, Threads: 1})
	if err != nil {
		return nil, err
	}
	return f.Tree(0), nil
}

// pruned is the smallest subtree with the least sum of its training errors and the price of its leaves.
func (t Tree) pruned(price float64) Tree {
	t = slices.Clone(t)
	costs := make([]float64, len(t))
	for i, n := range slices.Backward(t) {
		costs[i] = math.Round(float64(n.Draws)*min(n.Share, 1-n.Share)) + price
		if !n.IsLeaf() && costs[n.Left]+costs[n.Right] < costs[i] {
			costs[i] = costs[n.Left] + costs[n.Right]
		} else {
			t[i].Predictor, t[i].Left, t[i].Right = -1, -1, -1
		}
	}
	return t
}

func (t Tree) score(row []float32) float64 {
	n := t[0]
	for !n.IsLeaf() {
		if v := row[n.Predictor]; v <= n.Threshold || n.UndefinedLeft && math.IsNaN(float64(v)) {
			n = t[n.Left]
		} else {
			n = t[n.Right]
		}
	}
	return n.Share
}
