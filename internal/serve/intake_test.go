package serve

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

func receive(in *Intake, body io.Reader) (io.ReadCloser, error) {
	return in.Receive(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", body))
}

func TestBodiesShareRoomByTheirSize(t *testing.T) {
	const limit = 1 << 20
	in, full := NewIntake(limit, 2), strings.Repeat("0123456789abcdef", limit/16)
	first, err := receive(in, strings.NewReader(full))
	testenv.Must(t, err)
	_, err = receive(in, strings.NewReader(full))
	testenv.Must(t, err)
	if _, err := receive(in, strings.NewReader(full)); !errors.Is(err, ErrNoRoom) {
		t.Errorf("a third body gave %v", err)
	}
	if got, _ := io.ReadAll(first); string(got) != full {
		t.Errorf("%d bytes came back, or others", len(got))
	}
	testenv.Must(t, first.Close())
	if _, err := receive(in, io.MultiReader(strings.NewReader(full), iotest.ErrReader(io.ErrUnexpectedEOF))); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a body that was cut off gave %v", err)
	}
	oversized, err := receive(in, strings.NewReader(full+full))
	testenv.Must(t, err)
	if got, _ := io.ReadAll(oversized); len(got) <= limit || len(got) > limit+largestPiece {
		t.Errorf("%d bytes of an oversized body were read", len(got))
	}
}

func TestASilentCallerIsCutOff(t *testing.T) {
	in := NewIntake(100, 1)
	in.silence = 20 * time.Millisecond
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, err := in.Receive(w, r)
		fmt.Fprint(w, err)
	}))
	defer server.Close()
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	testenv.Must(t, err)
	defer conn.Close()
	fmt.Fprint(conn, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\nsome")
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	testenv.Must(t, err)
	defer response.Body.Close()
	if text, _ := io.ReadAll(response.Body); !strings.Contains(string(text), "did not arrive in time") {
		t.Errorf("got %q", text)
	}
}
