package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	// lightBytes is the most that a body may hold before its request counts as heavy.
	lightBytes = 256 << 10
	// bodiesInHand is how many bodies of the largest size there is room for while they arrive.
	bodiesInHand = 16
	// bodyName is what messages call the input.
	bodyName    = "the body"
	maxProblems = 20
)

// refusal is an error that is the caller's to mend, and the body of the answer.
type refusal struct {
	status  int
	Message string `json:"error"`
	// Problems are the first of those found.
	Problems []problem `json:"problems,omitempty"`
}

// problem is what is wrong with one event or release, counted from 1.
type problem struct {
	Number int    `json:"number"`
	Field  string `json:"field,omitempty"`
	Cause  string `json:"cause"`
}

func (r *refusal) Error() string { return r.Message }

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status: status, Message: fmt.Sprintf(format, args...)}
}

// badInput words an error that the body caused.
func badInput(err error) *refusal {
	status := http.StatusBadRequest
	if _, past := errors.AsType[*input.LimitError](err); past || errors.Is(err, wire.ErrTooLarge) {
		status = http.StatusRequestEntityTooLarge
	}
	return refuse(status, "%v; nothing was published", err)
}

// with adds a problem to a refusal. A nil refusal becomes one that is worded from err.
func (r *refusal) with(p problem, err error) *refusal {
	if r == nil {
		r = badInput(err)
	}
	if len(r.Problems) < maxProblems {
		r.Problems = append(r.Problems, p)
	}
	return r
}

var errBusy = refuse(http.StatusTooManyRequests, "the gateway has all the work that it takes at once; send this again shortly")

// request is a request whose options are checked and whose body is read.
type request struct {
	*http.Request
	options url.Values
	market  string
	body    []byte
	heavy   bool
}

func (g *Gateway) serve(w http.ResponseWriter, r *http.Request, to route) {
	status := http.StatusOK
	answer, err := g.answer(w, r, to)
	if err != nil {
		no, ok := errors.AsType[*refusal](err)
		if !ok { // its text may name brokers, which is not for callers
			g.bus.Log.Warn("a request failed for want of Kafka", zap.String("path", r.URL.Path), zap.Error(err))
			no = refuse(http.StatusServiceUnavailable, "Kafka refused, or did not answer within %v. Send the request again: events that did get through are then harmless duplicates", g.limits.Kafka)
		}
		status = no.status
		switch status {
		case http.StatusTooManyRequests, http.StatusServiceUnavailable:
			w.Header().Set("Retry-After", "1")
		case http.StatusMethodNotAllowed:
			w.Header().Set("Allow", to.method)
		}
		answer, _ = json.Marshal(no) // it holds only text and whole numbers
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(answer)+1))
	w.WriteHeader(status)
	_, _ = w.Write(append(slices.Clip(answer), '\n'))
}

func (g *Gateway) answer(w http.ResponseWriter, from *http.Request, to route) ([]byte, error) {
	if from.Method != to.method {
		return nil, refuse(http.StatusMethodNotAllowed, "%s takes only %s", from.URL.Path, to.method)
	}
	if !g.requests.TryAcquire(1) {
		return nil, errBusy
	}
	r := &request{Request: from}
	defer func() {
		g.requests.Release(1)
		if r.heavy {
			g.heavy.Release(1)
		}
	}()
	err := r.readOptions(to.options)
	if err == nil && to.method == http.MethodPost {
		err = g.readBody(w, r)
	}
	if err != nil {
		return nil, err
	}
	return to.answer(g, r)
}

// kafkaDeadline bounds the wait for Kafka, which the bus would go on with for ever.
func (g *Gateway) kafkaDeadline(r *request) (context.Context, context.CancelFunc) {
	return context.WithTimeout(r.Context(), g.limits.Kafka)
}

// countAsHeavy counts a request among the heavy ones, if there is room.
func (g *Gateway) countAsHeavy(r *request) error {
	r.heavy = r.heavy || g.heavy.TryAcquire(1)
	if !r.heavy {
		return errBusy
	}
	return nil
}

// readOptions refuses what it does not know, as a misspelt market would send events to the default one.
func (r *request) readOptions(known []string) (err error) {
	if r.options, err = url.ParseQuery(r.URL.RawQuery); err != nil {
		return refuse(http.StatusBadRequest, "the query: %v", err)
	}
	for name, values := range r.options {
		if !slices.Contains(known, name) {
			return refuse(http.StatusBadRequest, "%s is not a parameter of %s, which takes %q", input.Quote(name), r.URL.Path, known)
		}
		if len(values) > 1 || input.CheckText(values[0]) != nil {
			return refuse(http.StatusBadRequest, "the parameter %s takes one value, in UTF-8", name)
		}
	}
	if r.market, err = tender.NormalizeMarket(r.options.Get("market")); err != nil {
		return refuse(http.StatusBadRequest, "the parameter %v", err)
	}
	return nil
}

// readBody tells gzip by the content, so a .gz file may be sent with or without Content-Encoding.
func (g *Gateway) readBody(w http.ResponseWriter, r *request) error {
	if coding := r.Header.Get("Content-Encoding"); !slices.Contains([]string{"", "identity", "gzip", "x-gzip"}, strings.ToLower(coding)) {
		return refuse(http.StatusUnsupportedMediaType, "the Content-Encoding %s is not read; gzip is", input.Quote(coding))
	}
	if r.ContentLength > g.limits.BodyBytes {
		return badInput(&input.LimitError{What: "the size of " + bodyName, Limit: g.limits.BodyBytes, Unit: "bytes"})
	}
	sent, err := g.intake.Receive(w, r.Request)
	if errors.Is(err, serve.ErrNoRoom) {
		return errBusy
	} else if err != nil {
		return badInput(input.At(bodyName, "", 0, err))
	}
	defer sent.Close()
	return g.expand(r, sent)
}

// expand reads a body that has arrived whole, so that no slow caller keeps a place among the heavy requests.
func (g *Gateway) expand(r *request, sent io.Reader) error {
	in, err := input.Open(bodyName, sent, "", g.limits.BodyBytes)
	if err != nil {
		return badInput(err)
	}
	if in.Format != input.JSON {
		return refuse(http.StatusBadRequest, "%s is not a JSON object, a list of objects, or JSON Lines; for CSV and xlsx there is `bidscreen publish`", bodyName)
	}
	var body bytes.Buffer
	body.Grow(len(in.Head) + bytes.MinRead)
	_, err = io.CopyN(&body, in, lightBytes+1)
	if err == nil {
		if err := g.countAsHeavy(r); err != nil {
			return err
		}
		body.Grow(max(0, int(r.ContentLength)))
		_, err = io.Copy(&body, in)
	}
	r.body = body.Bytes()
	if err != nil && !errors.Is(err, io.EOF) {
		return badInput(input.At(bodyName, "", 0, err))
	}
	return nil
}
