package score

import (
	"encoding/json"
	"math"
)

// firstStarter is the starter of format 1. It knew no prices, and had one distribution for the closeness, in a market
// of usualSpread, plus GapWeight times the gap.
type firstStarter struct {
	GapWeight float64 `json:"gap_weight"`
	Centre    float64 `json:"centre"`
	Scale     float64 `json:"scale"`
}

// firstShipped is the embedded starter of format 1, which its trained models carry.
var firstShipped = firstStarter{GapWeight: 0.2, Centre: 2.4454, Scale: 0.3988}

// migrate gives the content of a file of format 1 a starter: the embedded one in place of its predecessor, and
// otherwise the user's own figures, with the prior's weight for the price.
func (c *content) migrate(payload []byte) error {
	var first struct {
		Starter firstStarter `json:"starter"`
	}
	if err := json.Unmarshal(payload, &first); err != nil {
		return err
	}
	own := first.Starter
	if own == firstShipped {
		c.Starter = Starter().content.Starter
		return nil
	}
	// Format 1 moved and widened the distribution by these for three bids.
	const offset, widening = 0.15, 1.25
	more := distribution{own.Centre + math.Log(usualSpread), own.Scale}
	three := distribution{more.Centre + offset, more.Scale * widening}
	c.Starter = starter{GapWeight: own.GapWeight, PriceWeight: prior.PriceWeight, ThreeBids: three, MoreBids: more}
	return nil
}
