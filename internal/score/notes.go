package score

import (
	"fmt"
	"slices"
	"sync"

	"github.com/bidscreen/bidscreen/internal/score/price"
)

// note is a set of things that an assessment lacked or assumed.
type note uint32

const (
	noBaseline note = 1 << iota
	closeMarket
	twoBids
	twoBidsPriced
	atFloor
	partlyListed
	incrediblePrice
	unsurveyedPrice
	ordinaryPrice
	otherMarket
	unseenRule
	unseenSize
	unseenSpread
	smallBudget
	assumedMarket
	assumedAudit
	unverifiedStarter
	unverifiedForest
)

const toStarter = ", so the starter scored this tender"

// noteTexts are in the order of the bits.
var noteTexts = [...]string{
	fmt.Sprintf("no market baseline: with fewer than %d tenders of three bids or more to compare it with, the tender is judged against a usual market of public works", MinBaselineTenders),
	"most of this market's tenders look like cover bidding: either it is rigged throughout, or its firms have much the same costs and most of its flags are false alarms",
	"only two bids, and no price to compare: two are often close by chance and show no pattern, so the score stays between 0.2 and 0.8",
	"only two bids: they show no pattern, so the score rests on the price alone",
	"it was won at or near the lowest price that the buyer accepts, stated or evident from the market; rivals bunch there, so close bids count for nothing",
	"over a quarter of its bids are not listed, so how close the listed ones lie counts for nothing",
	"the price was not judged: against its estimate, ceiling or floor it is over three times the usual one, or under a third, which points to a slip or another unit",
	fmt.Sprintf("with fewer than %d estimates in the market to show their bias, the price is judged against its own estimate, with a wide margin", price.MinTenders),
	"the winning price is no higher than that of comparable tenders",
	"the model was trained on another market" + toStarter,
	"the model learned from too few tenders with this award rule" + toStarter,
	"the model learned from too few tenders with this number of bids" + toStarter,
	"the model learned from no bids that lie this close together or this far apart" + toStarter,
	"the model has too few competitive tenders to keep so small a false-alarm budget" + toStarter,
	"the model was trained under another market's name: its scores and threshold hold only if this is the same market",
	"the threshold was set by an audit under another market's name, and holds only if this is the same market",
	"the threshold was set on other markets' tenders: without an audit, its false-alarm rate here is unverified",
	"the threshold was not set on this market's random sample: without an audit, its false-alarm rate is unverified",
}

// noteLists holds the texts of each set that has come up, for all assessments to share.
var noteLists sync.Map

func (n note) texts() []string {
	if list, ok := noteLists.Load(n); ok {
		return list.([]string)
	}
	var list []string
	for bit, text := range noteTexts {
		if n&(1<<bit) != 0 {
			list = append(list, text)
		}
	}
	list = slices.Clip(list)
	noteLists.Store(n, list)
	return list
}

// after returns a record's own notes followed by these. It allocates only where there are both.
func (n note) after(own []string) []string {
	switch {
	case n == 0:
		return own
	case len(own) == 0:
		return n.texts()
	}
	return append(slices.Clip(own), n.texts()...)
}

// when returns the notes if a condition holds, and else none.
func (n note) when(holds bool) note {
	if holds {
		return n
	}
	return 0
}
