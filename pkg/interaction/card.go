package interaction

import (
	"fmt"
	"strings"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction/cnn"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
)

// Card says what a model learned from and how well it did.
type Card struct {
	ID      string       `json:"id,omitempty"`
	Starter bool         `json:"starter"`
	Shape   cnn.Shape    `json:"shape"`
	Markets []MarketCard `json:"markets"`
	LeftOut []string     `json:"left_out,omitempty"` // why other markets' labels were not used
}

// MarketCard is a card's part on one of the markets that the model learned from.
type MarketCard struct {
	Market      string       `json:"market"`
	Simulated   bool         `json:"simulated"`
	PseudoFirms bool         `json:"pseudo_firms"` // bids with no id were dealt to made-up firms
	Training    score.Counts `json:"training"`     // tenders
	HeldBack    score.Counts `json:"held_back"`    // tenders
	Result      score.Result `json:"result"`       // on plots of labelled.MinTenders held-back tenders each
}

const publicCredit = `The Okinawan tenders come from the supplement of García Rodríguez et al., Automation in ` +
	`Construction 133 (2022) 104047, which is CC BY-NC-ND 4.0. This model stands outside the licence of the code; ` +
	`docs/reference/model-card.md says how to replace it.`

// String is the card for people, in several lines.
func (c Card) String() string {
	var b strings.Builder
	line := func(name, text string) { fmt.Fprintf(&b, "%-16s%s\n", name, text) }
	line("model", c.ID)
	line("kind", fmt.Sprintf("CNN on interaction plots of %dx%[1]d, with %v filters", c.Shape.Size, c.Shape.Filters))
	public := false
	for _, m := range c.Markets {
		name := fmt.Sprintf("%q", m.Market)
		if m.Simulated {
			name += ", simulated"
		}
		if m.PseudoFirms {
			name += ", with no bidder ids: its bids were dealt to pseudo-firms"
		}
		line("market", name)
		line("  learned from", fmt.Sprintf("%v tenders", m.Training))
		line("  held back", fmt.Sprintf("%v tenders; AUC %.3f on plots of %d of them", m.HeldBack, m.Result.AUC, labelled.MinTenders))
		public = public || c.Starter && m.Market == "okinawa"
	}
	for _, why := range c.LeftOut {
		line("left out", why)
	}
	line("false alarms", "unverified: the score is one part of a firm's, and no probability")
	if public {
		line("credit", publicCredit)
	}
	return b.String()
}
