// Package demo plays a procurement platform and an investigator: it publishes a simulated market to the running
// services, and reads back what they make of it.
package demo

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/progress"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services"
	"github.com/bidscreen/bidscreen/services/recommender"
)

// tendersPerCartel keeps rigged tenders a small share of a market of any size.
const tendersPerCartel = 750

// Demo is a simulated market on its way to the services. Call Screen, Recommend and Continue in that order.
type Demo struct {
	Market *simulate.Market
	// History is the first nine tenths of the tenders, which are published at once.
	History []simulate.Tender

	later    []simulate.Tender
	meter    *progress.Meter
	flags    kafka.Cursor
	standing map[string]tender.Flag // the highest version of each
}

// New simulates a market.
func New(seed uint64, tenders int, meter *progress.Meter) (*Demo, error) {
	market, err := simulate.New(simulate.Config{Seed: seed, Tenders: tenders, Cartels: max(1, tenders/tendersPerCartel)})
	if err != nil {
		return nil, err
	}
	all := slices.Collect(market.Tenders())
	past := len(all) * 9 / 10
	return &Demo{Market: market, History: all[:past], later: all[past:], meter: meter, standing: map[string]tender.Flag{}}, nil
}

// Flags holds flags by kind, the most urgent first.
type Flags map[tender.Subject][]tender.Flag

// Screen publishes the history's bids, and returns the flags that stand once the market has its baseline.
func (d *Demo) Screen(ctx context.Context, bus *kafka.Bus) (Flags, error) {
	d.flags = kafka.Cursor{Bus: bus, Topic: wire.Flags.Spec}
	if err := bus.Send(ctx, wire.Openings, parts(d.History, openingOf)...); err != nil {
		return nil, err
	}
	if _, err := services.Retrain(ctx, bus, nil, true, d.meter); err != nil {
		return nil, err
	}
	return d.newFlags(ctx, bus)
}

// Truth counts the history's rigged tenders, and those of them that are flagged.
func (d *Demo) Truth() (rigged, caught int) {
	for i := range d.History {
		t := &d.History[i]
		if !t.Rigged {
			continue
		}
		rigged++
		flag := tender.Flag{Kind: tender.OfTender, Key: t.Opening.Key}
		if d.standing[flag.ID()].Status == tender.Flagged {
			caught++
		}
	}
	return rigged, caught
}

// Recommend trains on the awards so far, announces the tenders to come, and returns the answer to the first.
func (d *Demo) Recommend(ctx context.Context, bus *kafka.Bus) (*tender.Recommendation, error) {
	if err := bus.Send(ctx, wire.Companies, slices.Collect(d.Market.Companies())...); err != nil {
		return nil, err
	}
	if err := bus.Send(ctx, wire.Awards, parts(d.History, awardOf)...); err != nil {
		return nil, err
	}
	if _, err := services.Retrain(ctx, bus, nil, false, d.meter); err != nil {
		return nil, err
	}
	// The first notice goes ahead, so that its answer does not wait for the others'.
	if err := bus.Send(ctx, wire.Notices, d.later[0].Notice); err != nil {
		return nil, err
	}
	if err := recommender.Await(ctx, bus, nil); err != nil {
		return nil, err
	}
	var answer tender.Recommendation
	if err := bus.Replay(ctx, wire.Recommendations, func(e *kafka.Event[tender.Recommendation]) error {
		answer = e.Value
		return nil
	}); err != nil {
		return nil, err
	}
	return &answer, bus.Send(ctx, wire.Notices, parts(d.later[1:], noticeOf)...)
}

// Continue opens and awards one more tender each second, and shows the new flags, until ctx ends.
func (d *Demo) Continue(ctx context.Context, bus *kafka.Bus, show func(Flags) error) error {
	pace := time.Tick(time.Second)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-pace:
		}
		if len(d.later) > 0 {
			if err := bus.Send(ctx, wire.Openings, d.later[0].Opening); err != nil {
				return err
			}
			if err := bus.Send(ctx, wire.Awards, d.later[0].Award); err != nil {
				return err
			}
			d.later = d.later[1:]
		}
		news, err := d.newFlags(ctx, bus)
		if err != nil {
			return err
		}
		if err := show(news); err != nil {
			return err
		}
	}
}

// newFlags returns the flags that were raised since the last call and still stand.
func (d *Demo) newFlags(ctx context.Context, bus *kafka.Bus) (Flags, error) {
	before := maps.Clone(d.standing)
	if err := d.flags.CatchUp(ctx, bus.Decoded(ctx, wire.Flags, func(e *kafka.Event[tender.Flag]) error {
		if id := e.Value.ID(); e.Value.Version.Compare(d.standing[id].Version) > 0 {
			d.standing[id] = e.Value
		}
		return nil
	})); err != nil {
		return nil, err
	}
	news := Flags{}
	for _, f := range slices.SortedFunc(maps.Values(d.standing), func(a, b tender.Flag) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.ID(), b.ID()))
	}) {
		if f.Status == tender.Flagged && before[f.ID()].Status != tender.Flagged {
			news[f.Kind] = append(news[f.Kind], f)
		}
	}
	return news, nil
}

func openingOf(t *simulate.Tender) tender.Opening { return t.Opening }
func awardOf(t *simulate.Tender) tender.Award     { return t.Award }
func noticeOf(t *simulate.Tender) tender.Notice   { return t.Notice }

func parts[T any](tenders []simulate.Tender, part func(*simulate.Tender) T) []T {
	events := make([]T, len(tenders))
	for i := range tenders {
		events[i] = part(&tenders[i])
	}
	return events
}
