package serve

import (
	"os"
	"slices"
	"sync"
)

// watched is a value made from files, and made again when one of them changes.
type watched[T any] struct {
	paths []string
	load  func() (T, error)

	mu    sync.Mutex
	seen  []os.FileInfo
	value T
}

// get returns the present value. With an error, it returns the last good one.
func (w *watched[T]) get() (T, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := make([]os.FileInfo, len(w.paths))
	for i, path := range w.paths {
		info, err := os.Stat(path)
		if err != nil {
			return w.value, err
		}
		now[i] = info
	}
	if !slices.EqualFunc(w.seen, now, unchanged) {
		value, err := w.load()
		if err != nil {
			return w.value, err
		}
		w.value, w.seen = value, now
	}
	return w.value, nil
}

func unchanged(a, b os.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
