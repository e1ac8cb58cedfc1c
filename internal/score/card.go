package score

import (
	"fmt"
	"slices"
	"strings"
)

// The kinds of model.
const (
	KindStarter = "starter"
	KindForest  = "forest"
)

// publicCredit is owed by a model whose starter was fitted on publicMarkets, as the shipped one was.
const publicCredit = `The starter was fitted on Swiss and Okinawan tenders from the supplement of García Rodríguez et al., ` +
	`"Collusion detection in public procurement auctions with machine learning algorithms", Automation in Construction ` +
	`133 (2022) 104047, and on Korean tenders from the GitHub repository ` +
	`gwiman/BAR-based-Hybrid-Deep-Learning-Framework-for-Bid-Rigging-Detection. The article is CC BY-NC-ND 4.0, the ` +
	`repository states no licence, and the starter stands outside the licence of the code. ` +
	`docs/reference/model-card.md says how to replace it.`

var publicMarkets = []string{"korea", "okinawa", "swiss"}

// Card says what a model learned from and how well it did.
type Card struct {
	ID         string       `json:"id,omitempty"`
	Kind       string       `json:"kind"` // KindStarter or KindForest
	Predictors []string     `json:"predictors"`
	Trees      int          `json:"trees,omitempty"` // in each market's forest
	Markets    []MarketCard `json:"markets"`
	LeftOut    []string     `json:"left_out,omitempty"` // why other markets' labels were not used
	Credit     string       `json:"credit,omitempty"`
	// Threshold is nil unless an audit has set it since the model was made.
	Threshold *ThresholdCard `json:"threshold,omitempty"`
}

// ThresholdCard is a card's part on the audit that set the threshold in one market.
type ThresholdCard struct {
	Market  string `json:"market"`
	Audited int    `json:"audited"` // competitive tenders
	Of      string `json:"of"`      // the model as it was before
}

// MarketCard is a card's part on one of the markets that the model learned from.
type MarketCard struct {
	Market     string   `json:"market"`
	AwardRules []string `json:"award_rules"`
	Training   Counts   `json:"training"`
	HeldBack   Result   `json:"held_back"`
	// Audited counts the competitive tenders that the random audit sample had at the training. Verified is true where
	// they were enough to set the threshold.
	Audited     int          `json:"audited"`
	Verified    bool         `json:"false_alarm_rate_verified"`
	Importances []Importance `json:"importances,omitempty"` // the greatest first
}

// Importance is a predictor's share of a forest's fall in Gini impurity.
type Importance struct {
	Predictor string  `json:"predictor"`
	Share     float64 `json:"share"`
}

func (c Card) marketNames() (names []string) {
	for _, m := range c.Markets {
		names = append(names, m.Market)
	}
	return names
}

// String is the card for people, in several lines.
func (c Card) String() string {
	var b strings.Builder
	line := func(name, format string, args ...any) {
		fmt.Fprintf(&b, "%-16s%s\n", name, fmt.Sprintf(format, args...))
	}
	line("model", "%s", c.ID)
	if c.Kind == KindForest {
		line("kind", "forest of %d trees on %d predictors", c.Trees, len(c.Predictors))
	} else {
		line("kind", "starter, on %s", strings.Join(c.Predictors, ", "))
	}
	for _, m := range c.Markets {
		line("market", "%q, award rule %s", m.Market, strings.Trim(fmt.Sprintf("%q", m.AwardRules), "[]"))
		line("  learned from", "%v tenders", m.Training)
		line("  held back", "%v", m.HeldBack)
		switch {
		case m.Verified:
			line("  threshold", "set in training on %d competitive tenders of the audit sample", m.Audited)
		case c.Kind == KindForest:
			line("  threshold", "set in training, on no audit sample")
		}
		var leading []string
		for _, i := range m.Importances[:min(len(m.Importances), 5)] {
			leading = append(leading, i.Predictor+" "+percent(i.Share))
		}
		if len(leading) > 0 {
			line("  importances", "%s", strings.Join(leading, ", "))
		}
	}
	if t := c.Threshold; t != nil {
		line("threshold", "in market %q, set on %d competitive tenders of the audit sample; all else is as in %s", t.Market, t.Audited, t.Of)
	} else if !slices.ContainsFunc(c.Markets, func(m MarketCard) bool { return m.Verified }) {
		line("false alarms", "unverified by this card; a market's audit measures them")
	}
	for _, why := range c.LeftOut {
		line("left out", "%s", why)
	}
	if c.Credit != "" {
		line("credit", "%s", c.Credit)
	}
	return b.String()
}
