package index

import (
	"bytes"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// differences calls each for what turns one sorted set into another.
func differences[T any](before, now []T, compare func(a, b T) int, each func(key T, gone bool)) {
	for _, key := range before {
		if _, kept := slices.BinarySearchFunc(now, key, compare); !kept {
			each(key, true)
		}
	}
	for _, key := range now {
		if _, had := slices.BinarySearchFunc(before, key, compare); !had {
			each(key, false)
		}
	}
}

// writes gathers what a batch adds, so that each table is written in bulk.
type writes struct {
	entries, listRows []any
	postings          []posting
}

// entryWidth counts the columns that a new entry is given, and usualKeys is a little more than a tender has.
const entryWidth, usualKeys = 10, 16

// storeAll writes the entries that have changed, with their placements and words.
func (b *Batch) storeAll() {
	w := writes{entries: make([]any, 0, entryWidth*len(b.order)), postings: make([]posting, 0, usualKeys*len(b.order))}
	for _, c := range b.order {
		b.store(c, &w)
		if c.Entry.same(&c.before) || c.Score != nil && c.Score == c.before.Score {
			continue
		}
		differences(c.before.placements(), c.placements(), placement.compare, func(p placement, gone bool) {
			switch {
			case p.list&ofTenders != 0:
				w.postings = append(w.postings, posting{place{p.place, p.tie, c.n}.key(p.list), gone})
			case gone:
				b.exec("DELETE FROM lists WHERE (list, place, tie, n) = (?, ?, ?, ?)", int64(p.list), p.place, p.tie, c.n)
			default:
				w.listRows = append(w.listRows, int64(p.list), p.place, p.tie, c.n)
			}
		})
		differences(c.before.words(), c.words(), strings.Compare, func(word string, gone bool) {
			w.postings = append(w.postings, posting{c.wordKey(word), gone})
		})
	}
	b.execInBulk("INSERT OR FAIL INTO entries (n, key, kind, market, name, count, at, position, raised, body) VALUES %s", entryWidth, w.entries)
	b.storeProfiles()
	b.execInBulk("INSERT OR FAIL INTO lists VALUES %s", 4, w.listRows)
	if b.err == nil {
		b.err = addRun(b.x.writer, w.postings)
	}
}

// execInBulk runs a statement on many rows. An insert says OR FAIL, which spares SQLite a journal for undoing that statement alone.
func (b *Batch) execInBulk(query string, width int, args []any) {
	if b.err == nil {
		b.err = inBulk(query, width, args, b.x.writer.exec)
	}
}

func (e *Entry) same(o *Entry) bool { return e.sameRow(o) && e.Profile == o.Profile }

func (e *Entry) sameRow(o *Entry) bool {
	return e.n == o.n && e.Count == o.Count && e.position == o.position && e.raised == o.raised && e.At.Equal(o.At) && bytes.Equal(e.body, o.body)
}

func (b *Batch) store(c *change, w *writes) {
	if c.before.n == 0 {
		w.entries = append(w.entries, c.n, c.Text(), string(c.Kind), c.Market, c.ID, int64(c.Count), c.At.UnixMilli(), c.position, c.raised, c.body)
	} else if !c.sameRow(&c.before) {
		b.exec("UPDATE entries SET count = ?, at = ?, position = ?, raised = ?, body = ? WHERE n = ?",
			c.Count, c.At.UnixMilli(), c.position, c.raised, c.body, c.n)
	}
	if c.Profile != c.before.Profile {
		b.addProfile(c.n, c.Profile, c.profile)
	}
	for _, r := range c.superseded {
		var body []byte // only where the opening has changed, so that a rescoring stores no copy of it
		if r.Version.Content != c.Score.Version.Content {
			body = bytesOf(b, wire.Scores, r.Data, kafka.Record{})
		}
		b.exec("INSERT OR IGNORE INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
			c.n, r.Version.String(), r.At.UnixMilli(), string(r.Status), r.Score, r.Model, r.Bids, r.Stake, body)
	}
}
