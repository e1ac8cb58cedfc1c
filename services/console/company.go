package console

import (
	"context"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/services/console/index"
)

// noticesCompared is how many of a market's latest notices are ranked for a company. Each costs a whole recommendation.
const noticesCompared = 2000

// reverseSearch finds the notices that suit a company. It fetches a market's recommender when first asked.
type reverseSearch struct {
	console *Console
	models  *registry.Cache[*recommend.Model]
	turn    *semaphore.Weighted // one search uses every core, so they take turns
}

func newReverseSearch(c *Console) *reverseSearch {
	return &reverseSearch{c, c.registry.Recommenders(), semaphore.NewWeighted(1)}
}

type companyPage struct {
	Market, Query string
	Markets       []string
	HasHistory    bool
	// Matches counts the companies that the query names, and Companies holds the first of them.
	Matches   int
	Companies []recommend.Company

	// The rest is set where the query names one company that is active. Of the notices that were compared, some are open,
	// some of those suit it, and Notices holds the best of these.
	Compared, Open, Suitable int
	Cut                      bool // the market has earlier notices too
	Notices                  []suitableNotice
}

type suitableNotice struct {
	recommend.Opportunity
	Ref report.Ref
}

func (s *reverseSearch) show(v *visit) (err error) {
	page := companyPage{Market: v.query.Get("market"), Query: strings.TrimSpace(v.query.Get("q"))}
	page.Markets, err = s.console.marketsWithNotices()
	if err != nil {
		return err
	}
	if page.Market == "" && len(page.Markets) > 0 {
		page.Market = page.Markets[0]
	}
	if page.Query != "" {
		if err := s.search(v.Context(), &page); err != nil {
			return err
		}
	}
	return v.show("company", noticesAddress, "Notices for a company", page)
}

func (s *reverseSearch) search(ctx context.Context, page *companyPage) error {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.turn.Release(1)
	latest, err := s.console.index.List(index.Notices(page.Market), "", noticesCompared)
	if err != nil || len(latest.Entries) == 0 {
		return err
	}
	m, _, err := s.models.For(ctx, page.Market)
	if err != nil {
		return err
	}
	found := m.FindCompanies(page.Market, page.Query)
	page.HasHistory = m.Knows(page.Market)
	page.Matches = len(found)
	page.Companies = found[:min(len(found), mostFound)]
	if len(found) != 1 || !found[0].Active {
		return nil
	}
	return page.rank(ctx, m, latest)
}

func (page *companyPage) rank(ctx context.Context, m *recommend.Model, latest index.Page) error {
	notices := make([]tender.Notice, len(latest.Entries))
	for i, e := range latest.Entries {
		notices[i] = e.Recommendation.Notice
	}
	suitable, err := m.Opportunities(ctx, page.Companies[0].ID, notices)
	if err != nil {
		return err
	}
	page.Compared = len(notices)
	page.Open = len(notices) - m.CountAwarded(notices)
	page.Suitable = len(suitable)
	page.Cut = latest.Next != ""
	for _, o := range suitable[:min(len(suitable), recommend.DefaultTop)] {
		ref := report.TenderRef(o.Notice.Key)
		ref.Kind = report.KindNotice
		page.Notices = append(page.Notices, suitableNotice{o, ref})
	}
	return nil
}
