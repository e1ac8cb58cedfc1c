package score

import (
	"regexp"
	"strings"
)

// obstacleKinds give one wording to the reasons that name a firm, a currency, a place or a number. The first that fits holds.
var obstacleKinds = []struct {
	pattern *regexp.Regexp
	kind    string
}{
	{regexp.MustCompile(`^a bid could not be read: .*two tenders with one id`), "the rows look like two tenders with one id"},
	{regexp.MustCompile(`^a bid could not be read: .*is not a number`), "a cell is not a number"},
	{regexp.MustCompile(`^a bid could not be read: .*is not a date`), "a cell is not a date"},
	{regexp.MustCompile(`^a bid could not be read: `), "a bid could not be read"},
	{regexp.MustCompile(`(?s)^(a bid|the bid of .*) has no amount$`), "a bid has no amount"},
	{regexp.MustCompile(`which is not a positive, finite number$`), "an amount is not a positive, finite number"},
	{regexp.MustCompile(`^the bids are in more than one currency`), "the bids are in more than one currency"},
	{regexp.MustCompile(`^\d+ bids: the limit is`), "more bids than the limit"},
}

// KindOfReason words why a tender is not assessable without what is particular to it, so that tenders can be counted by cause.
func KindOfReason(reason string) string {
	if strings.HasPrefix(reason, "only one") { // by far the commonest
		return reason
	}
	if _, why, ruled := strings.Cut(reason, starterRules); ruled {
		return "the award rule is not lowest-price" + starterRules + why
	}
	for _, k := range obstacleKinds {
		if k.pattern.MatchString(reason) {
			return k.kind
		}
	}
	return reason
}
