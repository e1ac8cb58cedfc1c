package kafka

import (
	"errors"
	"fmt"
	"time"
)

// commitEvery spaces out commits, each of which costs the broker a write.
const commitEvery = 200 * time.Millisecond

var errCommitRefused = errors.New("the offset commit was refused")

// committer commits a worker's offsets beside its work. Kafka takes several milliseconds over a commit, for which every
// event behind it would wait.
type committer struct {
	send      func(offset int64) error
	committed int64

	sent   int64
	sentAt time.Time
	answer chan error // nil unless a commit is under way
}

// advance starts a commit of done if that is due, and takes the answer to the last one if it has come.
func (c *committer) advance(done int64, idle bool) error {
	if len(c.answer) > 0 {
		return c.wait()
	}
	if c.answer == nil && (idle || time.Since(c.sentAt) >= commitEvery) {
		c.start(done)
	}
	return nil
}

// finish returns once done is committed.
func (c *committer) finish(done int64) error {
	if err := c.wait(); err != nil {
		return err
	}
	c.start(done)
	return c.wait()
}

func (c *committer) start(offset int64) {
	if offset == c.committed {
		return
	}
	answer := make(chan error, 1)
	c.sent, c.sentAt, c.answer = offset, time.Now(), answer
	go func() { answer <- c.send(offset) }()
}

func (c *committer) wait() error {
	if c.answer == nil {
		return nil
	}
	err := <-c.answer
	c.answer = nil
	if err != nil {
		return fmt.Errorf("%w: %w", errCommitRefused, err)
	}
	c.committed = c.sent
	return nil
}
