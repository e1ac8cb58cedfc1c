package casefile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/console/index"
	"github.com/bidscreen/bidscreen/services/console/pages"
)

// Study makes a case from files, with no broker. It fills a temporary index as the console would, but only with what
// the case can show, so its time is mostly that of scoring.
type Study struct {
	Run   *score.Run
	Model *score.Model
	CNN   *interaction.Model
	// Subject is a tender, a firm or a group. Without a kind, the case is a report on markets. Without a market, it
	// may be in any.
	Subject index.Ref
}

// Case scores the tenders and gathers the case.
func (s *Study) Case(ctx context.Context, origin Origin) (c *Case, err error) {
	book, err := market.Read(ctx, s.Run, s.Model, origin.Budget)
	if err != nil {
		return nil, err
	}
	x, err := index.Open(index.Config{Codec: &wire.Codec{}, Log: zap.NewNop(), Unsearched: true})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, x.Close()) }()
	sieve := sieve{Study: s, origin: origin, shown: map[index.Ref]bool{}}
	var filling error
	err = x.Write(ctx, func(b *index.Batch) { filling = sieve.fill(ctx, book, b) })
	if err := cmp.Or(filling, err, s.check(sieve.subjects)); err != nil {
		return nil, err
	}
	return Gather(&pages.Reader{Index: x, Baseline: s.Run.BaselineOf}, origin, sieve.subjects...)
}

func (s *Study) check(found []index.Ref) error {
	switch want := s.Subject; {
	case len(found) == 0 && want.Market != "" && want.Kind == "":
		return fmt.Errorf("no tender is in the market %q", want.Market)
	case len(found) == 0 && want.Kind == "":
		return errors.New("there is no tender to report on")
	case len(found) == 0 && want.Kind == index.Tender:
		return fmt.Errorf("no tender has the id %q and the lot %q", want.ID, want.Lot)
	case len(found) == 0:
		return fmt.Errorf("no %s has the id %q; `bidscreen %[1]ss --format csv` lists them", want.Kind, want.ID)
	case len(found) > 1 && want.Kind != "":
		return fmt.Errorf("the %s %q is in several markets; choose one, such as %q, with --in-market", want.Kind, want.ID, found[0].Market)
	}
	return nil
}

// sieve lets into an index what a case can show.
type sieve struct {
	*Study
	origin   Origin
	subjects []index.Ref
	// shown holds the firms whose tenders are all needed, and the tenders that were let in.
	shown map[index.Ref]bool
}

func (s *sieve) fill(ctx context.Context, book *market.Book, b *index.Batch) error {
	var reviews []*market.Review
	for _, market := range book.Markets() {
		if s.Subject.Market != "" && s.Subject.Market != market {
			continue
		}
		review := book.Review(market)
		if reviews = append(reviews, review); s.Subject.Kind == "" {
			s.subjects = append(s.subjects, index.MarketRef(market))
		}
		if s.Subject.Kind != index.Tender {
			if err := s.leads(ctx, review, b); err != nil {
				return err
			}
		}
	}
	err := s.Run.Scores(ctx, s.Model, s.origin.Budget, func(_ int, score *tender.Score) error {
		s.tender(score, b)
		return nil
	})
	for _, review := range reviews {
		err = cmp.Or(err, review.Tenders(ctx, func(p *tender.Profile, _ *tender.Flag) error {
			if s.shown[index.ProfileRef(p)] {
				b.Profile(p, kafka.Record{})
			}
			return nil
		}))
	}
	return err
}

// is reports whether an entry is the subject, and notes it if so.
func (s *sieve) is(r index.Ref) bool {
	want := s.Subject
	if want.Market = cmp.Or(want.Market, r.Market); want == r {
		s.subjects = append(s.subjects, r)
	}
	return want == r
}

// leads lets in a market's groups, their members, and the firms that are flagged or are the subject.
func (s *sieve) leads(ctx context.Context, review *market.Review, b *index.Batch) error {
	members := map[string]bool{}
	if err := review.Groups(ctx, func(p *tender.Profile, _ *tender.Flag) error {
		subject := s.is(index.ProfileRef(p))
		for _, id := range p.Members {
			if members[id] = true; subject {
				s.shown[index.FirmRef(p.Market, id)] = true
			}
		}
		b.Profile(p, kafka.Record{})
		return nil
	}); err != nil {
		return err
	}
	var flagged []*tender.Profile
	err := review.Firms(ctx, s.CNN, func(p *tender.Profile, _ *tender.Flag) error {
		switch ref := index.ProfileRef(p); {
		case s.is(ref):
			s.shown[ref] = true
		case s.Subject.Kind == "" && p.Status == tender.Flagged:
			flagged = append(flagged, p)
		case !members[p.BidderID]:
			return nil
		}
		b.Profile(p, kafka.Record{})
		return nil
	})
	slices.SortFunc(flagged, func(a, b *tender.Profile) int { return cmp.Compare(b.Priority, a.Priority) })
	for i, p := range flagged { // any of those that tie for the last section may get it
		if i < detailedFirms || p.Priority == flagged[detailedFirms-1].Priority {
			s.shown[index.ProfileRef(p)] = true
		}
	}
	return err
}

// tender lets in a score that the case can show, and counts any other.
func (s *sieve) tender(score *tender.Score, b *index.Batch) {
	ref := index.TenderRef(score.Key)
	shown := func(id string) bool { return s.shown[index.FirmRef(score.Market, id)] }
	if s.is(ref) || s.Subject.Kind == "" && score.Status == tender.Flagged ||
		slices.ContainsFunc(score.Bids, func(b tender.Bid) bool { return shown(b.BidderID) || slices.ContainsFunc(b.Members, shown) }) {
		own := *score
		own.Bids, s.shown[ref] = slices.Clone(score.Bids), true
		b.Score(&own, kafka.Record{Time: s.origin.At})
	} else {
		b.Count(score)
	}
}
