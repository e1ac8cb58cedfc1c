package main

import (
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/simulate"
)

func TestSimulatePassesOnEverySetting(t *testing.T) {
	for flags, config := range map[string]simulate.Config{
		"--floor 0.88 --hidden-floor --listed 2": {Floor: 0.88, HiddenFloor: true, Listed: 2},
		"--average-bid --mean-bids 9":            {AverageBid: true, MeanBids: 9},
		"--regions 6 --trades 1 --cartel-size 3 --reach 0.67 --style spread --at-random": {
			Regions: 6, Trades: 1, CartelSize: 3, Reach: 0.67, Styles: []simulate.Style{{Complete: true, Cover: simulate.SpreadCover, AtRandom: true}},
		},
	} {
		config.Seed, config.Tenders, config.Cartels = 1, 100, 3
		market, err := simulate.New(config)
		if err != nil {
			t.Fatal(err)
		}
		var want strings.Builder
		if err := simulate.WriteBids(&want, market.Tenders()); err != nil {
			t.Fatal(err)
		}
		if succeed(t, strings.Fields("simulate --tenders 100 "+flags)...) != want.String() {
			t.Errorf("%s gave another market than %+v", flags, config)
		}
	}
	if _, stderr, status := call(t, "simulate", "--at-random"); status == 0 || !strings.Contains(stderr, "needs --style") {
		t.Errorf("it ended with %d, and said %q", status, stderr)
	}
}
