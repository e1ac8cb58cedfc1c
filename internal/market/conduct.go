package market

import (
	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/internal/market/overcharge"
)

// Conduct is what a group's profile leaves open: when and how much, what speaks against it, and who else fits.
type Conduct struct {
	*overcharge.Estimate
	Against []string
	Fits    []groups.Fit
	flagged bool
}

// Caveats say how far the estimate can be relied on.
func (c *Conduct) Caveats() (caveats []string) {
	if !c.flagged && (c.Known() || c.Began.Day.Known()) {
		caveats = append(caveats, "the firms are not flagged, so these estimates say only what follows if they did agree, and are no evidence that they did")
	}
	switch {
	case !c.Known():
	case !c.Began.Day.Known():
		caveats = append(caveats, "the estimate is too low for conduct that covered only some of those tenders, or if the tenders compared with were rigged as well")
	default:
		caveats = append(caveats, "the estimate takes the conduct for one unbroken period, and its interval allows for the dates being estimates too; "+
			"it is too low if the tenders compared with were rigged as well, and too high if they were won in a price war")
	}
	return caveats
}

// FitsCaveat goes with any list of Fits.
func (*Conduct) FitsCaveat() string {
	return "the firms that also fit are picked from the same bids, so a group with any of them added is no longer named beforehand, and its chances must allow for the search"
}
