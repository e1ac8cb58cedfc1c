package forest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// Report is what training learned besides the forest.
type Report struct {
	// Importances is each predictor's share of the fall in Gini impurity, averaged over the trees. It sums to 1,
	// unless no tree has a split that gains anything.
	Importances []float64

	// Permutation is the fall in a tree's out-of-bag accuracy when a predictor is shuffled, averaged over the trees.
	// It needs Config.Permutation.
	Permutation []float64

	// The rest needs Config.OutOfBag, and judges each row by the trees that did not draw it.
	Scores  []float64 // as Score gives; NaN for a row that every tree drew; nil unless there are two classes
	Classes []int32   // the best class; -1 for a row that every tree drew
	Error   float64   // the share of wrong classes among the rows that have one; NaN if none has
}

// training is the state that all threads share.
type training struct {
	data    Data
	config  Config
	columns []column
	byClass []uint32 // the rows, in order of class
	forest  *Forest
	report  Report

	mutex   sync.Mutex
	waiting map[int]*grownTree // trees that were finished before an earlier one
	leftOut []rowSet           // for each tree
}

// grownTree is a grown tree and what was measured on it.
type grownTree struct {
	tree               treeSet
	gains, permutation []float64
	leftOut            rowSet
}

// Train grows a forest. It changes neither the data nor the settings, and keeps no reference to them. When the
// context ends, it returns the context's error.
func Train(ctx context.Context, data Data, config Config) (*Forest, *Report, error) {
	if err := config.check(data); err != nil {
		return nil, nil, fmt.Errorf("cannot train a forest: %w", err)
	}
	t := &training{
		data:    data,
		config:  config.withDefaults(data.Width),
		columns: make([]column, data.Width),
		byClass: rowsByClass(data.Labels),
		forest: &Forest{
			width:        data.Width,
			classes:      data.Classes,
			classWeights: unlessAll(config.ClassWeights, 1),
			monotone:     unlessAll(config.Monotone, 0),
		},
		report:  Report{Importances: make([]float64, data.Width)},
		waiting: map[int]*grownTree{},
	}
	if config.Permutation {
		t.report.Permutation = make([]float64, data.Width)
	}
	for _, step := range []func(context.Context) error{t.rankColumns, t.growTrees, t.estimateOutOfBag} {
		if err := step(ctx); err != nil {
			return nil, nil, err
		}
	}
	report := t.report // a copy, so that it does not keep the columns alive
	normalize(report.Importances)
	return t.forest, &report, nil
}

func rowsByClass(labels []int32) []uint32 {
	order := make([]uint64, len(labels))
	for row, label := range labels {
		order[row] = uint64(label)<<32 | uint64(row)
	}
	rows := make([]uint32, len(labels))
	for i, entry := range sortByHighHalf(order) {
		rows[i] = uint32(entry)
	}
	return rows
}

// inParallel runs jobs 0 to n-1, until one fails or the context ends. Each thread calls start once, for a function
// with scratch memory of its own.
func (t *training) inParallel(ctx context.Context, n int, start func() func(job int) error) error {
	var next atomic.Int64
	var threads sync.WaitGroup
	faults := make([]error, min(t.config.Threads, n))
	for thread := range faults {
		threads.Go(func() {
			work := start()
			for job := int(next.Add(1) - 1); job < n && ctx.Err() == nil; job = int(next.Add(1) - 1) {
				faults[thread] = work(job)
				if faults[thread] != nil {
					next.Store(int64(n))
				}
			}
		})
	}
	threads.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	return cmp.Or(faults...)
}

func (t *training) rankColumns(ctx context.Context) error {
	return t.inParallel(ctx, t.data.Width, func() func(int) error {
		return func(predictor int) error {
			t.columns[predictor] = newColumn(t.data, predictor)
			return nil
		}
	})
}

func (t *training) growTrees(ctx context.Context) error {
	return t.inParallel(ctx, t.config.Trees, func() func(int) error {
		g := newGrower(t)
		return func(number int) error {
			gains, err := g.grow(ctx, number)
			if err != nil {
				return err
			}
			h := &grownTree{tree: g.tree, gains: gains}
			if t.config.OutOfBag {
				h.leftOut = undrawn(g.draws)
			}
			if t.config.Permutation {
				h.permutation = g.permute()
			}
			return t.collect(number, h)
		}
	})
}

// collect adds trees to the forest in the order of their numbers, whichever thread finishes first.
func (t *training) collect(number int, h *grownTree) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if number != t.forest.Trees() {
		h.tree = treeSet{nodes: slices.Clone(h.tree.nodes), spans: slices.Clone(h.tree.spans), tallies: slices.Clone(h.tree.tallies)}
		t.waiting[number] = h
		return nil
	}
	for ; h != nil; h = t.waiting[t.forest.Trees()] {
		delete(t.waiting, t.forest.Trees())
		if err := t.forest.graft(&h.tree, t.config.Trees-t.forest.Trees()); err != nil {
			return err
		}
		t.leftOut = append(t.leftOut, h.leftOut)
		normalize(h.gains)
		for p, gain := range h.gains {
			t.report.Importances[p] += gain
		}
		for p, fall := range h.permutation {
			t.report.Permutation[p] += fall / float64(t.config.Trees)
		}
		if t.config.Progress != nil {
			t.config.Progress(t.forest.Trees(), t.config.Trees)
		}
	}
	return nil
}

// graft appends a tree, the first of some that are still to come.
func (g *treeSet) graft(tree *treeSet, toCome int) error {
	if len(tree.nodes) > maxNodes-len(g.nodes) || len(tree.tallies) > maxNodes-len(g.tallies) {
		return errors.New("the forest has outgrown 2 billion nodes: train fewer or smaller trees")
	}
	root, firstTally := uint32(len(g.nodes)), uint32(len(g.tallies))
	g.roots = append(g.roots, root)
	g.nodes = appendAhead(g.nodes, tree.nodes, toCome)
	g.spans = appendAhead(g.spans, tree.spans, toCome)
	g.tallies = appendAhead(g.tallies, tree.tallies, toCome)
	for at := int(root); at < len(g.nodes); at++ {
		g.nodes[at].child += root
		if g.nodes[at].isLeaf() {
			g.spans[at].from += firstTally
			g.spans[at].to += firstTally
		}
	}
	return nil
}

// appendAhead appends more to s. If s must grow, it makes room for that many parts of the same size and a little
// over, so that a large forest is seldom copied and never holds twice its memory for long.
func appendAhead[T any](s, more []T, parts int) []T {
	if len(s)+len(more) > cap(s) {
		const atOnce = 1 << 24
		ahead := min(int64(len(more))*int64(parts)*9/8, int64(max(atOnce, len(s))))
		s = slices.Grow(s, int(ahead))
	}
	return append(s, more...)
}

// normalize scales values to a sum of 1, unless they are all 0.
func normalize(values []float64) {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	if sum > 0 {
		for i := range values {
			values[i] /= sum
		}
	}
}
