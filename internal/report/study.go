package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Study makes a case from files, with no broker. It scores each tender once and keeps a few bytes of the result. Only
// when the firms and groups are known does it take up the bids of the tenders that the case can show.
type Study struct {
	Run   *score.Run
	Model *score.Model
	CNN   *interaction.Model
	// Subject is a tender, a firm, a group, or a market to report on. Without a market's name it may be in any, and a
	// report is on all.
	Subject Ref
}

// Case scores the tenders and gathers the case.
func (s *Study) Case(ctx context.Context, origin Origin) (*Case, error) {
	sel := selection{Study: s, source: newFileSource(s.Run), wholeFirms: map[Ref]bool{}}
	book := market.Book{Links: s.Run.Links}
	results := score.NewResults(s.Run.Tenders.Len())
	err := s.Run.Scores(ctx, s.Model, origin.Budget, func(i int, scored *tender.Score) error {
		if s.Subject.Market != "" && s.Subject.Market != scored.Market {
			return nil
		}
		book.Add(scored)
		results.Keep(i, &scored.Assessment)
		if s.Subject.Kind == KindMarket {
			sel.source.count(scored)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := sel.fill(ctx, &book, results, origin.At); err != nil {
		return nil, err
	}
	switch {
	case len(sel.subjects) == 0:
		return nil, &UnknownError{s.Subject}
	case len(sel.subjects) > 1 && s.Subject.Kind != KindMarket:
		return nil, &AmbiguousError{sel.subjects[0]}
	}
	return Gather(sel.source, origin, sel.subjects...)
}

// selection puts into a source what a case can show.
type selection struct {
	*Study
	source     *fileSource
	subjects   []Ref        // those that Subject may mean
	wholeFirms map[Ref]bool // those whose tenders are all needed
}

func (s *selection) fill(ctx context.Context, book *market.Book, results *score.Results, at time.Time) error {
	for _, name := range book.Markets() {
		review := book.Review(name)
		s.source.reviews[name] = review
		s.noteSubject(MarketRef(name))
		if s.Subject.Kind == KindTender {
			continue
		}
		if err := s.addLeads(ctx, name, review); err != nil {
			return err
		}
		review.ForgetGroups() // a file may hold thousands of markets
	}
	var scored tender.Score
	for i := range s.Run.Tenders.Len() {
		if err := ctx.Err(); err != nil {
			return err
		}
		assessment, kept := results.Assessment(i)
		if !kept {
			continue
		}
		position := s.Run.Tenders.Opening(i, &scored.Opening)
		scored.Version = scored.Opening.Version(position)
		scored.Assessment = assessment
		if s.needs(&scored) {
			s.source.addTender(&scored, at)
		}
	}
	for _, review := range s.source.reviews {
		err := review.Tenders(ctx, func(p *tender.Profile, _ *tender.Flag) error {
			if e := s.source.entries[ProfileRef(p)]; e != nil {
				e.Profile = p
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// noteSubject reports whether Subject may mean r, and notes it if so.
func (s *selection) noteSubject(r Ref) bool {
	want := s.Subject
	want.Market = cmp.Or(want.Market, r.Market)
	if want.Kind == KindFirm {
		want.ID = s.source.reviews[r.Market].FirmID(want.ID)
	}
	if want != r {
		return false
	}
	s.subjects = append(s.subjects, r)
	return true
}

// addLeads adds a market's groups, their members, and the firms that are flagged or are the subject.
func (s *selection) addLeads(ctx context.Context, name string, review *market.Review) error {
	members := map[string]bool{}
	err := review.Groups(ctx, func(p *tender.Profile, _ *tender.Flag) error {
		isSubject := s.noteSubject(ProfileRef(p))
		for _, id := range p.Members {
			members[id] = true
			if isSubject {
				s.wholeFirms[FirmRef(p.Market, id)] = true
			}
		}
		s.source.addProfile(p)
		return nil
	})
	if err != nil {
		return err
	}
	err = review.Firms(ctx, s.CNN, func(p *tender.Profile, flag *tender.Flag) error {
		ref := ProfileRef(p)
		isSubject := s.noteSubject(ref)
		if isSubject {
			s.wholeFirms[ref] = true
		}
		if isSubject || members[p.BidderID] || s.Subject.Kind == KindMarket && flag != nil {
			s.source.addProfile(p)
		}
		return nil
	})
	if err != nil || s.Subject.Kind != KindMarket {
		return err
	}
	detailed, _, err := s.source.Flags(KindFirm, name, detailedFirms)
	for _, e := range detailed {
		s.wholeFirms[e.Ref] = true
	}
	return err
}

// needs reports whether the case can show a tender.
func (s *selection) needs(scored *tender.Score) bool {
	if s.noteSubject(TenderRef(scored.Key)) || s.Subject.Kind == KindMarket && market.FlagStands(scored, nil) {
		return true
	}
	review := s.source.reviews[scored.Market]
	whole := func(id string) bool { return s.wholeFirms[FirmRef(scored.Market, review.FirmID(id))] }
	return slices.ContainsFunc(scored.Bids, func(b tender.Bid) bool { return whole(b.BidderID) || slices.ContainsFunc(b.Members, whole) })
}
