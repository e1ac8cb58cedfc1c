package terms

import (
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
)

// Index finds the texts that are like a query. It is safe for concurrent use.
type Index struct {
	numbers map[uint64]int32
	words   columns.Lists[int32] // for each term, its words
	texts   columns.Lists[int32] // for each word, its texts, with repeats
	// postings has each term's texts, from when they are first needed. One notice needs a thousandth of the terms.
	postings []atomic.Pointer[[]int32]
	scales   []float32 // for each text, one over its length
}

// Index indexes the first n texts, as if the rest did not exist.
func (c *Corpus) Index(n int) *Index {
	numbers, ofWords := c.terms()
	x := &Index{
		numbers: numbers, words: columns.Invert(len(numbers), ofWords.Len(), ofWords.At), texts: columns.Invert(c.words.Len(), n, c.texts.At),
		postings: make([]atomic.Pointer[[]int32], len(numbers)), scales: c.scales,
	}
	if n != len(c.scales) {
		x.measure(n)
	}
	return x
}

// measure sets the scales.
func (x *Index) measure(n int) {
	x.scales = make([]float32, n)
	var texts []int32
	lastTerm := make([]int32, n) // for each text, one more than the last term that it had
	for term := range int32(x.words.Len()) {
		texts = texts[:0]
		for _, word := range x.words.At(int(term)) {
			for _, i := range x.texts.At(int(word)) {
				if lastTerm[i] != term+1 {
					lastTerm[i] = term + 1
					texts = append(texts, i)
				}
			}
		}
		weight := x.weight(len(texts))
		for _, i := range texts {
			x.scales[i] += weight
		}
	}
	for i, squares := range x.scales {
		x.scales[i] = float32(1 / math.Sqrt(float64(squares)))
	}
}

// having lists the texts that have a term, rising.
func (x *Index) having(term int32) []int32 {
	if known := x.postings[term].Load(); known != nil {
		return *known
	}
	set, count := make([]uint64, len(x.scales)/64+1), 0
	for _, word := range x.words.At(int(term)) {
		for _, i := range x.texts.At(int(word)) {
			count += int(^set[i/64] >> (i % 64) & 1)
			set[i/64] |= 1 << (i % 64)
		}
	}
	texts := make([]int32, 0, count)
	for at, members := range set {
		for ; members != 0; members &= members - 1 {
			texts = append(texts, int32(64*at+bits.TrailingZeros64(members)))
		}
	}
	x.postings[term].Store(&texts)
	return texts
}

// weight is the square of the inverse frequency of a term that so many texts have.
func (x *Index) weight(texts int) float32 {
	idf := math.Log(float64(len(x.scales)+2) / float64(texts+1))
	return float32(idf * idf)
}

// Matches is the result of a search. The zero value is ready, and its room is reused.
type Matches struct {
	Cosine []float32 // for each text; 0 unless it is in Found
	Found  []int32
	terms  []uint64
}

// Search compares a query with the texts. It takes the rarest terms first and reads at most budget entries of
// the index, so its time does not grow with the corpus; the terms left out are those that say least.
func (x *Index) Search(query Terms, budget int, m *Matches) {
	for _, i := range m.Found {
		m.Cosine[i] = 0
	}
	if len(m.Cosine) != len(x.scales) {
		m.Cosine, m.Found = make([]float32, len(x.scales)), make([]int32, 0, len(x.scales)+1)
	}
	m.terms = m.terms[:0]
	var squares float32
	for _, h := range query {
		texts := 0
		term, known := x.numbers[h]
		if known {
			texts = len(x.having(term))
		}
		if texts > 0 {
			m.terms = append(m.terms, uint64(texts)<<32|uint64(term))
		}
		squares += x.weight(texts)
	}
	slices.Sort(m.terms)
	cosine, found, n := m.Cosine, m.Found[:cap(m.Found)], 0
	for _, term := range m.terms {
		texts := x.having(int32(term))
		weight := x.weight(len(texts))
		texts = texts[max(0, len(texts)-budget):]
		for _, i := range texts {
			before := cosine[i]
			found[n] = i
			n += int((uint64(math.Float32bits(before)) - 1) >> 63) // 1 for a text not met before, with no branch
			cosine[i] = before + weight
		}
		budget -= len(texts)
		if budget == 0 {
			break
		}
	}
	m.Found = found[:n]
	scale := float32(1 / math.Sqrt(float64(squares)))
	for _, i := range m.Found {
		cosine[i] *= scale * x.scales[i]
	}
}
