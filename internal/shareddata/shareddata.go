// Package shareddata finds the public data sets that tests and benchmarks read. They are not part of the
// repository: they lie in a folder named shared beside it, or where BIDSCREEN_SHARED points.
package shareddata

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

// Path returns the place of a file such as "data/bids/swiss.csv", and ends the test as testenv.Missing does where it is absent.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	if testing.Short() {
		tb.Skip("reads a public data set, which -short leaves out")
	}
	root := os.Getenv("BIDSCREEN_SHARED")
	if root == "" {
		_, here, _, _ := runtime.Caller(0)
		root = filepath.Join(filepath.Dir(here), "..", "..", "..", "shared")
	}
	path := filepath.Join(root, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		testenv.Missing(tb, fmt.Sprintf("the public data set %s; see docs/development.md (%v)", name, err))
	}
	return path
}
