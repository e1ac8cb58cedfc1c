package columns

import (
	"iter"
	"slices"
	"sort"
	"strings"
)

// Lists is a sequence of lists. The zero value has none.
type Lists[T any] struct {
	Items []T
	ends  []uint32
}

// Len counts the lists.
func (l *Lists[T]) Len() int { return len(l.ends) }

// Span is the range of Items that list i takes.
func (l *Lists[T]) Span(i int) (from, to uint32) { return span(l.ends, i) }

func span(ends []uint32, i int) (from, to uint32) {
	if i > 0 {
		from = ends[i-1]
	}
	return from, ends[i]
}

// At returns list i, which the caller must not change.
func (l *Lists[T]) At(i int) []T {
	from, to := span(l.ends, i)
	return l.Items[from:to:to]
}

// Append adds a list.
func (l *Lists[T]) Append(items ...T) {
	l.Items = append(l.Items, items...)
	l.ends = append(l.ends, uint32(len(l.Items)))
}

// Group makes n lists of pairs of a list's number and an item, in the order given. It runs pairs twice.
func Group[T any](n int, pairs iter.Seq2[int32, T]) Lists[T] {
	next := make([]uint32, n)
	for list := range pairs {
		next[list]++
	}
	items := make([]T, countsToStarts(next))
	for list, item := range pairs {
		items[next[list]] = item
		next[list]++
	}
	return Lists[T]{items, next}
}

// Invert lists, for each of so many things, the rows that have it, rising. It asks for each row's things twice.
func Invert(things, rows int, of func(row int) []int32) Lists[int32] {
	next := make([]uint32, things)
	for row := range rows {
		for _, thing := range of(row) {
			next[thing]++
		}
	}
	items := make([]int32, countsToStarts(next))
	for row := range rows {
		for _, thing := range of(row) {
			items[next[thing]] = int32(row)
			next[thing]++
		}
	}
	return Lists[int32]{items, next}
}

func countsToStarts(counts []uint32) (total uint32) {
	for list, count := range counts {
		counts[list] = total
		total += count
	}
	return total
}

// Texts is a sequence of texts.
type Texts struct {
	joined string
	ends   []uint32
}

// TextsOf collects n texts.
func TextsOf(n int, text func(i int) string) Texts {
	var joined strings.Builder
	ends := make([]uint32, n)
	for i := range ends {
		joined.WriteString(text(i))
		ends[i] = uint32(joined.Len())
	}
	return Texts{joined.String(), ends}
}

// Dictionary sorts the distinct words, with the empty one always first, and gives each word's number.
func Dictionary(words iter.Seq[string]) (Texts, map[string]int32) {
	numbers, sorted := map[string]int32{"": 0}, []string{""}
	for word := range words {
		if _, seen := numbers[word]; !seen {
			numbers[word] = 0
			sorted = append(sorted, word)
		}
	}
	slices.Sort(sorted)
	for i, word := range sorted {
		numbers[word] = int32(i)
	}
	return TextsOf(len(sorted), func(i int) string { return sorted[i] }), numbers
}

// Len counts the texts.
func (t *Texts) Len() int { return len(t.ends) }

// At returns text i.
func (t *Texts) At(i int) string {
	from, to := span(t.ends, i)
	return t.joined[from:to]
}

// Find returns the place that a text has, or would have, among sorted texts.
func (t *Texts) Find(text string) (place int, found bool) {
	return sort.Find(t.Len(), func(i int) int { return strings.Compare(text, t.At(i)) })
}

// Prefixed returns the range of sorted texts that begin with a prefix.
func (t *Texts) Prefixed(prefix string) (from, to int) {
	from, _ = t.Find(prefix)
	return from, from + sort.Search(t.Len()-from, func(i int) bool { return !strings.HasPrefix(t.At(from+i), prefix) })
}
