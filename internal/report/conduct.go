package report

import (
	"errors"
	"html/template"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/market/overcharge"
	"github.com/bidscreen/bidscreen/internal/report/chart"
	"github.com/bidscreen/bidscreen/internal/score/price"
)

// inquire gives the view what needs the whole market, unless that is still being read.
func (g *Group) inquire(from Inquirer) error {
	inquiry, err := from.Inquiry(g.Market)
	if err == nil {
		g.Conduct, err = inquiry.Conduct(g.Profile)
	}
	// A profile may be of firms that came after the market was read.
	if errors.Is(err, ErrStillReading) || errors.As(err, new(*market.SuspectsError)) {
		return nil
	}
	if err != nil {
		return err
	}
	g.prices = inquiry.Prices(g.Conduct)
	g.AsOf = inquiry.AsOf
	return nil
}

// Named reports whether the group is of suspects, and not one that the search found.
func (g *Group) Named() bool {
	_, named := g.Suspects()
	return named
}

// Picker is the address of the page on which the group's firms can be changed. Those of a group that the search found
// were chosen from the bids.
func (g *Group) Picker() string {
	suspects, named := g.Suspects()
	query := SuspectsQuery(market.Suspects{IDs: g.Profile.Members, Afterwards: suspects.Afterwards || !named})
	query.Set("market", g.Market)
	return "/suspects?" + query.Encode()
}

// Overcharge spells the estimate's.
func (g *Group) Overcharge() string { return overcharge.Share(g.Conduct.Overcharge) }

// PriceChart draws the prices over time. It is empty where none has a date.
func (g *Group) PriceChart() template.HTML {
	if g.prices == nil {
		return ""
	}
	return chart.Prices(g.prices, g.Conduct.Began.Day, g.Conduct.Ended.Day)
}

// PriceCaption says what PriceChart shows.
func (g *Group) PriceCaption() string {
	text := "The winning bid as a share of the " + g.prices.Basis.String()
	if g.prices.Basis == price.Amount {
		text = "The winning bid in the categories of the members' wins"
	}
	if g.prices.ByQuarter {
		text += ", as a mean for each quarter"
	} else {
		text += ", as a mean for each year"
	}
	text += ", before any allowance."
	if len(g.prices.Wins) <= chart.MostWins {
		text += " A small dot is one shared tender that a member won."
	}
	if g.Conduct.Began.Day.Known() {
		text += " The band is the estimated period."
	}
	return text
}
