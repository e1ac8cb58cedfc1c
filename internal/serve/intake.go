package serve

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// longestSilence is how long a caller may send nothing in the middle of a body.
	longestSilence = 30 * time.Second
	// Pieces start small and double, so that a body takes little more room than it has sent.
	firstPiece, largestPiece = 1 << 10, 256 << 10
)

// ErrNoRoom means that other bodies fill an Intake for now.
var ErrNoRoom = errors.New("too much is being uploaded at once")

// Intake receives bodies whole before work on them begins. They share room by the bytes that they have sent, so a
// caller that stalls holds up no other. It is safe for concurrent use.
type Intake struct {
	limit   int64
	room    *semaphore.Weighted
	silence time.Duration
}

// NewIntake returns an intake with room for some bodies of the largest size.
func NewIntake(bodyBytes, bodies int64) *Intake {
	return &Intake{bodyBytes, semaphore.NewWeighted(bodies * (bodyBytes + largestPiece)), longestSilence}
}

// received is a body in memory. Closing it frees its room.
type received struct {
	net.Buffers
	room  *semaphore.Weighted
	taken int64
}

func (b *received) Close() error {
	b.room.Release(b.taken)
	b.taken = 0
	return nil
}

// Receive reads a request's body into memory. It stops just past the largest size, which is for the reader of the
// result to refuse.
func (in *Intake) Receive(w http.ResponseWriter, r *http.Request) (io.ReadCloser, error) {
	body := &received{room: in.room}
	if r.Body == http.NoBody { // the server already watches the connection, and a deadline would end the request
		return body, nil
	}
	from := &timedBody{r.Body, http.NewResponseController(w), in.silence, time.Now().Add(readTimeout)}
	for size := int64(firstPiece); body.taken <= in.limit; size = min(2*size, largestPiece) {
		if !in.room.TryAcquire(size) {
			return nil, errors.Join(ErrNoRoom, body.Close())
		}
		body.taken += size
		piece, err := from.next(size)
		body.Buffers = append(body.Buffers, piece)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, errors.Join(err, body.Close())
		}
	}
	return body, nil
}

// timedBody fails once its caller has been silent for too long, or the whole request's time is up.
type timedBody struct {
	body       io.Reader
	connection *http.ResponseController
	silence    time.Duration
	end        time.Time
}

// next reads up to size bytes. Unlike io.ReadFull, it tells the body's end from a connection that was cut.
func (b *timedBody) next(size int64) ([]byte, error) {
	piece := make([]byte, 0, size)
	for len(piece) < cap(piece) {
		// This fails only where there is no connection. At the body's end the server lifts the deadline.
		_ = b.connection.SetReadDeadline(time.Now().Add(min(b.silence, time.Until(b.end))))
		n, err := b.body.Read(piece[len(piece):cap(piece)])
		piece = piece[:len(piece)+n]
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return nil, fmt.Errorf("it did not arrive in time: an upload may take %v, and pause for %v", readTimeout, b.silence)
		} else if err != nil {
			return piece, err
		}
	}
	return piece, nil
}
