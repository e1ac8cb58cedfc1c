package serve

import (
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// An address may fail freeFailures times, and then once every failureInterval.
	freeFailures    = 10
	failureInterval = 6 * time.Second
	maxSources      = 10_000
)

// throttle slows the addresses that keep giving wrong secrets. An account that has come from an address before
// is not held up, so that one broken program cannot lock out all who share its gateway or proxy.
type throttle struct {
	mu      sync.Mutex
	sources map[netip.Prefix]*source
	// right has a hash of each name and secret that has been let in, so it grows only as accounts are added.
	right sync.Map
}

type source struct {
	failures *rate.Limiter
	known    map[string]bool
}

// allow records an attempt, in which name is empty if the secret was wrong, and reports whether the caller
// may learn its outcome.
func (t *throttle) allow(from netip.Addr, name string, now time.Time) bool {
	// One IPv6 host commonly holds a whole /64.
	key, _ := from.Prefix(min(64, from.BitLen()))
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.sources[key]
	if s == nil {
		if t.sources == nil || len(t.sources) >= maxSources {
			t.sources = map[netip.Prefix]*source{}
		}
		s = &source{rate.NewLimiter(rate.Every(failureInterval), freeFailures), map[string]bool{}}
		t.sources[key] = s
	}
	if name == "" {
		return s.failures.AllowN(now, 1)
	}
	s.known[name] = s.known[name] || s.failures.TokensAt(now) >= 1
	return s.known[name]
}

func (t *throttle) noteRight(credentials string) { t.right.LoadOrStore(credentials, true) }

func (t *throttle) wasRight(credentials string) bool {
	_, was := t.right.Load(credentials)
	return was
}
