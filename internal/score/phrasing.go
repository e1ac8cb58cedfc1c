package score

import (
	"strings"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/screens"
)

// phrasing is how a reason speaks of a predictor.
type phrasing struct {
	aspect  string // predictors of one aspect say much the same
	subject string
	format  func(float64) string
}

var phrasings = func() (all [predictorCount]phrasing) {
	plain := map[string]phrasing{
		"cv":       {"closeness", "the variation of the bids (CV)", percent},
		"kurto":    {"bunching", "the bunching of the bids (kurtosis)", number},
		"spd":      {"closeness", "the range from the lowest bid to the highest", percent},
		"diffp":    {"gap", "the gap between the two lowest bids", percent},
		"rd":       {"relative gap", "the gap above the lowest bid, in deviations of the losing bids,", number},
		"rdnor":    {"relative gap", "the gap above the lowest bid, in average steps between bids,", number},
		"rdalt":    {"relative gap", "the gap above the lowest bid, in average steps between losing bids,", number},
		"skew":     {"skew", "the lopsidedness of the bids (skewness, negative where a low bid stands apart)", number},
		"ks":       {"closeness", "the closeness of the bids (KS, about the mean bid over its deviation)", number},
		"meanbids": {"size", "the mean bid", number},
		"stdbids":  {"size", "the standard deviation of the bids", number},
		"d":        {"size", "the amount between the two lowest bids", number},
		"nbrbids":  {"bidders", "the number of bids", number},
	}
	summaries := map[string]string{"mean": "on average over groups", "median": "in a typical group", "min": "at its lowest in any group", "max": "at its highest in any group"}
	sizes := map[byte]string{'3': " of three bids, ", '4': " of four bids, "}
	for i := range screens.Count {
		name, scope := screens.Name(i), ""
		if at := strings.IndexAny(name, "34"); at >= 0 {
			scope = summaries[name[:at]] + sizes[name[at]]
			name = name[at+1:]
		}
		all[i] = phrasing{plain[name].aspect, scope + plain[name].subject, plain[name].format}
	}
	for i := priceDeviate; i < predictorCount; i++ {
		all[i].aspect = "price"
	}
	return all
}()

// percent and number round first, so that the last bits of a currency's conversion cannot change a digit.
func percent(share float64) string { return wording.ShortPercent(rounded(share)) }

func number(x float64) string { return wording.Short(rounded(x)) }
