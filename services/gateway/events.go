package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-faster/jx"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/ocds"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func streamOf(text []byte) *input.Stream {
	return &input.Stream{Name: bodyName, Reader: bytes.NewReader(text), Format: input.JSON, Head: text}
}

// values splits one value, a list, or JSON Lines. The parts share the text.
func values(text []byte) (all []jx.Raw, err error) {
	take := func(d *jx.Decoder) error {
		raw, err := d.Raw()
		all = append(all, raw)
		return err
	}
	d := jx.DecodeBytes(text)
	for kind := d.Next(); err == nil && kind != jx.Invalid; kind = d.Next() {
		if kind == jx.Array {
			err = d.Arr(take)
		} else {
			err = take(d)
		}
	}
	if err == nil && errors.Is(d.Skip(), io.EOF) {
		return all, nil
	}
	w := input.NewWalker(streamOf(text)) // which says where, and in plain words
	return nil, badInput(cmp.Or(w.Values(w.Skip), errors.New("this is not valid JSON")))
}

// decode calls each for the body's events. They are read by the codec that reads Kafka's records, so the same
// JSON means the same by either way in.
func decode[T any](r *request, topic *wire.Topic[T], each func(*T) error) error {
	texts, err := values(r.body)
	if err != nil {
		return err
	}
	var no *refusal
	var event T
	for i, text := range texts {
		err := errors.New("it is not a JSON object")
		if text.Type() == jx.Object {
			err = topic.DecodeJSON(text, r.market, &event)
			if err == nil {
				err = each(&event)
			}
		}
		if err == nil {
			continue
		}
		if no == nil && ocds.Recognize(text) {
			return badInput(errors.New("this is OCDS, which goes to /v1/ocds"))
		}
		p := problem{Number: i + 1, Cause: err.Error()}
		if field, ok := errors.AsType[*tender.FieldError](err); ok {
			p.Field, p.Cause = strings.TrimSuffix(p.Cause, ": "+field.Cause), field.Cause
		}
		no = no.with(p, fmt.Errorf("event %d: %w", i+1, err))
		if len(no.Problems) == maxProblems {
			break
		}
	}
	if no != nil {
		return no
	}
	return nil
}

// encodedEvents holds encoded events, so that all are known to be good before any is sent.
type encodedEvents struct {
	records []record
	scratch []byte
	// Sent counts the events by topic.
	Sent map[string]int `json:"sent"`
	// HeldBack says which events OCDS would have yielded but for being incomplete.
	HeldBack []string `json:"held_back,omitempty"`
}

type record struct {
	topic      wire.Spec
	key, value []byte
}

func newEncodedEvents() *encodedEvents { return &encodedEvents{Sent: map[string]int{}} }

func pack[T any](ctx context.Context, p *encodedEvents, codec *wire.Codec, topic *wire.Topic[T], event *T) (err error) {
	key := topic.Key(event)
	if p.scratch, err = topic.Encode(ctx, codec, append(p.scratch[:0], key...), event); err != nil {
		return err
	}
	both := bytes.Clone(p.scratch)
	p.records = append(p.records, record{topic.Spec, both[:len(key)], both[len(key):]})
	p.Sent[topic.Name]++
	return nil
}

// send returns once Kafka has acknowledged every record.
func (g *Gateway) send(ctx context.Context, records []record) error {
	out := g.bus.NewOutbox(Name)
	for _, r := range records {
		if err := out.PutBytes(ctx, r.topic, r.key, r.value); err != nil {
			return err
		}
	}
	return out.Flush(ctx)
}

// claim refuses a market that is another spelling of one in use.
func (g *Gateway) claim(ctx context.Context, markets ...string) error {
	err := g.markets.Claim(ctx, markets...)
	if errors.Is(err, tender.ErrConflict) {
		return refuse(http.StatusConflict, "%v; nothing was published", err)
	}
	return err
}

// submit publishes the body's events to a topic, each after amend, if that is not nil.
func submit[T any](topic *wire.Topic[T], amend func(serve.Caller, *T)) func(*Gateway, *request) ([]byte, error) {
	return func(g *Gateway, r *request) ([]byte, error) {
		p, markets := newEncodedEvents(), map[string]bool{}
		if err := decode(r, topic, func(event *T) error {
			if amend != nil {
				amend(serve.CallerOf(r.Request), event)
			}
			markets[kafka.MarketOf(topic, event)] = true
			return pack(r.Context(), p, g.bus.Codec, topic, event)
		}); err != nil {
			return nil, err
		}
		ctx, stop := g.kafkaDeadline(r)
		defer stop()
		delete(markets, "") // a link of every market
		if err := g.claim(ctx, slices.Collect(maps.Keys(markets))...); err != nil {
			return nil, err
		}
		if err := g.send(ctx, p.records); err != nil {
			return nil, err
		}
		return json.Marshal(p)
	}
}

// submitLinks is submit, but a link that names no market is of every market, unless the address names one.
func (g *Gateway) submitLinks(r *request) ([]byte, error) {
	if strings.TrimSpace(r.options.Get("market")) == "" {
		r.market = ""
	}
	return submit(wire.Links, func(caller serve.Caller, l *tender.Link) {
		l.DecidedBy, l.Note = signed(caller, l.DecidedBy, l.Note)
	})(g, r)
}

// signed gives the caller's name in place of any other, which is kept in the note, so that nobody can speak as a colleague.
func signed(caller serve.Caller, name, note string) (signedName, signedNote string) {
	if name != "" && name != caller.Name {
		note = strings.TrimSpace(fmt.Sprintf("%s (entered as decided by %s)", note, name))
	}
	return caller.Name, note
}

// sign puts the caller's name, and the time, to a verdict.
func sign(caller serve.Caller, v *tender.Verdict) {
	v.DecidedBy, v.Note = signed(caller, v.DecidedBy, v.Note)
	if v.DecidedAt.IsZero() {
		v.DecidedAt = time.Now().UTC()
	}
}
