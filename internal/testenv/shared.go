package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Shared returns the place of a public data set such as "data/bids/swiss.csv". These are not part of the repository:
// they lie in a folder named shared beside it, or where BIDSCREEN_SHARED points.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	Slow(tb, "reads a public data set")
	root := os.Getenv("BIDSCREEN_SHARED")
	if root == "" {
		_, here, _, _ := runtime.Caller(0)
		root = filepath.Join(filepath.Dir(here), "..", "..", "..", "shared")
	}
	path := filepath.Join(root, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(tb, fmt.Sprintf("the public data set %s; see docs/development.md (%v)", name, err))
	}
	return path
}
