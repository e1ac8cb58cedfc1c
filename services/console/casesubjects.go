package console

import (
	"slices"

	"github.com/bidscreen/bidscreen/internal/cases"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// A case's firms are examined as one group, and its page lists all its tenders.
const mostCaseFirms, mostCaseTenders = tender.MaxMembers, 500

// subjects are some firms and tenders of one market.
type subjects struct {
	Market         string
	Firms, Tenders []*report.Entry
	// Beforehand is true of suspects who were named without a look at the bids.
	Beforehand bool
}

// All lists the firms first.
func (s subjects) All() []*report.Entry { return slices.Concat(s.Firms, s.Tenders) }

// addedTo gives the step that adds to a case those that it lacks.
func (s subjects) addedTo(held *cases.Case, kind tender.CaseStep) (tender.CaseChange, *problem) {
	step := tender.CaseChange{CaseID: held.ID, Market: held.Market, Step: kind, Beforehand: s.Beforehand}
	for _, e := range s.All() {
		switch {
		case holds(held, e):
		case e.Kind == report.KindFirm:
			step.Firms = append(step.Firms, e.ID)
		default:
			step.Tenders = append(step.Tenders, tender.CaseTender{TenderID: e.ID, LotID: e.Lot})
		}
	}
	if len(held.Firms)+len(step.Firms) > mostCaseFirms || len(held.Tenders)+len(step.Tenders) > mostCaseTenders {
		return step, mistake("a case holds at most %d firms and %d tenders", mostCaseFirms, mostCaseTenders)
	}
	return step, nil
}

// knownFirms gives an entry for each id, and fails on one that has never bid.
func (c *Console) knownFirms(market string, ids []string) (firms []*report.Entry, err error) {
	if len(ids) > mostCaseFirms {
		return nil, mistake("that is %d firms; the limit is %d", len(ids), mostCaseFirms)
	}
	for _, id := range ids {
		e, err := c.published(report.FirmRef(market, id))
		if err != nil {
			return nil, err
		}
		firms = append(firms, e)
	}
	return firms, nil
}

// subjectsAt are those that a page is about. A group stands for its members.
func (c *Console) subjectsAt(r report.Ref) (s subjects, err error) {
	s.Market = r.Market
	var e *report.Entry
	switch suspects, named := r.Suspects(); {
	case r.Kind == "":
	case named:
		s.Beforehand = !suspects.Afterwards
		s.Firms, err = c.knownFirms(r.Market, suspects.IDs)
	case r.Kind == report.KindFirm:
		s.Firms, err = c.knownFirms(r.Market, []string{r.ID})
	case r.Kind == report.KindTender:
		e, err = c.published(r)
		s.Tenders = []*report.Entry{e}
	case r.Kind == report.KindGroup:
		e, err = c.published(r)
		if err == nil {
			s.Firms, err = c.knownFirms(r.Market, e.Profile.Members)
		}
	default:
		err = errNoPage
	}
	return s, err
}

// published is lookUp for something that must be there.
func (c *Console) published(r report.Ref) (*report.Entry, error) {
	e, published, err := c.lookUp(r)
	if err == nil && !published {
		err = missing(string(r.Kind))
	}
	return e, err
}

// postedTenders are those that the form lists, each as a tender and a lot.
func (v *visit) postedTenders() (tenders []tender.CaseTender, err error) {
	ids, lots := v.PostForm["tender"], v.PostForm["lot"]
	if len(ids) != len(lots) || len(ids) > mostCaseTenders {
		return nil, mistake("the form must list at most %d tenders, each with its lot", mostCaseTenders)
	}
	for i, id := range ids {
		tenders = append(tenders, tender.CaseTender{TenderID: id, LotID: lots[i]})
	}
	return tenders, nil
}

// postedSubjects goes by what the form showed, since a group may have changed since.
func (c *Console) postedSubjects(v *visit, market string) (s subjects, err error) {
	s = subjects{Market: market, Beforehand: v.PostForm.Has("beforehand")}
	s.Firms, err = c.knownFirms(market, v.PostForm["firm"])
	if err != nil {
		return s, err
	}
	tenders, err := v.postedTenders()
	if err != nil {
		return s, err
	}
	for _, t := range tenders {
		e, err := c.published(tenderRef(market, t))
		if err != nil {
			return s, err
		}
		s.Tenders = append(s.Tenders, e)
	}
	return s, nil
}
