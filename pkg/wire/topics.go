package wire

import (
	"context"
	"strconv"
	"sync"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// MaxEventBytes bounds an event, so that it passes a broker's default limit of about a megabyte.
const MaxEventBytes = 900_000

// MaxDeadLetterBytes is larger, because a dead letter wraps an event that may itself be too large.
const MaxDeadLetterBytes = 8 << 20

// Spec says how a topic is laid out.
type Spec struct {
	Name    string // without the prefix
	Schema  string // the file under schemas/
	Ordered bool   // it has one partition
	Outward bool   // it is written in the framing that the operator chose
}

// MaxBytes is the size of the largest event that the topic takes.
func (s Spec) MaxBytes() int {
	if s.Name == DeadLetters.Name {
		return MaxDeadLetterBytes
	}
	return MaxEventBytes
}

// Topic is a topic whose events are of type T.
type Topic[T any] struct {
	Spec
	// Key gives an event's record key, which picks its partition.
	Key func(*T) string
	// check tidies a decoded event, and refuses one that makes no sense.
	check func(*T) error

	once    sync.Once
	binding *binding
}

// The topics that platforms and investigators write.
var (
	Openings = &Topic[tender.Opening]{
		Name: "tenders.opened", Schema: "opening.avsc",
		Key: func(o *tender.Opening) string { return o.Key.String() }, check: checkOpening,
	}
	Notices = &Topic[tender.Notice]{
		Name: "tenders.announced", Schema: "notice.avsc",
		Key: func(n *tender.Notice) string { return n.Key.String() }, check: (*tender.Notice).Normalize,
	}
	Awards = &Topic[tender.Award]{
		Name: "tenders.awarded", Schema: "award.avsc",
		Key: func(a *tender.Award) string { return tender.Join(a.Market, a.TenderID, a.LotID, a.WinnerID) }, check: (*tender.Award).Normalize,
	}
	Companies = &Topic[tender.Company]{
		Name: "companies", Schema: "company.avsc",
		Key: func(c *tender.Company) string { return tender.Join(c.Market, c.CompanyID) }, check: (*tender.Company).Normalize,
	}
	Verdicts = &Topic[tender.Verdict]{
		Name: "verdicts", Schema: "verdict.avsc",
		Key: (*tender.Verdict).Subject, check: (*tender.Verdict).Normalize,
	}
	// Links has one partition, since every reader needs all of it, and all must agree on which link came last.
	Links = &Topic[tender.Link]{
		Name: "links", Schema: "link.avsc", Ordered: true,
		Key: (*tender.Link).Subject, check: (*tender.Link).Normalize,
	}
	// Cases has one partition, since all must agree on the order of a case's steps.
	Cases = &Topic[tender.CaseChange]{
		Name: "cases", Schema: "case_change.avsc", Ordered: true,
		Key: func(c *tender.CaseChange) string { return c.CaseID }, check: (*tender.CaseChange).Normalize,
	}
)

// The rest of the record: what was published when, and under which names.
var (
	// Publications has a name that lets a platform's ACL write it.
	Publications = &Topic[Publication]{
		Name: "tenders.publications", Schema: "publication.avsc", Ordered: true,
		Key: func(p *Publication) string { return p.ID },
	}
	// MarketNames has one partition, since all must agree on which spelling came first.
	MarketNames = &Topic[MarketName]{
		Name: "market-names", Schema: "market_name.avsc", Ordered: true,
		Key: func(n *MarketName) string { return n.Market },
	}
)

// The topics that the services write.
var (
	Features = &Topic[tender.Features]{
		Name: "features", Schema: "features.avsc",
		Key: func(r *tender.Features) string { return r.Key.String() },
	}
	Scores = &Topic[tender.Score]{
		Name: "scores", Schema: "score.avsc", Outward: true,
		Key: func(s *tender.Score) string { return s.Market },
	}
	Flags = &Topic[tender.Flag]{
		Name: "flags", Schema: "flag.avsc", Outward: true,
		Key: (*tender.Flag).ID,
	}
	Profiles = &Topic[tender.Profile]{
		Name: "profiles", Schema: "profile.avsc", Outward: true,
		Key: (*tender.Profile).ID,
	}
	Models = &Topic[ModelEvent]{
		Name: "models", Schema: "model_event.avsc", Ordered: true,
		Key: func(e *ModelEvent) string { return e.Market },
	}
	ModelChunks = &Topic[ModelChunk]{
		Name: "models.chunks", Schema: "model_chunk.avsc", Ordered: true,
		Key: func(c *ModelChunk) string { return tender.Join(c.Model, strconv.Itoa(c.Index)) },
	}
	Retrainings = &Topic[Retraining]{
		Name: "retraining", Schema: "retraining.avsc", Ordered: true,
		Key: func(r *Retraining) string { return r.ID },
	}
	DeadLetters = &Topic[DeadLetter]{
		Name: "dead-letters", Schema: "dead_letter.avsc", Ordered: true, Outward: true,
		Key: func(d *DeadLetter) string {
			return tender.Join(d.Topic, strconv.Itoa(d.Partition), strconv.FormatInt(d.Offset, 10))
		},
	}
)

// The recommender's topics. Recommendations go to buyers and suppliers, and unlikely winners only to investigators.
var (
	Recommendations = &Topic[tender.Recommendation]{
		Name: "recommendations", Schema: "recommendation.avsc", Outward: true,
		Key: func(r *tender.Recommendation) string { return r.Key.String() },
	}
	RecommendationRequests = &Topic[tender.RecommendationRequest]{
		Name: "recommendations.requests", Schema: "recommendation_request.avsc",
		Key: func(r *tender.RecommendationRequest) string { return r.Key.String() },
	}
	UnlikelyWinners = &Topic[tender.UnlikelyWinner]{
		Name: "unlikely-winners", Schema: "unlikely_winner.avsc", Outward: true,
		Key: func(u *tender.UnlikelyWinner) string { return Awards.Key(&u.Award) },
	}
)

// AnyTopic is a Topic whatever the type of its events.
type AnyTopic interface {
	Layout() Spec
	// AppendAsJSON decodes a record's value and appends the event as plain JSON.
	AppendAsJSON(ctx context.Context, c *Codec, buf, value []byte) ([]byte, error)
}

// Layout returns the topic's Spec.
func (s Spec) Layout() Spec { return s }

// Topics lists every topic, in the order of the flow.
func Topics() []AnyTopic {
	return []AnyTopic{
		MarketNames, Publications,
		Openings, Notices, Awards, Companies, Verdicts, Links, Cases, Features, Scores, Flags, Profiles,
		Recommendations, RecommendationRequests, UnlikelyWinners, Models, ModelChunks, Retrainings, DeadLetters,
	}
}

// TopicNamed finds a topic by its name without the prefix.
func TopicNamed(name string) (AnyTopic, bool) {
	for _, t := range Topics() {
		if t.Layout().Name == name {
			return t, true
		}
	}
	return nil, false
}

// checkOpening refuses an opening that leaves out its bids: as a revision with none, an event of another
// kind or a misspelt field would withdraw the tender's flag.
func checkOpening(o *tender.Opening) error {
	absent := o.Bids == nil
	if err := o.Normalize(); err != nil {
		return err
	}
	if absent && o.Standing != tender.Cancelled {
		return &tender.FieldError{Field: "bids", Cause: "is missing; a tender that drew none has an empty list"}
	}
	return nil
}
