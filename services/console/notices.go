package console

import (
	"bytes"
	"slices"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/report/listing"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/services/console/index"
)

// mostFound is how many notices, or companies, a search shows.
const mostFound = 100

// marketsWithNotices leaves out the markets that only investigators know of.
func (c *Console) marketsWithNotices() (names []string, err error) {
	all, err := c.index.Markets()
	if err != nil {
		return nil, err
	}
	for _, name := range all {
		page, err := c.index.List(index.Notices(name), "", 1)
		if err != nil {
			return nil, err
		}
		if len(page.Entries) > 0 {
			names = append(names, name)
		}
	}
	return names, nil
}

type noticeList struct {
	Entries       []*index.Entry
	Market, Query string
	Markets       []string
	Paging        paging
	// Cut says that the search stopped before its end.
	Cut       bool
	MayUpload bool
}

func (c *Console) listNotices(v *visit) (err error) {
	list := noticeList{Market: v.query.Get("market"), Query: v.query.Get("q"), MayUpload: v.frame.Caller.Is(serve.Investigator)}
	list.Markets, err = c.marketsWithNotices()
	if err != nil {
		return err
	}
	if list.Query == "" {
		err = c.pageOfNotices(v, &list)
	} else {
		err = c.searchNotices(&list)
	}
	if err != nil {
		return err
	}
	return v.show("notices", noticesAddress, "Recommendations", list)
}

func (c *Console) pageOfNotices(v *visit, list *noticeList) error {
	page, err := c.index.List(index.Notices(list.Market), v.query.Get("after"), pageSize)
	if err != nil {
		return err
	}
	next := ""
	if page.Next != "" {
		next = index.AfterNotice(page.Entries[len(page.Entries)-1])
	}
	list.Entries = page.Entries
	list.Paging = v.paging(next)
	return nil
}

// searchNotices follows the index's cursors itself, since they must not reach a buyer.
func (c *Console) searchNotices(list *noticeList) error {
	const mostPages = 20 // of matches in other markets
	after := ""
	for range mostPages {
		page, err := c.index.Search(report.KindNotice, list.Query, after, mostFound)
		if err != nil {
			return err
		}
		for _, e := range page.Entries {
			repeated := slices.ContainsFunc(list.Entries, func(found *index.Entry) bool { return found.Ref == e.Ref })
			if !repeated && (list.Market == "" || e.Market == list.Market) {
				list.Entries = append(list.Entries, e)
			}
		}
		after = page.Next
		if after == "" || len(list.Entries) > mostFound {
			break
		}
	}
	list.Cut = after != "" || len(list.Entries) > mostFound
	list.Entries = list.Entries[:min(len(list.Entries), mostFound)]
	slices.SortStableFunc(list.Entries, func(a, b *index.Entry) int { return int(b.Recommendation.Date - a.Recommendation.Date) })
	return nil
}

// answered returns the notice that a visit names.
func (c *Console) answered(v *visit) (*index.Entry, error) {
	ref := report.RefOf(report.KindNotice, v.query)
	e, err := c.index.Get(ref)
	if err != nil {
		return nil, err
	}
	if e.Recommendation == nil {
		return nil, missing("notice")
	}
	return e, nil
}

func (c *Console) showNotice(v *visit) error {
	e, err := c.answered(v)
	if err != nil {
		return err
	}
	return v.show("notice", noticesAddress, "Notice "+e.Name(), e)
}

// exportNotice writes a notice's list as the command recommend does.
func (c *Console) exportNotice(v *visit) error {
	e, err := c.answered(v)
	if err != nil {
		return err
	}
	var content bytes.Buffer
	answer := func(*tender.Notice) tender.Recommendation { return *e.Recommendation }
	out := listing.Output{W: &content, Format: tables.CSV}
	if err := listing.Companies(v.Context(), out, []tender.Notice{e.Recommendation.Notice}, answer, func(int, int) {}, func(string) {}); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	v.w.Header().Set("Content-Disposition", `attachment; filename="companies.csv"`)
	_, _ = content.WriteTo(v.w) // a visitor who has left needs no answer
	return nil
}
