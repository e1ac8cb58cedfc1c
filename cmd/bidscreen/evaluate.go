package main

import (
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
)

type evaluateCommand struct {
	Tenders         evaluateTenders         `cmd:"" default:"withargs" help:"The screens, the forest and the starter, on labelled bids. This is the default."`
	Scoreboard      evaluateScoreboard      `cmd:"" help:"What the defaults flag in each market, beside simple controls."`
	Firms           evaluateFirms           `cmd:"" help:"The CNN and the firm score, on labelled bids with bidder ids."`
	Recommendations evaluateRecommendations `cmd:"" help:"The recommenders, on awards."`
}

func (*evaluateCommand) Help() string {
	return `Each has its own options: see evaluate tenders --help.

Examples:

  bidscreen evaluate labelled.csv
  bidscreen evaluate scoreboard north.csv south.csv
  bidscreen evaluate firms labelled.csv
  bidscreen evaluate recommendations awards.csv`
}

// readByMarket reads labelled bids. A file with no market column is a market of its own, unless --market names one.
func (f *bidFiles) readByMarket(t *terminal) (*read.Bids, *score.Run, error) {
	sources := read.Files(f.Files...)
	if f.Reading.Market == "" {
		read.MarketPerFile(sources)
	}
	return f.Reading.bids(t, sources, true)
}

// warn tells what a package has worded already.
func (t *terminal) warn(text string) { t.tell("%s", text) }
