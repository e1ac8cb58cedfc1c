// Package progress tells a waiting user how far long work has come. Short work prints nothing.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/bidscreen/bidscreen/internal/wording"
)

// Meter rewrites one line on a terminal, and adds a line now and then elsewhere. It is safe for concurrent use.
type Meter struct {
	w        io.Writer
	terminal bool

	mu    sync.Mutex
	due   time.Time
	shown bool
}

// New returns a meter that stays silent for its first second.
func New(w io.Writer) *Meter {
	file, ok := w.(*os.File)
	return &Meter{w: w, terminal: ok && term.IsTerminal(int(file.Fd())), due: time.Now().Add(time.Second)}
}

// Report says that a step has done so much. A total of 0 is unknown.
func (m *Meter) Report(step string, done, total int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Now().Before(m.due) {
		return
	}
	line := step + ": " + wording.Count(done)
	if total > 0 {
		line += fmt.Sprintf(" of %s (%d%%)", wording.Count(total), 100*done/total)
	}
	if m.terminal {
		fmt.Fprintf(m.w, "\r\x1b[K%s", line)
		m.due = time.Now().Add(100 * time.Millisecond)
		m.shown = true
	} else {
		fmt.Fprintln(m.w, line)
		m.due = time.Now().Add(3 * time.Second)
	}
}

// Step returns Report for one step.
func (m *Meter) Step(step string) func(done, total int) {
	return func(done, total int) { m.Report(step, done, total) }
}

// Clear wipes the line, so that other output can follow.
func (m *Meter) Clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.shown {
		fmt.Fprint(m.w, "\r\x1b[K")
		m.shown = false
	}
}

// Clearing returns w such that each write wipes the line first.
func (m *Meter) Clearing(w io.Writer) io.Writer { return clearing{m, w} }

type clearing struct {
	meter *Meter
	w     io.Writer
}

func (c clearing) Write(p []byte) (int, error) {
	c.meter.Clear()
	return c.w.Write(p)
}
