package index

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// layout numbers the tables, and all that decides what goes in them. An index of another layout is rebuilt.
const layout = 7

const tables = `
CREATE TABLE owner (layout INTEGER, prefix TEXT);
CREATE TABLE offsets (topic TEXT, part INTEGER, last INTEGER, digest INTEGER, PRIMARY KEY (topic, part)) WITHOUT ROWID;
CREATE TABLE entries (
	n INTEGER PRIMARY KEY, key TEXT UNIQUE, kind TEXT, market TEXT, name TEXT, count INTEGER,
	at INTEGER, position INTEGER, raised INTEGER, label TEXT DEFAULT '', body BLOB);
CREATE TABLE profiles (n INTEGER PRIMARY KEY, version TEXT, body BLOB);
CREATE INDEX counted ON entries (kind, market, count) WHERE count > 0;
CREATE INDEX queued ON entries (n) WHERE raised > 0 OR kind = 'firm' AND label != '';
CREATE TABLE lists (list INTEGER, place INTEGER, tie INTEGER, n INTEGER, PRIMARY KEY (list, place, tie, n)) WITHOUT ROWID;
CREATE TABLE runs (run INTEGER PRIMARY KEY, keys INTEGER);
CREATE TABLE blocks (run INTEGER, last BLOB, keys BLOB, UNIQUE (run, last));
CREATE TABLE revisions (
	n INTEGER, version TEXT, at INTEGER, status TEXT, score REAL, model TEXT, bids INTEGER, stake TEXT, body BLOB,
	PRIMARY KEY (n, version)) WITHOUT ROWID;
CREATE TABLE months (
	market TEXT, month INTEGER, tenders INTEGER, flagged INTEGER, unassessed INTEGER, spreads BLOB,
	PRIMARY KEY (market, month)) WITHOUT ROWID;`

// fileSettings stay with the file. Each page that is written costs several system calls, and the usual size holds only four scores.
const fileSettings = `PRAGMA page_size = 16384; PRAGMA journal_mode = WAL;`

const deleteAll = `DELETE FROM offsets; DELETE FROM entries; DELETE FROM profiles; DELETE FROM lists;
DELETE FROM runs; DELETE FROM blocks; DELETE FROM revisions; DELETE FROM months;`

// Config says where an index is kept and what it is of.
type Config struct {
	// Path is the file. If it is empty, or another process has it, a temporary one serves until Close.
	Path  string
	Codec *wire.Codec
	Log   *zap.Logger
}

// Index is safe for concurrent use.
type Index struct {
	config  Config
	release func() error
	readers *statements
	writer  *statements
	writing sync.Mutex
	// knownNames are bidders' names that have an entry. Only the writer uses it.
	knownNames map[report.Ref]bool
	queue      queue
	changes    atomic.Int64
	behind     atomic.Bool
	damaged    atomic.Bool
}

// PlaceError means that the index cannot be kept where Config.Path says.
type PlaceError struct{ Err error }

func (e *PlaceError) Error() string { return "the console's index: " + e.Err.Error() }

func (e *PlaceError) Unwrap() error { return e.Err }

// Open opens an index. It starts an empty one where the file is missing, damaged, or of another layout or prefix.
func Open(c Config) (*Index, error) {
	x := &Index{config: c, knownNames: map[report.Ref]bool{}}
	if err := x.lockFile(); err != nil {
		return nil, &PlaceError{err}
	}
	err := x.connect()
	if err != nil {
		c.Log.Info("rebuilding the console's index", zap.String("because", err.Error()))
		err = x.rebuild()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the console's index %s: %w", x.config.Path, err), x.Close())
	}
	return x, nil
}

func (x *Index) rebuild() error {
	if err := x.disconnect(); err != nil {
		return err
	}
	if err := x.remove(); err != nil {
		return err
	}
	return x.connect()
}

func (x *Index) lockFile() error {
	if path := x.config.Path; path != "" {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		// The path may be mistyped, and what it names is deleted if it is no index of this layout.
		if _, err := os.Stat(path); err == nil {
			if _, err := os.Stat(path + ".lock"); err != nil {
				return fmt.Errorf("%s exists, and has no %s.lock to show that a console made it", path, filepath.Base(path))
			}
		}
		lock := flock.New(path + ".lock")
		if held, err := lock.TryLock(); held || err != nil {
			x.release = lock.Close
			return err
		}
		x.config.Log.Info("another console has the index, so this one builds a temporary one", zap.String("index", path))
	}
	dir, err := os.MkdirTemp("", "bidscreen-index-")
	x.config.Path = filepath.Join(dir, "index.db")
	x.release = func() error { return os.RemoveAll(dir) }
	return err
}

func (x *Index) connect() error {
	// SQLite gives its side files the mode of the main one.
	file, err := os.OpenFile(x.config.Path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil {
		err = file.Chmod(0o600)
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if x.writer, err = x.openPool(1, "synchronous(NORMAL)", "cache_size(-65536)", "wal_autocheckpoint(4096)"); err != nil {
		return err
	}
	if x.readers, err = x.openPool(8, "query_only(1)"); err != nil {
		return err
	}
	if info.Size() == 0 {
		if _, err := x.writer.db.Exec(fileSettings+"BEGIN;"+tables+"INSERT INTO owner VALUES (?, ?); COMMIT", layout, x.config.Codec.Prefix); err != nil {
			return err
		}
	}
	var found int
	var prefix string
	if err := x.writer.db.QueryRow("SELECT layout, prefix FROM owner").Scan(&found, &prefix); err != nil {
		return err
	}
	if found != layout || prefix != x.config.Codec.Prefix {
		return fmt.Errorf("it has layout %d and the topics of the prefix %q", found, prefix)
	}
	return x.loadQueue()
}

func (x *Index) openPool(connections int, pragmas ...string) (*statements, error) {
	options := url.Values{"_pragma": append(pragmas, "busy_timeout(10000)")}
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(x.config.Path)+"?"+options.Encode())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &statements{db: db, damaged: &x.damaged}, nil
}

func (x *Index) disconnect() (err error) {
	for _, s := range []*statements{x.readers, x.writer} {
		if s != nil {
			err = errors.Join(err, s.db.Close())
		}
	}
	return err
}

func (x *Index) remove() error {
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Remove(x.config.Path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	x.damaged.Store(false)
	return nil
}

// Close closes the index. It deletes one that proved damaged, so that the next start rebuilds it.
func (x *Index) Close() error {
	err := x.disconnect()
	if x.damaged.Load() {
		err = errors.Join(err, x.remove())
	}
	return errors.Join(err, x.release())
}

// empty forgets everything.
func (x *Index) empty() error {
	x.writing.Lock()
	defer x.writing.Unlock()
	if _, err := x.writer.db.Exec("BEGIN;" + deleteAll + "COMMIT"); err != nil {
		return err
	}
	clear(x.knownNames)
	x.changes.Add(1)
	return x.loadQueue()
}

// Changes grows whenever something is written.
func (x *Index) Changes() int64 { return x.changes.Load() }

// Behind reports whether events are waiting to be indexed.
func (x *Index) Behind() bool { return x.behind.Load() }
