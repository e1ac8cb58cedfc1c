package index

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/report"
)

// Batch gathers changes, so that an entry that changes several times is written once. After its first error it does
// nothing more.
type Batch struct {
	x       *Index
	ctx     context.Context
	err     error
	changes map[report.Ref]*change
	order   []*change
	months  map[monthKey]*report.Month // what to add to each
	last    int64                      // the highest entry number
}

type change struct {
	Entry
	before     Entry
	superseded []report.Revision
	newVerdict bool      // a verdict on it has come
	verdicts   []*change // those on it that this batch adds
}

// Write makes the changes of fill in one transaction: all of them or none.
func (x *Index) Write(ctx context.Context, fill func(*Batch)) error {
	x.writing.Lock()
	defer x.writing.Unlock()
	// The writer has one connection, so plain statements make a transaction, and stay compiled.
	if err := x.writer.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	b := &Batch{x: x, ctx: ctx, changes: map[report.Ref]*change{}, months: map[monthKey]*report.Month{}}
	b.fail(x.writer.each(func(rows *sql.Rows) error { return rows.Scan(&b.last) }, "SELECT ifnull(max(n), 0) FROM entries"))
	fill(b)
	b.count()
	b.storeAll()
	b.label()
	b.exec("COMMIT")
	if b.err != nil {
		return errors.Join(b.err, x.writer.exec("ROLLBACK"))
	}
	x.queue.update(b.order)
	x.changes.Add(1)
	return nil
}

func (b *Batch) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *Batch) exec(query string, args ...any) {
	if b.err == nil {
		b.err = b.x.writer.exec(query, args...)
	}
}

func (b *Batch) change(r report.Ref) *change {
	if c := b.changes[r]; c != nil {
		return c
	}
	e, err := b.x.get(b.x.writer, r)
	b.fail(err)
	c := &change{Entry: *e, before: *e}
	if c.n == 0 {
		b.last++
		c.n = b.last
	}
	b.changes[r] = c
	b.order = append(b.order, c)
	return c
}

// tally adds an entry to the running counts, or with a sign of -1 takes it away.
func (b *Batch) tally(e *Entry, sign int) {
	for _, r := range e.countedIn() {
		b.change(r).Count += sign
	}
	if e.Score != nil && !e.withdrawn() {
		key := monthKey{e.Market, report.MonthNumber(e.Score.Date)}
		if b.months[key] == nil {
			b.months[key] = &report.Month{}
		}
		b.months[key].Count(e.Score, sign)
	}
}

// count moves the running counts from what each entry was to what it is.
func (b *Batch) count() {
	for _, c := range b.order {
		if c.Score != c.before.Score || c.Recommendation != c.before.Recommendation {
			b.tally(&c.before, -1)
			b.tally(&c.Entry, 1)
		}
	}
	for key, m := range b.months {
		if b.err == nil && *m != (report.Month{}) {
			b.err = addMonth(b.x.writer, key, m)
		}
	}
}

// rowChange is a row to add to lists or words, or to remove.
type rowChange[T any] struct {
	key  T
	n    int64
	gone bool
}

// differences appends what turns one sorted set into another.
func differences[T any](all []rowChange[T], n int64, before, now []T, compare func(a, b T) int) []rowChange[T] {
	for _, key := range before {
		if _, kept := slices.BinarySearchFunc(now, key, compare); !kept {
			all = append(all, rowChange[T]{key: key, n: n, gone: true})
		}
	}
	for _, key := range now {
		if _, had := slices.BinarySearchFunc(before, key, compare); !had {
			all = append(all, rowChange[T]{key: key, n: n})
		}
	}
	return all
}

// storeAll writes the entries, and then their placements and words in the order of the B-trees, which touches each page once.
func (b *Batch) storeAll() {
	var placements []rowChange[placement]
	var words []rowChange[string]
	for _, c := range b.order {
		if c.Entry.same(&c.before) && c.superseded == nil {
			continue
		}
		b.store(c)
		if c.Score != nil && c.Score == c.before.Score {
			continue
		}
		placements = differences(placements, c.n, c.before.placements(), c.placements(), placement.compare)
		words = differences(words, c.n, c.before.words(), c.words(), strings.Compare)
	}
	slices.SortFunc(placements, func(a, b rowChange[placement]) int { return a.key.compare(b.key) })
	for _, s := range placements {
		query := "INSERT INTO lists VALUES (?, ?, ?, ?)"
		if s.gone {
			query = "DELETE FROM lists WHERE (list, place, tie, n) = (?, ?, ?, ?)"
		}
		b.exec(query, int64(s.key.list), s.key.place, s.key.tie, s.n)
	}
	slices.SortFunc(words, func(a, b rowChange[string]) int { return strings.Compare(a.key, b.key) })
	for _, w := range words {
		query := "INSERT INTO words VALUES (?, ?)"
		if w.gone {
			query = "DELETE FROM words WHERE (word, n) = (?, ?)"
		}
		b.exec(query, w.key, w.n)
	}
}

func (e *Entry) same(o *Entry) bool {
	return e.n == o.n && e.Count == o.Count && e.position == o.position && e.At.Equal(o.At) && e.Profile == o.Profile && slices.Equal(e.body, o.body)
}

func (b *Batch) store(c *change) {
	if c.before.n == 0 {
		b.exec("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, '', ?, ?)",
			c.n, c.Text(), string(c.Kind), c.Market, c.ID, c.Count, c.At.UnixMilli(), c.position, c.raised, c.body, c.profile)
	} else {
		b.exec("UPDATE entries SET count = ?, at = ?, position = ?, raised = ?, body = ?, profile = ? WHERE n = ?",
			c.Count, c.At.UnixMilli(), c.position, c.raised, c.body, c.profile, c.n)
	}
	for _, r := range c.superseded {
		b.exec("INSERT OR IGNORE INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
			c.n, r.Version.String(), r.At.UnixMilli(), string(r.Status), r.Score, r.Model, r.Bids, r.Stake)
	}
}

// label gives each subject whose verdicts may have changed the label of the first on its list. A firm's are those under all its ids
// and spellings.
func (b *Batch) label() {
	for _, c := range b.order {
		if c.Kind == report.KindFirm && c.newVerdict && b.err == nil {
			firm, err := b.x.resolve(b.x.writer, c.Ref)
			b.fail(err)
			b.change(firm.Ref).newVerdict = true
		}
	}
	for _, c := range b.order {
		if b.err == nil && (c.newVerdict || c.respelled()) {
			b.relabel(c)
		}
	}
}

func (b *Batch) relabel(c *change) {
	lists, err := b.x.listsOf(b.x.writer, &c.Entry.Entry, VerdictsOn)
	b.fail(err)
	latest, err := b.x.list(b.x.writer, lists, "", 1)
	b.fail(err)
	c.Label = ""
	if len(latest.Entries) > 0 {
		c.Label = latest.Entries[0].Verdict.Label
	}
	if c.Label != c.before.Label {
		b.exec("UPDATE entries SET label = ? WHERE n = ?", string(c.Label), c.n)
	}
}
