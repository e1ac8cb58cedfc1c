package trainer

import (
	"context"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/transfer"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// topics holds an index of each topic that the trainer reads.
type topics struct {
	openings  *index[tender.Opening] // brought up to date only when features are checked
	features  *index[tender.Features]
	scores    *index[tender.Score]
	verdicts  *index[tender.Verdict]
	awards    *index[tender.Award]
	companies *index[tender.Company]
	notices   *index[tender.Notice]
	links     kafka.Cursor   // all of them are held
	activity  kafka.Activity // on all that catchUp reads, and on imports
}

func newTopics(bus *kafka.Bus) topics {
	return topics{
		openings:  newIndex(bus, wire.Openings, func(o *tender.Opening) string { return o.Market }),
		features:  newIndex(bus, wire.Features, func(r *tender.Features) string { return r.Market }),
		scores:    newIndex(bus, wire.Scores, func(s *tender.Score) string { return s.Market }),
		verdicts:  newIndex(bus, wire.Verdicts, func(v *tender.Verdict) string { return v.Market }),
		awards:    newIndex(bus, wire.Awards, func(a *tender.Award) string { return a.Market }),
		companies: newIndex(bus, wire.Companies, func(c *tender.Company) string { return c.Market }),
		notices:   newIndex(bus, wire.Notices, func(n *tender.Notice) string { return n.Market }),
		links:     kafka.Cursor{Bus: bus, Topic: wire.Links.Spec},
		activity: kafka.Activity{Bus: bus, Topics: []wire.Spec{
			wire.Features.Spec, wire.Scores.Spec, wire.Verdicts.Spec, wire.Awards.Spec, wire.Companies.Spec, wire.Notices.Spec,
			wire.Links.Spec, wire.Models.Spec, transfer.ImportsTopic,
		}},
	}
}

// position is how far the topics of a history were read. The zero value is their start.
type position struct{ features, scores, verdicts kafka.Offsets }

func (t *topics) position() position {
	return position{t.features.end(), t.scores.end(), t.verdicts.end()}
}

// catchUp notes what has arrived, and which markets it concerns.
func (t *trainer) catchUp(ctx context.Context) error {
	now := time.Now()
	toLook := func(name string) { t.market(name).unseen.touch(now) }
	toTrain := func(name string) { t.market(name).untrained.touch(now) }
	toLookAndTrain := func(name string) {
		toLook(name)
		toTrain(name)
	}
	// Scores come first, so that the features of each are known.
	if err := t.topics.scores.catchUp(ctx, toLook); err != nil {
		return err
	}
	if err := t.topics.features.catchUp(ctx, toLookAndTrain); err != nil {
		return err
	}
	if err := t.topics.verdicts.catchUp(ctx, toLookAndTrain); err != nil {
		return err
	}
	if err := t.topics.awards.catchUp(ctx, toTrain); err != nil {
		return err
	}
	if err := t.topics.companies.catchUp(ctx, toTrain); err != nil {
		return err
	}
	if err := t.catchUpNotices(ctx); err != nil {
		return err
	}
	if err := t.catchUpLinks(ctx, now); err != nil {
		return err
	}
	if err := t.models.Sync(ctx); err != nil {
		return err
	}
	for name, m := range t.markets {
		if err := t.retireMistaught(ctx, m); err != nil {
			return err
		}
		if !t.started {
			m.unchecked = t.topics.features.records(name) > 0
		}
		if setting := t.settingOf(name); setting != m.setting {
			m.setting = setting
			m.unseen.touch(now)
		}
	}
	t.started = true
	return nil
}

// catchUpNotices makes the notices' markets known. Nothing is learned from a notice.
func (t *trainer) catchUpNotices(ctx context.Context) error {
	return t.topics.notices.catchUp(ctx, func(name string) { t.market(name) })
}

// catchUpLinks counts it as something to learn from where a link says who a firm is.
func (t *trainer) catchUpLinks(ctx context.Context, now time.Time) error {
	identified := map[string]bool{} // by the link's market, which is empty for all
	err := t.topics.links.CatchUp(ctx, t.bus.Decoded(ctx, wire.Links, func(e *kafka.Event[tender.Link]) error {
		if t.links.Add(e.Value) && e.Value.Relation.OfIdentity() {
			identified[e.Value.Market] = true
		}
		return nil
	}))
	for name, m := range t.markets {
		if identified[name] || identified[""] {
			m.untrained.touch(now)
		}
	}
	return err
}
