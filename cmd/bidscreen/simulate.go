package main

import (
	"errors"

	"github.com/bidscreen/bidscreen/pkg/simulate"
)

type simulateCommand struct {
	Kind    string `enum:"bids,notices,awards,companies" default:"bids" help:"Which file to write: ${enum}."`
	Tenders int    `default:"2000" help:"How many tenders."`
	Cartels int    `default:"3" help:"How many cartels; 0 is a clean market."`
	Seed    uint64 `default:"1" help:"The same seed gives the same market."`
	Labels  bool   `help:"Add the truth to the bids, as the columns label and cartel_member."`

	Regions     int     `group:"The market" placeholder:"N" help:"How many regions (default: by the number of tenders)."`
	Trades      int     `group:"The market" placeholder:"N" help:"How many trades, up to 6 (default: by the number of tenders)."`
	MeanBids    int     `group:"The market" placeholder:"N" help:"The usual number of bids (default: 4, or 30 with --average-bid)."`
	Floor       float64 `group:"The market" placeholder:"SHARE" help:"Reject bids under this share of the estimate, such as 0.88."`
	HiddenFloor bool    `group:"The market" help:"Leave the floor out of the data."`
	Listed      int     `group:"The market" placeholder:"N" help:"List only the best N bids, and give the true number as offers."`
	AverageBid  bool    `group:"The market" help:"Award each tender to the bid just under the trimmed mean."`

	CartelSize int     `group:"The cartels" placeholder:"N" help:"Firms in each (default: 5)."`
	Reach      float64 `group:"The cartels" placeholder:"SHARE" help:"The share of the tenders in its trade and region that each rigs, through all the years."`
	Style      string  `group:"The cartels" enum:"mixed,spaced,tied,close,spread" default:"mixed" help:"How the losers bid: ${enum}. Only in the mix do some cartels face outsiders."`
	AtRandom   bool    `group:"The cartels" help:"Allot tenders by lot, not in turns. It needs a --style."`
}

var covers = map[string]simulate.Cover{
	"spaced": simulate.SpacedCover, "tied": simulate.TiedCover, "close": simulate.CloseCover, "spread": simulate.SpreadCover,
}

func (*simulateCommand) Help() string {
	return `Every name in it is invented.

Examples:

  bidscreen simulate > bids.csv
  bidscreen simulate --tenders 20000 --cartels 12 --labels > labelled.csv
  bidscreen simulate --floor 0.88 --listed 5 --cartel-size 2 --style spread > rings.csv`
}

func (c *simulateCommand) Run(t *terminal) error {
	config := simulate.Config{
		Seed: c.Seed, Tenders: c.Tenders, Regions: c.Regions, Trades: c.Trades, MeanBids: c.MeanBids,
		Floor: c.Floor, HiddenFloor: c.HiddenFloor, Listed: c.Listed, AverageBid: c.AverageBid,
		Cartels: c.Cartels, CartelSize: c.CartelSize, Reach: c.Reach,
	}
	if cover, chosen := covers[c.Style]; chosen {
		config.Styles = []simulate.Style{{Complete: true, Cover: cover, AtRandom: c.AtRandom}}
	} else if c.AtRandom {
		return errors.New("--at-random needs --style spaced, tied, close or spread")
	}
	market, err := simulate.New(config)
	if err != nil {
		return err
	}
	switch {
	case c.Kind == "notices":
		return simulate.WriteNotices(t.out, market.Tenders())
	case c.Kind == "awards":
		return simulate.WriteAwards(t.out, market.Tenders())
	case c.Kind == "companies":
		return simulate.WriteCompanies(t.out, market.Companies())
	case c.Labels:
		return simulate.WriteLabelledBids(t.out, market.Tenders())
	}
	return simulate.WriteBids(t.out, market.Tenders())
}
