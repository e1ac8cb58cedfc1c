package simulate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Config describes a market. The zero Config is a clean market of 2,000 tenders.
type Config struct {
	Market string // default "simulated"
	Seed   uint64

	Tenders   int // default 2,000
	Firms     int // those that may bid; by default one for every ten tenders, or as many as the other settings need
	Companies int // the size of the register, the firms included; by default twice the firms
	Regions   int // by default enough to leave about a dozen firms in each trade of a region
	Trades    int // at most 6; by default more in a larger market
	MeanBids  int // the usual number of bids, as far as there are firms nearby; default 4, or 30 with AverageBid
	FirstYear int // default 2020
	Years     int // default 5

	// Floor is the share of its published estimate, such as 0.88, under which the buyer rejects a bid. 0 is no floor.
	Floor float64
	// HiddenFloor leaves the floor out of the data, and with it which bids were disqualified.
	HiddenFloor bool
	// Listed is how many of the best bids an opening lists. Its Offers then gives the true number. 0 lists all.
	Listed int
	// AverageBid awards each tender to the bid just under the trimmed mean. Cartels then always face outsiders, and
	// their Complete and Cover count for nothing. It goes with none of Floor, Listed and AllRigged.
	AverageBid bool

	Cartels    int     // each holds one trade in one region; 0 is a clean market
	CartelSize int     // default 5
	Styles     []Style // given to the cartels in turn; by default a mix of complete and incomplete ones
	// Reach is the share of the tenders in its trade and region that each cartel rigs, through all the years. By
	// default a cartel rigs 70-90% of them, for 40-70% of the years.
	Reach float64
	// AllRigged gives each trade of each region to a complete cartel of all its firms, for all the years.
	// It takes the place of Cartels, CartelSize and Reach.
	AllRigged bool
}

const (
	maxTenders    = 1_000_000_000
	maxFirms      = 5_000_000
	maxCompanies  = 100_000_000
	maxCartelSize = 1000
	// minOutsiders is how many firms of its trade and region a cartel leaves out.
	minOutsiders = 2
	// averageBidders is the usual number of bids where the mean decides. That is a lottery, which draws a crowd.
	averageBidders = 30
)

// complete checks the settings, reporting every fault at once, and fills in the defaults.
func (c Config) complete() (Config, error) {
	key := tender.Key{Market: cmp.Or(strings.TrimSpace(c.Market), "simulated"), TenderID: "any"}
	if err := errors.Join(key.Normalize(), c.checkEach()); err != nil {
		return c, err
	}
	c.Market = key.Market
	if c.AverageBid {
		c.MeanBids = cmp.Or(c.MeanBids, averageBidders)
	}
	c.Tenders, c.MeanBids = cmp.Or(c.Tenders, 2000), cmp.Or(c.MeanBids, 4)
	if !c.AllRigged {
		c.CartelSize = cmp.Or(c.CartelSize, 5)
	}
	c.FirstYear, c.Years = cmp.Or(c.FirstYear, 2020), cmp.Or(c.Years, 5)
	c.Styles = slices.Clone(c.Styles)
	if len(c.Styles) == 0 {
		c.Styles = mixedStyles
	}

	perSegment := max(12, 2*c.CartelSize, 3*c.MeanBids)
	needed := max(int64(c.Cartels), int64(max(c.Regions, 1)*max(c.Trades, 1))) * int64(perSegment)
	c.Firms = cmp.Or(c.Firms, int(min(max(int64(c.Tenders/10), needed), maxFirms)))
	c.Companies = cmp.Or(c.Companies, 2*c.Firms)
	segments := max(c.Firms/perSegment, c.Cartels, 1)
	if c.Regions == 0 {
		c.Trades = cmp.Or(c.Trades, min(int(math.Sqrt(float64(segments))), len(trades)))
		c.Regions = max(segments/c.Trades, divideUp(c.Cartels, c.Trades))
	}
	c.Trades = cmp.Or(c.Trades, min(max(segments/c.Regions, divideUp(c.Cartels, c.Regions), 1), len(trades)))
	return c, c.checkTogether()
}

func divideUp(a, b int) int { return (a + b - 1) / b }

func (c Config) checkEach() error {
	var faults []error
	for _, s := range []struct {
		name               string
		value, least, most int
	}{
		{"tenders", c.Tenders, 1, maxTenders}, {"firms", c.Firms, 2, maxFirms}, {"companies", c.Companies, 2, maxCompanies},
		{"regions", c.Regions, 1, maxFirms}, {"trades", c.Trades, 1, len(trades)}, {"mean bids", c.MeanBids, 2, 200},
		{"first year", c.FirstYear, 1900, 3000}, {"years", c.Years, 1, 100},
		{"cartels", c.Cartels, 0, maxFirms}, {"cartel size", c.CartelSize, 2, maxCartelSize}, {"listed", c.Listed, 1, maxFirms},
	} {
		if s.value != 0 && (s.value < s.least || s.value > s.most) {
			faults = append(faults, fault(s.name, "%d is not between %d and %d", s.value, s.least, s.most))
		}
	}
	for i, s := range c.Styles {
		if !slices.Contains([]Cover{SpacedCover, TiedCover, CloseCover, SpreadCover}, s.Cover) {
			faults = append(faults, fault("styles", "style %d has the unknown cover %d", i+1, s.Cover))
		}
	}
	if !(c.Floor >= 0 && c.Floor <= maxFloor) {
		faults = append(faults, fault("floor", "%g is not between 0 and %g: it is a share of the estimate", c.Floor, maxFloor))
	}
	if !(c.Reach >= 0 && c.Reach <= 1) {
		faults = append(faults, fault("reach", "%g is not between 0 and 1", c.Reach))
	}
	if c.HiddenFloor && c.Floor == 0 {
		faults = append(faults, fault("hidden floor", "there is no floor to hide"))
	}
	if c.AverageBid && (c.Floor != 0 || c.Listed != 0 || c.AllRigged) {
		faults = append(faults, fault("average bid", "cannot go with a floor, a partial list or a market that is all rigged"))
	}
	if c.AllRigged && (c.Cartels != 0 || c.CartelSize != 0 || c.Reach != 0) {
		faults = append(faults, fault("all rigged", "puts every firm in a cartel, so the number, size and reach of cartels cannot be set"))
	}
	return errors.Join(faults...)
}

func (c Config) checkTogether() error {
	var faults []error
	segments, least := c.Regions*c.Trades, 2
	if c.Cartels > 0 {
		least = c.CartelSize + minOutsiders
	}
	if c.Firms/segments < least {
		faults = append(faults, fault("firms", "%d are too few: each of %d trades in each of %d regions needs %d", c.Firms, c.Trades, c.Regions, least))
	}
	if size := divideUp(c.Firms, segments); c.AllRigged && size > maxCartelSize {
		faults = append(faults, fault("regions", "%d are too few: a cartel would have %d firms, and the limit is %d", c.Regions, size, maxCartelSize))
	}
	if c.Cartels > segments {
		faults = append(faults, fault("cartels", "%d are too many: %d trades in %d regions have room for %d", c.Cartels, c.Trades, c.Regions, segments))
	}
	if c.Companies < c.Firms {
		faults = append(faults, fault("companies", "a register of %d cannot hold the %d firms", c.Companies, c.Firms))
	}
	return errors.Join(faults...)
}

func fault(setting, format string, args ...any) error {
	return &tender.FieldError{Field: setting, Cause: fmt.Sprintf(format, args...)}
}
