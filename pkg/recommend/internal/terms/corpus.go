package terms

import "github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"

// Corpus is texts cut into folded words. Cutting is most of the work of indexing, so a corpus can be stored.
type Corpus struct {
	words columns.Texts        // in order of first appearance
	texts columns.Lists[int32] // each text's words
	// scales has, for each text, one over its length among all the texts. It is empty until the corpus is stored.
	scales []float32
}

// NewCorpus cuts up texts.
func NewCorpus(texts *columns.Texts) *Corpus {
	c, numbers := &Corpus{}, make(map[string]int32, texts.Len())
	var words []string
	var numbered []int32
	for i := range texts.Len() {
		numbered = numbered[:0]
		for word := range wordsOf(texts.At(i)) {
			number, seen := numbers[word]
			if !seen {
				number = int32(len(words))
				numbers[word] = number
				words = append(words, word)
			}
			numbered = append(numbered, number)
		}
		c.texts.Append(numbered...)
	}
	c.words = columns.TextsOf(len(words), func(i int) string { return words[i] })
	return c
}

// Code writes or reads a corpus of so many texts.
func (c *Corpus) Code(coder *columns.Coder, texts int) {
	if coder.Writing() && len(c.scales) == 0 {
		c.scales = c.Index(texts).scales
	}
	coder.Texts(&c.words)
	columns.Nested(coder, &c.texts)
	columns.Rows(coder, texts, &c.scales)
	coder.References(c.texts.Items, c.words.Len())
	coder.Require(c.texts.Len() == texts, "the words of the titles")
}

// terms numbers the terms of all words in order of first appearance, and lists each word's.
func (c *Corpus) terms() (numbers map[uint64]int32, ofWords columns.Lists[int32]) {
	numbers = make(map[uint64]int32, 2*c.words.Len())
	var hashes []uint64
	var numbered []int32
	for word := range c.words.Len() {
		hashes, numbered = appendTerms(hashes[:0], c.words.At(word)), numbered[:0]
		for _, h := range hashes {
			term, seen := numbers[h]
			if !seen {
				term = int32(len(numbers))
				numbers[h] = term
			}
			numbered = append(numbered, term)
		}
		ofWords.Append(numbered...)
	}
	return numbers, ofWords
}
