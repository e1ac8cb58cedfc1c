package terms

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
)

// Corpus is texts cut into terms.
type Corpus struct {
	numbers map[uint64]int32
	texts   columns.Lists[int32]
}

// NewCorpus cuts up texts.
func NewCorpus(texts *columns.Texts) *Corpus {
	c := &Corpus{numbers: map[uint64]int32{}}
	var hashes []uint64
	var distinct []int32
	var lastIn []int // for each term, the last text that had it
	for i := range texts.Len() {
		hashes, distinct = appendTerms(hashes[:0], texts.At(i)), distinct[:0]
		for _, h := range hashes {
			term, seen := c.numbers[h]
			if !seen {
				term = int32(len(lastIn))
				lastIn = append(lastIn, -1)
				c.numbers[h] = term
			}
			if lastIn[term] != i {
				lastIn[term] = i
				distinct = append(distinct, term)
			}
		}
		c.texts.Append(distinct...)
	}
	return c
}

// Index finds the texts that are like a query. It is safe for concurrent use.
type Index struct {
	numbers  map[uint64]int32
	postings columns.Lists[int32] // for each term, its texts
	scales   []float32            // for each text, one over its length
}

// Index indexes the first n texts, as if the rest did not exist.
func (c *Corpus) Index(n int) *Index {
	x := &Index{numbers: c.numbers, scales: make([]float32, n)}
	x.postings = columns.Group(len(c.numbers), func(yield func(int32, int32) bool) {
		for i := range n {
			for _, term := range c.texts.At(i) {
				if !yield(term, int32(i)) {
					return
				}
			}
		}
	})
	for term := range x.postings.Len() {
		texts := x.postings.At(term)
		weight := x.weight(len(texts))
		for _, i := range texts {
			x.scales[i] += weight
		}
	}
	for i, squares := range x.scales {
		x.scales[i] = float32(1 / math.Sqrt(float64(squares)))
	}
	return x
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
		if term, ok := x.numbers[h]; ok && len(x.postings.At(int(term))) > 0 {
			m.terms = append(m.terms, uint64(len(x.postings.At(int(term))))<<32|uint64(term))
			squares += x.weight(len(x.postings.At(int(term))))
		} else {
			squares += x.weight(0)
		}
	}
	slices.Sort(m.terms)
	cosine, found, n := m.Cosine, m.Found[:cap(m.Found)], 0
	for _, term := range m.terms {
		texts := x.postings.At(int(uint32(term)))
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
