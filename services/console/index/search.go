package index

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	// wordBytes is how much of a text is compared with a query.
	wordBytes = 64
	// startsPerText bounds the places at which a search can enter one text.
	startsPerText = 32
	// numberBytes is what follows the word in a key: a byte below any letter, and the entry's number.
	numberBytes = 1 + 5
)

// umlautsSpeltOut gives the other way to type a German name without its umlauts.
var umlautsSpeltOut = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "Ä", "Ae", "Ö", "Oe", "Ü", "Ue")

func word(kind report.Kind, letters string) string {
	return string(kind[:1]) + letters[:min(len(letters), wordBytes)]
}

// wordKey puts bidders' names after the other entries with the same word. Most only repeat a firm's own, and a search for a common
// word would otherwise pass over all of them before its first firm.
func (e *Entry) wordKey(word string) string {
	var space [1 + wordBytes + numberBytes]byte
	var later byte
	if e.Kind == bidderName {
		later = 1
	}
	return string(append(append(space[:0], word...), later, byte(e.n>>32), byte(e.n>>24), byte(e.n>>16), byte(e.n>>8), byte(e.n)))
}

// texts are those by which an entry is found, as the pages show them, and the kind that it is found as.
func (e *Entry) texts() (report.Kind, []string) {
	var names []string
	kind := e.Kind
	switch {
	case e.withdrawn():
	case e.Score != nil:
		return kind, []string{e.Name(), e.Score.Title}
	case e.Recommendation != nil:
		return kind, []string{e.Name(), e.Recommendation.Title}
	case e.Kind == report.KindFirm && e.Profiled():
		names = append(e.IDs(), e.Name())
	case e.Kind == bidderName && e.n != 0:
		kind = report.KindFirm
		names = []string{wording.Firm(e.ID), e.Lot}
	case e.Kind == report.KindBuyer && e.Count > 0:
		names = []string{e.ID}
	}
	for _, name := range names {
		names = append(names, umlautsSpeltOut.Replace(name))
	}
	slices.Sort(names)
	return kind, slices.Compact(names)
}

// words are an entry's texts from each of their words on, in order. A query of any length is then one range of them.
func (e *Entry) words() (words []string) {
	kind, texts := e.texts()
	for _, text := range texts {
		searchable := tender.NewSearchable(text)
		words = slices.Grow(words, min(searchable.Words(), startsPerText))
		for start := range min(searchable.Words(), startsPerText) {
			words = append(words, word(kind, searchable.From(start)))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// firstWord is the first of an entry's words that has a prefix, or empty.
func (e *Entry) firstWord(prefix string) string {
	words := e.words()
	if i, _ := slices.BinarySearch(words, prefix); i < len(words) && strings.HasPrefix(words[i], prefix) {
		return words[i]
	}
	return ""
}

// Search finds the firms, buyers, tenders or notices whose id, name or title has the query at the start of a word.
// Letter case, accents, spaces and punctuation do not matter. A firm is found by any name that a bid gives it, and so is a consortium.
func (x *Index) Search(kind report.Kind, query, after string, limit int) (page Page, err error) {
	letters := tender.NewSearchable(query).Letters
	if letters == "" {
		return page, nil
	}
	prefix := word(kind, letters)
	from := prefix
	if after != "" {
		key, err := hex.DecodeString(after)
		from = string(key)
		if err != nil || !strings.HasPrefix(from, prefix) {
			return page, &CursorError{after}
		}
	}
	for {
		keys, err := keysFrom(x.readers, prefix, from, 2*limit+1) // a firm's name is that of its bids too
		if err != nil {
			return page, err
		}
		for _, key := range keys {
			e, err := x.foundAt(key, prefix)
			if err != nil {
				return page, err
			}
			if e == nil || slices.ContainsFunc(page.Entries, func(seen *Entry) bool { return seen.Ref == e.Ref }) {
				continue
			}
			if len(page.Entries) == limit {
				page.Next = hex.EncodeToString([]byte(key))
				return page, nil
			}
			page.Entries = append(page.Entries, e)
		}
		if len(keys) <= 2*limit {
			return page, nil
		}
		from = keys[len(keys)-1] + "\x00"
	}
}

// foundAt returns what a search finds at a key. It is nil where the search finds that at another key, or it is there no more.
func (x *Index) foundAt(key, prefix string) (*Entry, error) {
	var n int64
	for _, b := range []byte(key[len(key)-numberBytes+1:]) {
		n = n<<8 | int64(b)
	}
	e, err := x.numbered(n)
	if err != nil || e.firstWord(prefix) != key[:len(key)-numberBytes] {
		return nil, err
	}
	if e.Kind != bidderName {
		return e, nil
	}
	firm, err := x.Resolve(report.FirmRef(e.Market, e.ID))
	if err != nil || firm.firstWord(prefix) != "" {
		return nil, err
	}
	if used, err := x.isUsed(e.Ref); !used {
		return nil, err
	}
	firm.BidsAs = e.Lot
	return firm, nil
}
