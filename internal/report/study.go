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
	// Subjects are tenders, firms, groups and markets to report on. One without a market's name may be in any, and a
	// market without a name stands for all.
	Subjects []Ref
	// Markets, if any are given, are the only ones that are read. A subject is then taken from each that has it.
	Markets []string
}

// Case scores the tenders and gathers the case.
func (s *Study) Case(ctx context.Context, origin Origin) (*Case, error) {
	source, subjects, err := s.Source(ctx, origin)
	if err != nil {
		return nil, err
	}
	return Gather(source, origin, subjects...)
}

// Source scores the tenders. It returns the subjects, each with its market, and what a case of any of them can show.
func (s *Study) Source(ctx context.Context, origin Origin) (Source, []Ref, error) {
	sel := newSelection(s)
	book := market.Book{Links: s.Run.Links}
	results := score.NewResults(s.Run.Tenders.Len())
	err := s.Run.Scores(ctx, s.Model, origin.Budget, func(i int, scored *tender.Score) error {
		if !sel.reads(scored.Market) {
			return nil
		}
		book.Add(scored)
		results.Keep(i, &scored.Assessment)
		sel.source.count(scored)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	if err := sel.fill(ctx, &book, results, origin.At); err != nil {
		return nil, nil, err
	}
	subjects, err := sel.locate(book.Markets())
	return sel.source, subjects, err
}

// selection puts into a source what a case can show.
type selection struct {
	*Study
	source     *fileSource
	asked      map[Ref]bool    // the subjects, as they were given
	askedIn    map[string]bool // their markets
	wholeFirms map[Ref]bool    // those whose tenders are all needed
}

func newSelection(study *Study) *selection {
	s := &selection{Study: study, source: newFileSource(study.Run), asked: map[Ref]bool{}, askedIn: map[string]bool{}, wholeFirms: map[Ref]bool{}}
	for _, r := range study.Subjects {
		s.asked[r] = true
		s.askedIn[r.Market] = true
	}
	return s
}

// reads reports whether a subject may be in a market.
func (s *selection) reads(market string) bool {
	return (s.askedIn[""] || s.askedIn[market]) && (len(s.Markets) == 0 || slices.Contains(s.Markets, market))
}

// asksFor reports whether a subject may mean a tender, a group or a market.
func (s *selection) asksFor(r Ref) bool {
	anywhere := r
	anywhere.Market = ""
	return s.asked[r] || s.asked[anywhere]
}

// locate gives each subject its market.
func (s *selection) locate(markets []string) (subjects []Ref, err error) {
	for _, name := range s.Markets {
		if !slices.Contains(markets, name) {
			return nil, &UnknownError{MarketRef(name)}
		}
	}
	for _, asked := range s.Subjects {
		var found []Ref
		for _, name := range markets {
			r := asked
			r.Market = cmp.Or(r.Market, name)
			if r.Market == name && s.source.has(r) {
				found = append(found, r)
			}
		}
		switch {
		case len(found) == 0:
			return nil, &UnknownError{asked}
		case len(found) > 1 && asked.Kind != KindMarket && len(s.Markets) == 0:
			return nil, &AmbiguousError{found[0]}
		}
		subjects = append(subjects, found...)
	}
	return subjects, nil
}

func (s *selection) fill(ctx context.Context, book *market.Book, results *score.Results, at time.Time) error {
	needsLeads := slices.ContainsFunc(s.Subjects, func(r Ref) bool { return r.Kind != KindTender })
	names := book.Markets()
	for _, name := range names {
		s.source.reviews[name] = book.Review(name)
	}
	for _, subject := range s.Subjects {
		if err := s.addSuspects(subject); err != nil {
			return err
		}
	}
	for _, name := range names {
		review := s.source.reviews[name]
		if !needsLeads {
			continue
		}
		if err := s.addLeads(ctx, review); err != nil {
			return err
		}
		if len(names) > 1 { // a file may hold thousands of markets
			review.ForgetGroups()
		}
	}
	if err := s.addTenders(ctx, results, at); err != nil {
		return err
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

// addLeads adds a market's groups, their members, and the firms that are subjects or that its report lists.
func (s *selection) addLeads(ctx context.Context, review *market.Review) error {
	name := review.Name()
	reported := s.asksFor(MarketRef(name))
	for _, r := range s.Subjects {
		if r.Kind == KindFirm && cmp.Or(r.Market, name) == name {
			s.wholeFirms[FirmRef(name, review.FirmID(r.ID))] = true
		}
	}
	members := map[string]bool{}
	err := review.Groups(ctx, func(p *tender.Profile, _ *tender.Flag) error {
		for _, id := range p.Members {
			members[id] = true
		}
		if s.asksFor(ProfileRef(p)) {
			s.needAllOf(p)
		}
		s.source.addProfile(p)
		return nil
	})
	if err != nil {
		return err
	}
	err = review.Firms(ctx, s.CNN, func(p *tender.Profile, flag *tender.Flag) error {
		if reported {
			s.source.countFirm(p)
		}
		if s.wholeFirms[ProfileRef(p)] || members[p.BidderID] || reported && flag != nil {
			s.source.addProfile(p)
		}
		return nil
	})
	if err != nil || !reported {
		return err
	}
	for kind, most := range map[Kind]int{KindGroup: detailedGroups, KindFirm: detailedFirms} {
		detailed, _, err := s.source.Flags(kind, name, most)
		if err != nil {
			return err
		}
		for _, e := range detailed {
			s.needAllOf(e.Profile)
		}
	}
	return nil
}

// needAllOf notes that the case needs all the tenders of a firm, or of a group's members.
func (s *selection) needAllOf(p *tender.Profile) {
	if p.Kind == tender.OfFirm {
		s.wholeFirms[ProfileRef(p)] = true
	}
	for _, id := range p.Members {
		s.wholeFirms[FirmRef(p.Market, id)] = true
	}
}

// revised is what a run's tenders have, if they were read from files.
type revised interface {
	Replaced(i int) []tender.Score
}

func (s *selection) addTenders(ctx context.Context, results *score.Results, at time.Time) error {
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
		if !s.needs(&scored) {
			continue
		}
		s.source.addTender(&scored, at)
		if files, ok := s.Run.Tenders.(revised); ok {
			s.source.addReplaced(files.Replaced(i))
		}
	}
	return nil
}

// needs reports whether the case can show a tender.
func (s *selection) needs(scored *tender.Score) bool {
	if s.asksFor(TenderRef(scored.Key)) || market.FlagStands(scored, nil) && s.asksFor(MarketRef(scored.Market)) {
		return true
	}
	review := s.source.reviews[scored.Market]
	whole := func(id string) bool { return s.wholeFirms[FirmRef(scored.Market, review.FirmID(id))] }
	return slices.ContainsFunc(scored.Bids, func(b tender.Bid) bool { return whole(b.BidderID) || slices.ContainsFunc(b.Members, whole) })
}
