package console

import (
	"crypto/rand"
	"net/url"
	"slices"
	"sync"
	"time"
)

const (
	uploadMegabytes = 64
	uploadBytes     = uploadMegabytes << 20
	// expandedBytes bounds an upload after decompression.
	expandedBytes = 4 * uploadBytes
	// heldBytes and heldFiles bound all the uploads that wait for a confirmation. The oldest give way.
	heldBytes, heldFiles = 2 * uploadBytes, 100
	heldFor              = 30 * time.Minute
)

// upload is a file and the settings that it was last checked with.
type upload struct {
	token, owner, name string
	content            []byte
	form               url.Values
	at                 time.Time
}

// uploads holds files in memory between their check and their confirmation.
type uploads struct {
	// turn lets one file be read at a time, which bounds the memory that reading takes.
	turn chan struct{}
	mu   sync.Mutex
	held []*upload // the oldest first
}

func newUploads() *uploads { return &uploads{turn: make(chan struct{}, 1)} }

func (s *uploads) hold(u *upload) {
	s.mu.Lock()
	defer s.mu.Unlock()
	u.at = time.Now()
	if u.token == "" {
		u.token = rand.Text()
	}
	s.held = append(s.held, u)
	size := 0
	for i, held := range slices.Backward(s.held) {
		size += len(held.content)
		if size > heldBytes || len(s.held)-i > heldFiles {
			s.held = slices.Delete(s.held, 0, i+1)
			break
		}
	}
}

// take hands an upload to its owner, once. It returns nil where there is none.
func (s *uploads) take(token, owner string) *upload {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.held, func(u *upload) bool { return u.token == token && u.owner == owner })
	if i < 0 {
		return nil
	}
	u := s.held[i]
	s.held = slices.Delete(s.held, i, i+1)
	return u
}

func (s *uploads) expire(now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = slices.DeleteFunc(s.held, func(u *upload) bool { return now.Sub(u.at) > heldFor })
}
