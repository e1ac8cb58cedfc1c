package index

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/bidscreen/bidscreen/internal/report"
)

const (
	// wordBytes is how much of a text is compared with a query.
	wordBytes = 64
	// startsPerText bounds the places at which a search can enter one text.
	startsPerText = 12
)

// fold keeps a text's letters and digits, in lower case and without accents, with a space between words. It also says
// where words start, which in a script without spaces is everywhere.
func fold(text string) (folded string, starts []int) {
	var b []byte
	inWord := false
	for _, r := range norm.NFKD.String(text) {
		switch wide := r >= utf8.RuneSelf; {
		case r == '\'' || r == '’' || wide && unicode.Is(unicode.Mn, r):
		case unicode.IsLetter(r) || unicode.IsNumber(r) || wide && unicode.IsMark(r):
			if !inWord && len(b) > 0 {
				b = append(b, ' ')
			}
			if !inWord || wide && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
				starts = append(starts, len(b))
			}
			b = utf8.AppendRune(b, unicode.ToLower(unicode.ToUpper(r)))
			inWord = true
		default:
			inWord = false
		}
	}
	return string(b), starts
}

func word(kind report.Kind, folded string) string {
	return string(kind[:1]) + strings.ToValidUTF8(folded[:min(len(folded), wordBytes)], "")
}

// words are an entry's texts from each of their words on, in order. A query of any length is then one range of them.
func (e *Entry) words() (words []string) {
	var texts []string
	switch {
	case e.withdrawn():
	case e.Score != nil:
		texts = []string{e.ID, e.Score.Title}
	case e.Recommendation != nil:
		texts = []string{e.ID, e.Recommendation.Title}
	case e.Kind == report.KindFirm && e.Profiled():
		texts = append(e.IDs(), e.Profile.Name)
	case e.Kind == report.KindBuyer && e.Count > 0:
		texts = []string{e.ID}
	}
	for _, text := range texts {
		folded, starts := fold(text)
		for _, start := range starts[:min(len(starts), startsPerText)] {
			words = append(words, word(e.Kind, folded[start:]))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// Search finds the firms, buyers, tenders or notices whose id, name or title has the query at the start of a word.
// Letter case, accents and punctuation do not matter.
func (x *Index) Search(kind report.Kind, query, after string, limit int) (page Page, err error) {
	folded, _ := fold(query)
	if folded == "" {
		return page, nil
	}
	prefix := word(kind, folded)
	last := prefix
	var n int64
	if after != "" {
		if _, err := fmt.Sscanf(after, "%d_%x", &n, &last); err != nil || !strings.HasPrefix(last, prefix) {
			return page, &CursorError{after}
		}
	}
	read := 0
	err = x.readers.each(func(rows *sql.Rows) error {
		read++
		if read > limit {
			page.Next = fmt.Sprintf("%d_%x", n, last)
			return nil
		}
		e, err := x.scan(rows, &last, &n)
		if !slices.ContainsFunc(page.Entries, func(seen *Entry) bool { return seen.n == n }) {
			page.Entries = append(page.Entries, e)
		}
		return err
	}, "SELECT "+entryColumns+`, w.word, w.n FROM words w CROSS JOIN entries e ON e.n = w.n
		WHERE (w.word, w.n) > (?, ?) AND w.word < ? ORDER BY w.word, w.n LIMIT ? + 1`, last, n, prefix+string(unicode.MaxRune), limit)
	return page, err
}
