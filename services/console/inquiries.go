package console

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/services/console/index"
)

const (
	// pagePatience is how long a page waits for a market to be read. The reading goes on after that.
	pagePatience = 2 * time.Second
	// The markets that were read before the last are kept as far as they have so many tenders between them.
	mostKeptTenders = 100_000
)

// inquiries reads whole markets from the index and keeps the latest few. It reads one at a time, which bounds the memory
// that they take.
type inquiries struct {
	index   *index.Index
	ctx     context.Context // ends with the console
	cancel  context.CancelFunc
	workers sync.WaitGroup
	turn    sync.Mutex // held while a market is read

	mu       sync.Mutex
	finished []*marketReading // the latest first
	pending  map[string]*marketReading
}

// marketReading is one reading of a market. Its other fields are set once done is closed.
type marketReading struct {
	market string
	done   chan struct{}
	freshness
	inquiry *market.Inquiry
	tenders int
	err     error
}

func newInquiries(x *index.Index) *inquiries {
	q := &inquiries{index: x, pending: map[string]*marketReading{}}
	q.ctx, q.cancel = context.WithCancel(context.Background())
	return q
}

// close ends the readings, and waits for them.
func (q *inquiries) close() {
	q.mu.Lock()
	q.cancel()
	q.mu.Unlock()
	q.workers.Wait()
}

// get waits for a market until it is told to give up, and then makes do with an earlier reading if there is one.
func (q *inquiries) get(name string, giveUp <-chan time.Time) (report.Inquiry, error) {
	earlier, coming := q.find(name)
	if coming != nil {
		select {
		case <-coming.done:
			return q.answer(coming)
		case <-q.ctx.Done():
			return report.Inquiry{}, q.ctx.Err()
		case <-giveUp:
		}
	}
	if earlier == nil {
		return report.Inquiry{}, report.ErrStillReading
	}
	return q.answer(earlier)
}

func (q *inquiries) answer(r *marketReading) (report.Inquiry, error) {
	inquiry := report.Inquiry{Inquiry: r.inquiry}
	if r.changes != q.index.Changes() {
		inquiry.AsOf = r.started
	}
	return inquiry, r.err
}

// find returns a market's last reading and, unless that is fresh enough, the next, which it starts.
func (q *inquiries) find(name string) (earlier, coming *marketReading) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := slices.IndexFunc(q.finished, func(r *marketReading) bool { return r.market == name }); i >= 0 {
		earlier = q.finished[i]
		if earlier.serves(q.index) {
			return earlier, nil
		}
	}
	if q.pending[name] == nil && q.ctx.Err() == nil {
		r := &marketReading{market: name, done: make(chan struct{})}
		q.pending[name] = r
		q.workers.Go(func() {
			r.err = q.read(r)
			q.finish(r)
		})
	}
	return earlier, q.pending[name]
}

// forgetIfOutdated drops a market's reading if events have come since, and reports whether it did.
func (q *inquiries) forgetIfOutdated(name string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	before := len(q.finished)
	q.finished = slices.DeleteFunc(q.finished, func(r *marketReading) bool { return r.market == name && r.changes != q.index.Changes() })
	return len(q.finished) < before
}

func (q *inquiries) read(r *marketReading) error {
	q.turn.Lock()
	defer q.turn.Unlock()
	r.begin(q.index)
	defer r.end()
	links, err := q.index.AllLinks(r.market)
	if err != nil {
		return err
	}
	book := market.Book{Links: links, Cores: 1} // the other cores serve pages meanwhile
	if err := q.index.EachScore(q.ctx, r.market, func(s *tender.Score) { book.Add(s) }); err != nil {
		return err
	}
	r.tenders = book.Tenders()
	r.inquiry, err = book.Review(r.market).Inquiry(q.ctx)
	return err
}

func (q *inquiries) finish(r *marketReading) {
	q.mu.Lock()
	defer q.mu.Unlock()
	defer close(r.done)
	delete(q.pending, r.market)
	if r.err != nil || r.tenders == 0 {
		return
	}
	kept, tenders := []*marketReading{r}, 0
	for _, other := range q.finished {
		if other.market != r.market && tenders+other.tenders <= mostKeptTenders {
			kept = append(kept, other)
			tenders += other.tenders
		}
	}
	q.finished = kept
}

// inquiringSource is a source that can also read whole markets, and so knows any suspects.
type inquiringSource struct {
	source
	inquiries *inquiries
	deadline  time.Time // after which it waits for no market; zero to wait as long as it takes
}

// forPage returns the source for one page, which must not keep its reader waiting.
func (s inquiringSource) forPage() inquiringSource {
	s.deadline = time.Now().Add(pagePatience)
	return s
}

func (s inquiringSource) Inquiry(name string) (report.Inquiry, error) {
	if s.deadline.IsZero() {
		return s.inquiries.get(name, nil)
	}
	return s.inquiries.get(name, time.After(time.Until(s.deadline)))
}

func (s inquiringSource) Entry(r report.Ref) (*report.Entry, error) {
	suspects, named := r.Suspects()
	if !named {
		return s.source.Entry(r)
	}
	e, err := report.SuspectsEntry(s, r.Market, suspects)
	if errors.As(err, new(*market.SuspectsError)) && s.inquiries.forgetIfOutdated(r.Market) { // a firm may be newer than the reading
		e, err = report.SuspectsEntry(s, r.Market, suspects)
	}
	if err != nil {
		return nil, err
	}
	for _, id := range e.Profile.Members { // the index lacks the facts of OCDS releases, which the firms' profiles show
		firm, err := s.source.Entry(report.FirmRef(r.Market, id))
		if err != nil {
			return nil, err
		}
		if firm.Profiled() {
			report.AddTies(e.Profile, firm.Profile)
		}
	}
	return e, nil
}
