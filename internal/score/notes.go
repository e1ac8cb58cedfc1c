package score

import (
	"fmt"
	"slices"
)

// note is a set of things that an assessment lacked or assumed.
type note uint16

const (
	noBaseline note = 1 << iota
	closeMarket
	twoBids
	otherMarket
	unseenRule
	unseenSize
	unseenSpread
	smallBudget
	assumedMarket
	unverifiedStarter
	unverifiedForest
	noteSets
)

const toStarter = ", so the starter scored this tender"

// noteTexts are in the order of the bits.
var noteTexts = [...]string{
	fmt.Sprintf("no market baseline: with fewer than %d tenders of three bids or more to compare it with, the tender is judged against a usual market of public works", MinBaselineTenders),
	"bids are unusually close in nearly all of this market: either it is rigged throughout, or its firms have much the same costs and most of its flags are false alarms",
	"only two bids: two are often close by chance and show no pattern, so the score stays between 0.2 and 0.8",
	"the model was trained on another market" + toStarter,
	"the model learned from too few tenders with this award rule" + toStarter,
	"the model learned from too few tenders with this number of bids" + toStarter,
	"the model learned from no bids that lie this close together or this far apart" + toStarter,
	"the model has too few competitive tenders to keep so small a false-alarm budget" + toStarter,
	"the model was trained under another market's name: its scores and threshold hold only if this is the same market",
	"the false-alarm rate is unverified: it was set on other markets' tenders",
	"the false-alarm rate is unverified: too few tenders of the random audit sample have been reviewed",
}

// noteLists holds the texts of every set, for all assessments to share.
var noteLists = func() (lists [noteSets][]string) {
	for set := range lists {
		for bit, text := range noteTexts {
			if set&(1<<bit) != 0 {
				lists[set] = append(lists[set], text)
			}
		}
		lists[set] = slices.Clip(lists[set])
	}
	return lists
}()

// after returns a record's own notes followed by these. It allocates only where there are both.
func (n note) after(own []string) []string {
	if len(own) == 0 {
		return noteLists[n]
	}
	return append(slices.Clip(own), noteLists[n]...)
}
