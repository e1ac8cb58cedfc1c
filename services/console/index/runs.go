package index

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
)

// A tender has some fifteen keys, on lists and under search words, and they fall all over the order of keys. A row for each cost
// most of the time of indexing, and dirtied most pages of its B-tree in every batch. So each batch writes its keys as one sorted
// run, in blocks, and runs are merged as they pile up. A run never changes. Of a key in several runs, the newest holds.
const (
	// blockBytes is about a hundred keys, which is what a page needs of a list.
	blockBytes = 2000
	// A run is merged with the newer ones once they have mergeRatio times its keys. A key is then written again each time
	// that the index grows fourfold, and a million tenders make about a dozen runs.
	mergeRatio = 3
	// A run of fewer than smallRun keys is merged with the very next, which costs less than reading it apart.
	smallRun = 500
)

// posting adds a key, or takes it away.
type posting struct {
	key  string
	gone bool
}

type run struct{ id, keys int64 }

// runsOf lists the runs, the oldest first.
func runsOf(s *statements) (runs []run, err error) {
	err = s.each(func(rows *sql.Rows) error {
		var r run
		err := rows.Scan(&r.id, &r.keys)
		runs = append(runs, r)
		return err
	}, "SELECT run, keys FROM runs ORDER BY run")
	return runs, err
}

// addRun stores postings, of which no two have one key.
func addRun(s *statements, postings []posting) error {
	if len(postings) == 0 {
		return nil
	}
	runs, err := runsOf(s)
	if err != nil {
		return err
	}
	fresh := sorted(postings)
	kept := keptRuns(runs, int64(len(postings)))
	out := runWriter{to: s, dropsGone: kept == 0}
	if len(runs) > 0 {
		out.id = runs[len(runs)-1].id + 1
	}
	if err := merge(append(readersOf(s, runs[kept:]), &runReader{unread: fresh.bytes}), nil, out.add); err != nil {
		return err
	}
	for _, merged := range runs[kept:] {
		if err := s.exec("DELETE FROM blocks WHERE run = ?1; DELETE FROM runs WHERE run = ?1", merged.id); err != nil {
			return err
		}
	}
	return out.finish()
}

// sorted puts postings in one block. Their keys lie all over memory, so it compares the first bytes of each, kept side by side, where
// those differ.
func sorted(postings []posting) (all block) {
	type start struct {
		first, second uint64
		of            *posting
	}
	starts, size := make([]start, len(postings)), 0
	for i := range postings {
		var head [16]byte
		copy(head[:], postings[i].key)
		starts[i] = start{binary.BigEndian.Uint64(head[:]), binary.BigEndian.Uint64(head[8:]), &postings[i]}
		size += len(postings[i].key)
	}
	slices.SortFunc(starts, func(a, b start) int {
		switch {
		case a.first != b.first:
			return cmp.Compare(a.first, b.first)
		case a.second != b.second:
			return cmp.Compare(a.second, b.second)
		}
		return strings.Compare(a.of.key, b.of.key)
	})
	all.bytes = make([]byte, 0, size)
	for _, s := range starts {
		all.add([]byte(s.of.key), s.of.gone)
	}
	return all
}

// keptRuns counts the oldest runs that stay as they are when so many keys are added.
func keptRuns(runs []run, newer int64) int {
	kept := len(runs)
	for i, r := range slices.Backward(runs) {
		if r.keys < smallRun || newer >= mergeRatio*r.keys {
			kept = i
		}
		newer += r.keys
	}
	return kept
}

var errEnough = errors.New("enough keys were read")

// keysFrom returns up to limit keys that have a prefix, in order, starting at from.
func keysFrom(s *statements, prefix, from string, limit int) ([]string, error) {
	runs, err := runsOf(s)
	for err == nil {
		var keys []string
		err = merge(readersOf(s, runs), []byte(from), func(key []byte, gone bool) error {
			if len(keys) == limit || !bytes.HasPrefix(key, []byte(prefix)) {
				return errEnough
			}
			if !gone {
				keys = append(keys, string(key))
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			break
		}
		// A run that was merged away meanwhile will have seemed to end early.
		read := runs
		runs, err = runsOf(s)
		if slices.Equal(read, runs[:min(len(read), len(runs))]) {
			return keys, err
		}
	}
	return nil, err
}

// merge gives each key from the given one on, in order, as the last of the readers that has it does.
func merge(readers []*runReader, from []byte, each func(key []byte, gone bool) error) error {
	for _, r := range readers {
		if err := r.seek(from); err != nil {
			return err
		}
	}
	for {
		var first *runReader
		for _, r := range readers {
			if r.ended {
				continue
			}
			order := -1
			if first != nil {
				order = bytes.Compare(r.key, first.key)
			}
			if order == 0 {
				if err := first.next(); err != nil {
					return err
				}
			}
			if order <= 0 {
				first = r
			}
		}
		if first == nil {
			return nil
		}
		if err := each(first.key, first.gone); err != nil {
			return err
		}
		if err := first.next(); err != nil {
			return err
		}
	}
}

// block holds rising keys. Each is the length that it shares with the one before, twice the length of the rest plus one if the key
// is gone, and the rest.
type block struct{ bytes, last []byte }

func (b *block) add(key []byte, gone bool) {
	shared, most := 0, min(len(key), len(b.last))
	for shared+8 <= most && binary.NativeEndian.Uint64(key[shared:]) == binary.NativeEndian.Uint64(b.last[shared:]) {
		shared += 8
	}
	for shared < most && key[shared] == b.last[shared] {
		shared++
	}
	rest := uint64(len(key)-shared) << 1
	if gone {
		rest++
	}
	b.bytes = append(binary.AppendUvarint(binary.AppendUvarint(b.bytes, uint64(shared)), rest), key[shared:]...)
	b.last = append(b.last[:shared], key[shared:]...)
}

// runWriter makes a run of rising keys.
type runWriter struct {
	run
	to *statements
	// dropsGone is true of the oldest run, below which there is nothing to take away.
	dropsGone bool
	block     block
}

func (w *runWriter) add(key []byte, gone bool) error {
	if gone && w.dropsGone {
		return nil
	}
	w.keys++
	w.block.add(key, gone)
	if len(w.block.bytes) < blockBytes {
		return nil
	}
	return w.flush()
}

func (w *runWriter) flush() error {
	if len(w.block.bytes) == 0 {
		return nil
	}
	err := w.to.exec("INSERT INTO blocks VALUES (?, ?, ?)", w.id, w.block.last, w.block.bytes)
	w.block = block{w.block.bytes[:0], w.block.last[:0]}
	return err
}

func (w *runWriter) finish() error {
	if err := w.flush(); err != nil {
		return err
	}
	return w.to.exec("INSERT INTO runs VALUES (?, ?)", w.id, w.keys)
}

// runReader stands at one key of a run.
type runReader struct {
	from        *statements // nil where unread is all that there is
	id          int64
	unread, key []byte
	gone, ended bool
}

func readersOf(s *statements, runs []run) (readers []*runReader) {
	for _, r := range runs {
		readers = append(readers, &runReader{from: s, id: r.id})
	}
	return readers
}

// seek goes to the first key that is not below the given one.
func (r *runReader) seek(key []byte) error {
	err := r.load(key)
	for err == nil {
		err = r.next()
		if r.ended || bytes.Compare(r.key, key) >= 0 {
			break
		}
	}
	return err
}

// load reads the first block that reaches a key, if there is one.
func (r *runReader) load(key []byte) error {
	if r.from == nil {
		return nil
	}
	err := r.from.each(func(rows *sql.Rows) error { return rows.Scan(&r.unread) },
		"SELECT keys FROM blocks WHERE run = ? AND last >= ifnull(?, x'') ORDER BY last LIMIT 1", r.id, key)
	if len(r.unread) == 0 {
		r.from = nil
	}
	return err
}

func (r *runReader) next() error {
	if len(r.unread) == 0 {
		if err := r.load(append(r.key, 0)); err != nil {
			return err
		}
	}
	if len(r.unread) == 0 {
		r.ended = true
		return nil
	}
	shared, n := binary.Uvarint(r.unread)
	rest, m := binary.Uvarint(r.unread[max(n, 0):])
	if n <= 0 || m <= 0 || shared > uint64(len(r.key)) || rest>>1 > uint64(len(r.unread)-n-m) {
		return r.from.markDamaged(errors.New("a block of keys is cut short"))
	}
	end := n + m + int(rest>>1)
	r.key = append(r.key[:shared], r.unread[n+m:end]...)
	r.gone = rest&1 == 1
	r.unread = r.unread[end:]
	return nil
}
