package tables

import "slices"

// Top keeps the first few of many items, in an order. Of equal items the earlier stays first.
type Top[T any] struct {
	Limit   int
	Compare func(a, b *T) int
	Items   []*T
}

// Offer keeps a copy of item if it is among the first, and returns that copy or nil.
func (t *Top[T]) Offer(item *T) *T {
	if n := len(t.Items); n >= t.Limit && (n == 0 || t.Compare(item, t.Items[n-1]) >= 0) {
		return nil
	}
	at, _ := slices.BinarySearchFunc(t.Items, item, func(kept, item *T) int {
		if t.Compare(kept, item) <= 0 {
			return -1
		}
		return 1
	})
	own := *item
	t.Items = slices.Insert(t.Items, at, &own)
	t.Items = t.Items[:min(len(t.Items), t.Limit)]
	return &own
}
