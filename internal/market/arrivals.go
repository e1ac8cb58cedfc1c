package market

import "github.com/bidscreen/bidscreen/pkg/tender"

// Arrivals holds the scores that arrive while another goroutine reviews a book, so that their flags need not wait. It only
// reads the book.
type Arrivals struct {
	// Scores are to be added to the book once the review has ended. Their flags have been given already.
	Scores []tender.Score

	book     *Book
	versions map[tender.Key]tender.Version
	board    Board
}

// Arrivals returns an empty set of arrivals. It is valid until the book's next Add.
func (b *Book) Arrivals() *Arrivals {
	return &Arrivals{book: b, versions: map[tender.Key]tender.Version{}}
}

// Add returns the flag that Book.Add would. It keeps what the score points to.
func (a *Arrivals) Add(s *tender.Score) *tender.Flag {
	version, known := a.versions[s.Key]
	if m := a.book.markets[s.Market]; m != nil && !known {
		version, known = m.ledger.Version(s.Key)
		a.board.Copy(&m.board, s.Key)
	}
	if known && s.Version.Compare(version) <= 0 {
		return nil
	}
	a.Scores = append(a.Scores, *s)
	a.versions[s.Key] = s.Version
	return a.board.Apply(s)
}
