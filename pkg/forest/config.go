package forest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
)

// Data is a training set.
type Data struct {
	Rows    []float32 // row after row; NaN is undefined
	Width   int       // predictors in a row
	Labels  []int32   // one for each row, from 0 to Classes-1
	Classes int
}

func (d Data) row(i int) []float32 { return d.Rows[i*d.Width : (i+1)*d.Width] }

// Config says how to train. The zero value grows 500 full trees on every core.
type Config struct {
	Trees      int // 0 means 500
	Candidates int // predictors tried at each split; 0 means the square root of the width, rounded down
	MinLeaf    int // the fewest draws in a leaf, where a row drawn twice counts twice; 0 means 1
	MaxDepth   int // the most splits from the root to a leaf; 0 means no limit

	// ClassWeights multiplies each class's draws, in splits and in leaves. Nil weighs all classes the same.
	ClassWeights []float64

	// Monotone has a sign for each predictor: with +1 the score never falls as the predictor rises, with -1 it never
	// rises, and 0 leaves it free. It needs two classes, and does not order an undefined value against others.
	Monotone []int8

	// NoBootstrap grows each tree on every row, once. With one tree and Candidates equal to the width, that is CART.
	NoBootstrap bool

	Seed    uint64
	Threads int // 0 means GOMAXPROCS; the result does not depend on it

	OutOfBag    bool // fill in Report.Scores, Report.Classes and Report.Error
	Permutation bool // fill in Report.Permutation

	// Progress, if set, is called after each tree, one call at a time, with done rising to total.
	Progress func(done, total int)
}

// Limits of training and of stored files.
const (
	maxWidth   = 1 << 16
	maxClasses = 1 << 24
	maxTrees   = 1 << 20
	maxRows    = 1 << 30
	maxNodes   = math.MaxInt32 // also of tallies

	// Within these, no product of weights and counts overflows or vanishes.
	minClassWeight, maxClassWeight = 1e-12, 1e12
)

// check validates the data, then reports the faults of the other settings together.
func (c Config) check(d Data) error {
	if err := checkShape(d.Width, d.Classes, c.ClassWeights, c.Monotone); err != nil {
		return err
	}
	if err := d.check(); err != nil {
		return err
	}
	faults := []error{
		inRange("Trees", c.Trees, 0, maxTrees),
		inRange("Candidates", c.Candidates, 0, d.Width),
		inRange("MinLeaf", c.MinLeaf, 0, maxRows),
		inRange("MaxDepth", c.MaxDepth, 0, math.MaxInt32),
		inRange("Threads", c.Threads, 0, math.MaxInt32),
	}
	if c.NoBootstrap && (c.OutOfBag || c.Permutation) {
		faults = append(faults, errors.New("OutOfBag and Permutation need the bootstrap, as no row is left out without it"))
	}
	return errors.Join(faults...)
}

func (d Data) check() error {
	if err := inRange("the number of rows", len(d.Labels), 1, maxRows); err != nil {
		return err
	}
	if len(d.Rows) != len(d.Labels)*d.Width {
		return fmt.Errorf("%d values do not make %d rows of %d predictors", len(d.Rows), len(d.Labels), d.Width)
	}
	for i, label := range d.Labels {
		if label < 0 || int(label) >= d.Classes {
			return fmt.Errorf("row %d has the label %d, outside 0 to %d", i, label, d.Classes-1)
		}
	}
	return nil
}

// checkShape validates what a trained and a stored forest have in common.
func checkShape(width, classes int, classWeights []float64, monotone []int8) error {
	if err := inRange("Width", width, 1, maxWidth); err != nil {
		return err
	}
	if err := inRange("Classes", classes, 1, maxClasses); err != nil {
		return err
	}
	if len(classWeights) != 0 && len(classWeights) != classes {
		return fmt.Errorf("there are %d class weights for %d classes", len(classWeights), classes)
	}
	for class, w := range classWeights {
		if !(w >= minClassWeight && w <= maxClassWeight) {
			return fmt.Errorf("class %d has the weight %g, outside %g to %g", class, w, minClassWeight, maxClassWeight)
		}
	}
	if len(monotone) != 0 && len(monotone) != width {
		return fmt.Errorf("there are %d monotone signs for %d predictors", len(monotone), width)
	}
	for p, sign := range monotone {
		if sign < -1 || sign > 1 {
			return fmt.Errorf("predictor %d has the monotone sign %d, not -1, 0 or 1", p, sign)
		}
		if sign != 0 && classes != 2 {
			return fmt.Errorf("monotone constraints need 2 classes, not %d", classes)
		}
	}
	return nil
}

func inRange(name string, v, low, high int) error {
	if v < low || v > high {
		return fmt.Errorf("%s is %d, outside %d to %d", name, v, low, high)
	}
	return nil
}

func (c Config) withDefaults(width int) Config {
	c.Trees = cmp.Or(c.Trees, 500)
	c.Candidates = cmp.Or(c.Candidates, int(math.Sqrt(float64(width))))
	c.MinLeaf = cmp.Or(c.MinLeaf, 1)
	c.MaxDepth = cmp.Or(c.MaxDepth, math.MaxInt32)
	c.Threads = min(cmp.Or(c.Threads, math.MaxInt32), runtime.GOMAXPROCS(0))
	return c
}

// unlessAll returns a copy of s, or nil if every element is the neutral one.
func unlessAll[T comparable](s []T, neutral T) []T {
	if slices.ContainsFunc(s, func(v T) bool { return v != neutral }) {
		return slices.Clone(s)
	}
	return nil
}
