package kafka

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// NothingToWithdrawError names a publication or a market that was never there.
type NothingToWithdrawError struct{ Kind, Name string }

func (e *NothingToWithdrawError) Error() string {
	return fmt.Sprintf("there is no %s %.80q", e.Kind, e.Name)
}

// Undone says what a withdrawal changed.
type Undone struct {
	// Counts has one for each kind of event that changed.
	Counts []Reversal
	// Undecoded counts the records that could not be read for want of their schema, and so were left alone.
	Undecoded int
}

// Sentences words it for people.
func (u Undone) Sentences() (sentences []string) {
	for _, r := range u.Counts {
		sentences = append(sentences, r.String())
	}
	if len(sentences) == 0 {
		sentences = append(sentences, "It is withdrawn. Nothing had to change, since nothing that holds came only from it.")
	}
	if u.Undecoded > 0 {
		sentences = append(sentences, "Left alone for want of a schema: "+wording.Plural(u.Undecoded, "event")+".")
	}
	return sentences
}

// Reversal counts the events of one kind that are gone, and those that are back at an earlier revision.
type Reversal struct {
	Noun           string
	Gone, Restored int
}

func (r Reversal) String() string {
	return fmt.Sprintf("%s: %s withdrawn, %s back at an earlier revision.", plural(r.Gone+r.Restored, r.Noun), wording.Count(r.Gone), wording.Count(r.Restored))
}

// WithdrawPublication leaves the inputs as they would be had the publication never been made. It works that out from
// the topics alone, so it may be repeated, and a repeat finishes one that was cut short.
func (b *Bus) WithdrawPublication(ctx context.Context, id, by string) (Undone, error) {
	all, err := b.Publications(ctx)
	if err != nil {
		return Undone{}, err
	}
	at := slices.IndexFunc(all, func(p *Publication) bool { return p.ID == id })
	if at < 0 {
		return Undone{}, &NothingToWithdrawError{"publication", id}
	}
	p := all[at]
	if err := b.markWithdrawn(ctx, by, p); err != nil {
		return Undone{}, err
	}
	u := &undoing{bus: b, covers: func(market string) bool { return len(p.Markets) == 0 || slices.Contains(p.Markets, market) }}
	if err := u.run(ctx); err != nil {
		return u.undone, err
	}
	maps.DeleteFunc(u.standing, func(market string, stands bool) bool { return stands || market == "" })
	if len(u.standing) > 0 {
		_, err = b.release(ctx, slices.Sorted(maps.Keys(u.standing)), false)
	}
	return u.undone, err
}

func (b *Bus) markWithdrawn(ctx context.Context, by string, publications ...*Publication) error {
	var steps []wire.Publication
	for _, p := range publications {
		if !p.Withdrawn() {
			steps = append(steps, wire.Publication{ID: p.ID, Step: wire.Withdrawn, At: time.Now().UTC(), By: by})
		}
	}
	return b.Send(ctx, wire.Publications, steps...)
}

// WithdrawMarket takes back every input of a market, however it came, and frees the name. It may be repeated.
func (b *Bus) WithdrawMarket(ctx context.Context, market, by string) (Undone, error) {
	all, err := b.Publications(ctx)
	if err != nil {
		return Undone{}, err
	}
	u, err := b.release(ctx, []string{market}, true)
	if err != nil {
		return u.undone, err
	}
	if err := b.voidReleases(ctx, market); err != nil {
		return u.undone, err
	}
	if len(u.standing) == 0 && !u.freed {
		return u.undone, &NothingToWithdrawError{"market", market}
	}
	all = slices.DeleteFunc(all, func(p *Publication) bool { return !slices.Equal(p.Markets, []string{market}) })
	return u.undone, b.markWithdrawn(ctx, by, all...)
}

// release frees the names of some markets, after erasing them if they are not empty already. It erases what was refused
// as another spelling of them, which would otherwise count as stored once that spelling is claimed.
func (b *Bus) release(ctx context.Context, markets []string, erase bool) (*undoing, error) {
	names := b.MarketNames()
	named, plain := map[string]bool{}, map[string]bool{}
	for _, market := range markets {
		named[market], plain[tender.PlainMarket(market)] = true, true
	}
	u := &undoing{bus: b, erases: true, covers: func(market string) bool {
		if named[market] {
			return erase
		}
		return !names.Holds(market) && plain[tender.PlainMarket(market)]
	}}
	if err := names.Sync(ctx); err != nil {
		return u, err
	}
	if err := u.run(ctx); err != nil {
		return u, err
	}
	held := slices.DeleteFunc(slices.Clone(markets), func(market string) bool { return !names.Holds(market) })
	u.freed = len(held) > 0
	return u, names.write(ctx, held, wire.MarketName{Released: true})
}

// voidReleases keeps the gateway from merging a later OCDS release with those of a withdrawn market.
func (b *Bus) voidReleases(ctx context.Context, market string) error {
	prefix, standing := tender.Join(market, ""), map[string]bool{}
	if err := (&Cursor{Bus: b, Topic: JournalTopic}).CatchUp(ctx, func(r Record) error {
		if key := string(r.Key); strings.HasPrefix(key, prefix) {
			standing[key] = !r.Stamp.Erases
		}
		return nil
	}); err != nil {
		return err
	}
	out := b.NewOutbox("withdraw")
	out.Stamp = Stamp{Void: true, Erases: true}
	for key, stands := range standing {
		if !stands {
			continue
		}
		if err := out.PutBytes(ctx, JournalTopic, []byte(key), []byte{}); err != nil {
			return err
		}
	}
	return out.Flush(ctx)
}
