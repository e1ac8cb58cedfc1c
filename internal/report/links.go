package report

import (
	"cmp"
	"html/template"
	"net/url"

	"github.com/bidscreen/bidscreen/internal/report/chart"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Address adds names and values to a path, and leaves out the empty ones. Ids go in the query and never in the path,
// where browsers and proxies would rewrite their slashes and dots.
func Address(path string, pairs ...string) string {
	separator := "?"
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			path += separator + pairs[i] + "=" + url.QueryEscape(pairs[i+1])
			separator = "&"
		}
	}
	return path
}

// PageOf is the address of an entry's page.
func PageOf(r Ref, more ...string) string {
	if r.Kind == KindBuyer || r.Kind == KindObstacle {
		return About("/tenders", r, more...)
	}
	return Address("/"+string(r.Kind), append([]string{"market", r.Market, "id", r.ID, "lot", r.Lot}, more...)...)
}

// About is the address of something that can be done with an entry of any kind.
func About(path string, r Ref, more ...string) string {
	return Address(path, append([]string{"kind", string(r.Kind), "market", r.Market, "id", r.ID, "lot", r.Lot}, more...)...)
}

// RefOf reads what PageOf or About wrote.
func RefOf(kind Kind, query url.Values) Ref {
	return Ref{Kind: cmp.Or(kind, Kind(query.Get("kind"))), Market: query.Get("market"), ID: query.Get("id"), Lot: query.Get("lot")}
}

// linkFuncs gives the templates' functions that make links in the console, and plain text in a case file.
func linkFuncs(linked bool) template.FuncMap {
	pageOf := func(r Ref) string {
		if !linked || r.ID == "" && r.Kind != KindMarket {
			return ""
		}
		return PageOf(r)
	}
	return template.FuncMap{
		"live":    func() bool { return linked },
		"address": Address, "page": PageOf, "about": About,
		"ref": func(kind, market, id string) Ref {
			return Ref{Kind: Kind(kind), Market: market, ID: id}
		},
		"lot": func(market, id, lot string) Ref {
			return Ref{Kind: KindTender, Market: market, ID: id, Lot: lot}
		},
		"link": func(r Ref, text string) template.HTML {
			text = template.HTMLEscapeString(wording.Printable(text))
			if address := pageOf(r); address != "" {
				return template.HTML(`<a href="` + template.HTMLEscapeString(address) + `">` + text + `</a>`)
			}
			return template.HTML("<bdi>" + text + "</bdi>")
		},
		"network": func(p *tender.Profile) template.HTML {
			return chart.Network(p.Group, p.Ties, func(id string) string { return pageOf(FirmRef(p.Market, id)) })
		},
		"rotation": func(p *tender.Profile) template.HTML {
			return chart.Rotation(p.Group, func(r tender.Round) string { return pageOf(roundRef(p.Market, r)) })
		},
	}
}
