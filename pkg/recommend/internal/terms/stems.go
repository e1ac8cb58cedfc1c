package terms

import "github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"

// Stems numbers the openings of words, so that “Boden” and “Bodens” have one number. It is for corpora that must agree.
type Stems map[string]int32

// A stem is the first stemLetters of a word that has at least leastLetters.
const leastLetters, stemLetters = 4, 5

func stemOf(word string) string {
	letters := []rune(word)
	if len(letters) == 0 || classOf(letters[0]) == digit || classOf(letters[0]) == letter && len(letters) < leastLetters {
		return ""
	}
	if classOf(letters[0]) == dense {
		return string(letters[:min(len(letters), denseGram)])
	}
	return string(letters[:min(len(letters), stemLetters)])
}

// Stems returns those of all the corpus's words.
func (c *Corpus) Stems() Stems {
	stems := Stems{}
	for word := range c.words.Len() {
		stem := stemOf(c.words.At(word))
		if _, seen := stems[stem]; !seen && stem != "" {
			stems[stem] = int32(len(stems))
		}
	}
	return stems
}

// Mentions lists, for each of the first n texts, which of the stems it has.
func (c *Corpus) Mentions(stems Stems, n int) (all columns.Lists[int32]) {
	ofWords := make([]int32, c.words.Len())
	for word := range ofWords {
		stem, known := stems[stemOf(c.words.At(word))]
		if !known {
			stem = -1
		}
		ofWords[word] = stem
	}
	var found []int32
	for i := range n {
		found = found[:0]
		for _, word := range c.texts.At(i) {
			if ofWords[word] >= 0 {
				found = append(found, ofWords[word])
			}
		}
		all.Append(found...)
	}
	return all
}
