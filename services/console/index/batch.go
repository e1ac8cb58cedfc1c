package index

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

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
	// stored has the entries that were looked up ahead, with their events not yet decoded.
	stored         map[report.Ref]*Entry
	tenderProfiles []waitingProfile
	profileRows    []any
	last           int64 // the highest entry number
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
	b := &Batch{x: x, ctx: ctx, changes: map[report.Ref]*change{}, stored: map[report.Ref]*Entry{}, months: map[monthKey]*report.Month{}}
	b.fail(x.writer.each(func(rows *sql.Rows) error { return rows.Scan(&b.last) }, "SELECT ifnull(max(n), 0) FROM entries"))
	fill(b)
	b.takeTenderProfiles()
	b.count()
	b.storeAll()
	b.label()
	b.exec("COMMIT")
	if b.err != nil {
		clear(x.knownNames)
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

// expect looks up many entries at once, which costs a fraction of looking up each when it changes.
func (b *Batch) expect(refs []report.Ref) {
	var keys []any
	wanted := make(map[string]report.Ref, len(refs))
	for _, r := range refs {
		if b.stored[r] == nil {
			b.stored[r] = unknown
			key := r.Text()
			wanted[key] = r
			keys = append(keys, key)
		}
	}
	var key string
	b.eachInBulk("SELECT "+entryColumns+", e.key FROM (VALUES %s) k CROSS JOIN entries e ON e.key = k.column1", keys, func(rows *sql.Rows) error {
		e, err := scanUndecoded(rows, &key)
		if err == nil {
			b.stored[wanted[key]] = e
		}
		return err
	})
}

// eachInBulk runs a query for many keys.
func (b *Batch) eachInBulk(query string, keys []any, scan func(*sql.Rows) error) {
	b.fail(inBulk(query, 1, keys, func(query string, args ...any) error { return b.x.writer.each(scan, query, args...) }))
}

// unknown stands for every entry that was looked up and not found.
var unknown = &Entry{}

// lookUp returns an entry as it is stored, with its events not decoded.
func (b *Batch) lookUp(r report.Ref) *Entry {
	if b.stored[r] == nil {
		b.expect([]report.Ref{r})
	}
	if e := b.stored[r]; e != unknown {
		return e
	}
	return &Entry{}
}

func (b *Batch) change(r report.Ref) *change {
	if c := b.changes[r]; c != nil {
		return c
	}
	e := b.lookUp(r)
	b.fail(b.x.decodeEvents(e))
	e.Ref = r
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
	counted := map[report.Ref]bool{}
	for _, c := range b.order {
		for _, r := range c.countedIn() {
			counted[r] = true
		}
	}
	b.expect(slices.Collect(maps.Keys(counted)))
	for _, c := range b.order {
		if c.Score != c.before.Score || c.Recommendation != c.before.Recommendation {
			b.tally(&c.before, -1)
			b.tally(&c.Entry, 1)
		}
	}
	for key, m := range b.months {
		if b.err == nil && !m.Empty() {
			b.err = addMonth(b.x.writer, key, m)
		}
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
