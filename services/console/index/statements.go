package index

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// statements runs SQL that is compiled once. Every query is short, so none takes a context, which would cost the
// driver a goroutine a call.
type statements struct {
	db       *sql.DB
	prepared sync.Map
	damaged  *atomic.Bool
}

func (s *statements) prepare(query string) (*sql.Stmt, error) {
	if known, ok := s.prepared.Load(query); ok {
		return known.(*sql.Stmt), nil
	}
	statement, err := s.db.Prepare(query)
	if err == nil {
		s.prepared.Store(query, statement)
	}
	return statement, err
}

func (s *statements) exec(query string, args ...any) error {
	statement, err := s.prepare(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return s.checkDamage(err)
}

func (s *statements) each(scan func(*sql.Rows) error, query string, args ...any) error {
	statement, err := s.prepare(query)
	if err != nil {
		return s.checkDamage(err)
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return s.checkDamage(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return s.checkDamage(rows.Err())
}

func (s *statements) checkDamage(err error) error {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok && failure.Code()&0xff == sqlite3.SQLITE_CORRUPT {
		return s.markDamaged(err)
	}
	return err
}

func (s *statements) markDamaged(cause error) error {
	s.damaged.Store(true)
	return fmt.Errorf("the console's index is damaged, and will be rebuilt at the next start: %w", cause)
}

// rowsAtOnce is how many rows one statement takes, where there are many. More gain nothing.
const rowsAtOnce = 64

// inBulk runs a statement over rows of the given width, whose values follow each other in args. Its %s stands for the rows.
func inBulk(query string, width int, args []any, run func(query string, args ...any) error) error {
	row := "(?" + strings.Repeat(", ?", width-1) + ")"
	for rows := rowsAtOnce; len(args) > 0; rows /= 4 { // a few sizes, as each is compiled
		if len(args) < rows*width {
			continue
		}
		statement := fmt.Sprintf(query, row+strings.Repeat(", "+row, rows-1))
		for ; len(args) >= rows*width; args = args[rows*width:] {
			if err := run(statement, args[:rows*width]...); err != nil {
				return err
			}
		}
	}
	return nil
}
