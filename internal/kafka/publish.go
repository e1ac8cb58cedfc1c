package kafka

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	// comparedAtOnce bounds the memory of comparing, at some 300 bytes an event. The topic is read once for each so many.
	comparedAtOnce = 250_000
	// keptBytes is how much of marks goes in one record.
	keptBytes = 50_000 * markBytes
	// mostListed bounds the names of files, and of markets, in a publication's record.
	mostListed = 100
	idBytes    = 6
)

// Receipt says what Kafka has acknowledged.
type Receipt struct {
	// Publication is the id to withdraw it by. It is empty where there is nothing to withdraw, or no record could be made.
	Publication string `json:"publication"`
	// Repeated is true where that is the id of an earlier publication of just the same.
	Repeated bool `json:"repeated"`
	// Sent counts the events by topic.
	Sent map[string]int `json:"sent"`
	// Tallies has one for each kind of event, unless Uncompared is true: an ACL then hid what was stored.
	Tallies    []Tally `json:"tallies"`
	Uncompared bool    `json:"uncompared"`
	// Refused names each event that was too large, or in conflict with a stored one, and says why.
	Refused []string `json:"refused"`
}

// Sentences says, for people, how the files compare with what was stored.
func (r Receipt) Sentences() (sentences []string) {
	for _, tally := range r.Tallies {
		sentences = append(sentences, tally.String())
	}
	if r.Uncompared {
		sentences = append(sentences, "An ACL hides what is stored, so everything was sent, and no stored award or address was taken back. "+
			"A tender in conflict with a stored one goes to dead-letters.")
	}
	if r.Repeated {
		sentences = append(sentences, "This repeats publication "+r.Publication+", so nothing was stored.")
	}
	return sentences
}

// Publish writes what files held, but for what is stored already, and returns once Kafka has acknowledged it. Progress
// may be nil.
func (b *Bus) Publish(ctx context.Context, batch *read.Batch, progress func(done, total int)) (Receipt, error) {
	p := &publisher{bus: b, out: b.NewOutbox("publish"), batch: batch, progress: progress}
	p.receipt = Receipt{Sent: map[string]int{}, Refused: append([]string{}, batch.Bids.Conflicts()...)}
	if err := p.prepare(ctx); err != nil {
		return p.receipt, err
	}
	var opening tender.Opening
	p.send(ctx, openingsInput, batch.Bids.Len(), 0, func(i int) *tender.Opening {
		batch.Bids.Opening(i, &opening)
		return &opening
	})
	p.sendAll(ctx, noticesInput, batch.Notices, nil, nil)
	p.sendAll(ctx, awardsInput, batch.Awards, batch.ExpectsAward(), awardsInput.void)
	p.sendAll(ctx, companiesInput, batch.Companies, nil, nil)
	p.out.At = time.Now() // verdicts are ordered by their times, and a file's stand side by side
	p.sendAll(ctx, verdictsInput, batch.Verdicts, nil, nil)
	p.out.At = time.Time{}
	p.sendAll(ctx, linksInput, batch.Links, batch.ExpectsLink(), func(l *tender.Link) { l.Withdrawn, l.Detail = true, "" })
	if p.err == nil {
		p.err = p.finish(ctx)
	}
	return p.receipt, p.err
}

// publisher is one call of Publish. After its first error it does nothing more.
type publisher struct {
	bus      *Bus
	out      *Outbox
	batch    *read.Batch
	progress func(done, total int)
	done     int
	receipt  Receipt
	err      error

	earlier []*Publication
	record  wire.Publication
	begun   bool
	stored  int
	kept    []byte
	marks   uint64 // the sum of those of its events, whoever stored them
}

// forbidden reports that an ACL is in the way. A platform may write its topics, and read none.
func forbidden(err error) bool { return errors.Is(err, kafkago.TopicAuthorizationFailed) }

// unlessForbidden goes on without comparing where an ACL forbids it.
func (p *publisher) unlessForbidden(err error) error {
	if forbidden(err) {
		p.receipt.Uncompared, p.receipt.Tallies = true, nil
		return nil
	}
	return err
}

func (p *publisher) prepare(ctx context.Context) (err error) {
	// Refused topics must be told of even where nothing turns out to be new.
	if _, err := p.bus.writable(ctx, wire.Publications.Spec); err != nil && !forbidden(err) {
		return err
	}
	markets, digest := p.batch.Outline()
	named := slices.DeleteFunc(slices.Clone(markets), func(market string) bool { return market == "" })
	if err := p.bus.MarketNames().Claim(ctx, named...); err != nil && !forbidden(err) {
		return err
	}
	if len(markets) > mostListed {
		markets = nil
	}
	p.record = wire.Publication{
		Step: wire.Begun, At: time.Now().UTC(), By: p.batch.By, Kind: string(p.batch.Kind), Markets: markets,
		Files: p.batch.Files[:min(len(p.batch.Files), mostListed)], Events: p.batch.Len(), Digest: int64(digest),
	}
	p.earlier, err = p.bus.Publications(ctx)
	if forbidden(err) {
		return nil
	}
	return err
}

// begin records the publication before its first event, so that one that is cut short can be withdrawn. If that one is
// made again, it goes on under its id.
func (p *publisher) begin(ctx context.Context) error {
	if p.begun {
		return nil
	}
	p.begun = true
	if cut := p.cutShort(); cut != nil {
		p.record.ID = cut.ID
	} else {
		var id [idBytes]byte
		_, _ = rand.Read(id[:]) // which never fails
		p.record.ID = hex.EncodeToString(id[:])
		if _, err := p.bus.Append(ctx, wire.Publications, &p.record); forbidden(err) {
			return nil
		} else if err != nil {
			return err
		}
	}
	p.receipt.Publication = p.record.ID
	p.out.Stamp = Stamp{Publication: p.record.ID}
	return nil
}

func (p *publisher) cutShort() *Publication {
	return findStanding(p.earlier, func(e *Publication) bool { return !e.Done && e.Digest == p.record.Digest })
}

// sendAll also takes back the stored events that the files are expected to repeat, and do not. Expected may be nil.
func (p *publisher) sendAll[T any](ctx context.Context, in *input[T], events []T, expected func(*T) bool, takeBack func(*T)) {
	own := in.lastOfEach(events)
	var missing []*T
	if expected != nil && p.err == nil {
		var err error
		missing, err = in.leftOut(ctx, p.bus, own, expected)
		p.err = p.unlessForbidden(err)
	}
	for _, e := range missing {
		takeBack(e)
	}
	all := slices.Concat(own, missing)
	p.send(ctx, in, len(own), len(missing), func(i int) *T { return all[i] })
}

// send takes the files' own events, and after them some that take others back.
func (p *publisher) send[T any](ctx context.Context, in *input[T], own, takenBack int, event func(int) *T) {
	tally, implied := Tally{Noun: in.noun}, Tally{}
	for start, end := 0, own+takenBack; start < end && p.err == nil; start += comparedAtOnce {
		n := min(end-start, comparedAtOnce)
		precedents, err := in.precedents(ctx, p.bus, n, func(i int) *T { return event(start + i) })
		p.err = p.unlessForbidden(err)
		for i := 0; i < n && p.err == nil; i++ {
			counted := &tally
			if start+i >= own {
				counted = &implied
			}
			p.err = p.sendOne(ctx, in, event(start+i), precedents[i], counted)
			p.advance()
		}
	}
	tally.TakenBack = implied.Revised + implied.Restored
	if tally != (Tally{Noun: in.noun}) && !p.receipt.Uncompared {
		p.receipt.Tallies = append(p.receipt.Tallies, tally)
	}
}

func (p *publisher) sendOne[T any](ctx context.Context, in *input[T], event *T, before *precedent, tally *Tally) error {
	counted := *tally
	r, err := before.rule(&counted)
	switch {
	case err != nil:
	case r.stored:
		p.keep(in.slotOf(event), r.storedBy)
	default:
		err = p.store(ctx, in, event, r.partition)
	}
	if wire.IsMalformed(err) || errors.Is(err, tender.ErrConflict) {
		p.receipt.Refused = append(p.receipt.Refused, fmt.Sprintf("%s: %v", in.topic.Key(event), err))
		return nil
	}
	*tally = counted
	return err
}

// keep vouches for an event that another publication stored. One that none did outlives them all anyway.
func (p *publisher) keep(slot uint64, storedBy string) {
	if storedBy != "" {
		p.marks += mark(slot, storedBy)
		p.kept = binary.LittleEndian.AppendUint64(p.kept, mark(slot, storedBy))
	}
}

func (p *publisher) store[T any](ctx context.Context, in *input[T], event *T, partition *int) error {
	if err := p.begin(ctx); err != nil {
		return err
	}
	p.out.Partition = partition
	if err := p.out.Put(ctx, in.topic, event); err != nil {
		return err
	}
	p.marks += mark(in.slotOf(event), p.record.ID)
	p.stored++
	p.receipt.Sent[in.topic.Name]++
	return nil
}

func (p *publisher) advance() {
	const every = 1024
	if p.done++; p.progress != nil && p.done%every == 0 {
		p.progress(min(p.done, p.record.Events), p.record.Events)
	}
}

// finish writes nothing where the publication only repeats one that stands.
func (p *publisher) finish(ctx context.Context) error {
	if !p.begun && p.cutShort() == nil {
		if len(p.kept) == 0 {
			return nil
		}
		if same := findStanding(p.earlier, func(e *Publication) bool { return e.Done && e.marks == int64(p.marks) }); same != nil {
			p.receipt.Publication, p.receipt.Repeated = same.ID, true
			return nil
		}
	}
	if err := p.begin(ctx); err != nil {
		return err
	}
	if err := p.out.Flush(ctx); err != nil || p.receipt.Publication == "" {
		return err
	}
	var steps []wire.Publication
	for kept := range slices.Chunk(p.kept, keptBytes) {
		steps = append(steps, wire.Publication{ID: p.record.ID, Step: wire.Kept, Kept: kept})
	}
	done := wire.Publication{ID: p.record.ID, Step: wire.Done, At: time.Now().UTC(), Events: p.stored, Digest: int64(p.marks)}
	return p.bus.Send(ctx, wire.Publications, append(steps, done)...)
}
