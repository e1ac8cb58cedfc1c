package serve

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Await marks the process as not ready, for the given reason, until the returned function is first called.
func (m *Monitor) Await(reason string) (done func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pending[reason]++
	return sync.OnceFunc(func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.pending[reason]--
		if m.pending[reason] == 0 {
			delete(m.pending, reason)
		}
	})
}

// Halt marks the process as not ready for good. What it waited for before no longer matters.
func (m *Monitor) Halt(reason string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.halted = reason
}

// Expect marks the process as not ready until the service calls Begin, which its goroutine may be slow to reach.
func (m *Monitor) Expect(service string) { m.Await(service + notBegun) }

// Begin is Await for a service's first reason, which takes the place of Expect's.
func (m *Monitor) Begin(service, reason string) (done func()) {
	done = m.Await(service + " " + reason)
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.pending, service+notBegun)
	return done
}

const notBegun = " has not begun"

// Pending lists the reasons why the process is not ready.
func (m *Monitor) Pending() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.halted != "" {
		return []string{m.halted}
	}
	return slices.Sorted(maps.Keys(m.pending))
}

// Ready answers 200, or 503 with what the process is waiting for.
func (m *Monitor) Ready(w http.ResponseWriter, r *http.Request) {
	if pending := m.Pending(); len(pending) > 0 {
		http.Error(w, strings.Join(pending, "\n"), http.StatusServiceUnavailable)
		return
	}
	Alive(w, r)
}

// Alive answers 200. A worker that cannot go on ends its process, so answering is all that it has to prove.
func Alive(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") }
