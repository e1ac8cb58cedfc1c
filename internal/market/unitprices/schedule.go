package unitprices

import (
	"math"
	"regexp"
	"slices"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// mostSheets bounds the bids that are compared in one tender, as their pairs grow with the square.
const mostSheets = 250

// Schedule is the unit prices of one tender's bids, side by side.
type Schedule struct {
	Lines []Line
	// Sheets are in the order of their bids, the lowest first.
	Sheets []Sheet
}

// Line is an item that some bid prices.
type Line struct {
	Name, Unit string
	Quantity   float64

	// allowance and unanimous are the two signs that the buyer fixed its price.
	allowance, unanimous bool
	lumpSum              bool
}

func (l *Line) fixed() bool { return l.allowance || l.unanimous }

// Sheet is one bid's prices.
type Sheet struct {
	Bid *tender.Bid
	// Prices go by the schedule's lines, and are 0 where the bid has none.
	Prices []float64

	place int    // among the lineup's amounts
	whole bool   // no price has a fraction
	round []bool // by line
}

// Lay reads a normalized opening and its lineup. It returns nil where under two named bidders list enough items, or
// too many do, and allocates nothing where none does.
func Lay(o *tender.Opening, lineup *tender.Lineup) *Schedule {
	sheets := sheetsOf(o, lineup)
	if len(sheets) < 2 || len(sheets) > mostSheets {
		return nil
	}
	s := &Schedule{Sheets: sheets}
	places := map[lineKey]int{}
	for i := range sheets {
		s.enter(&sheets[i], places)
	}
	for i := range sheets {
		sheet := &sheets[i]
		sheet.Prices = append(sheet.Prices, make([]float64, len(s.Lines)-len(sheet.Prices))...)
		sheet.whole = !slices.ContainsFunc(sheet.Prices, func(price float64) bool { return price != math.Trunc(price) })
		for _, price := range sheet.Prices {
			sheet.round = append(sheet.round, isRound(price))
		}
	}
	for at := range s.Lines {
		s.Lines[at].unanimous = s.commonPrice(at) > 0
	}
	return s
}

// sheetsOf picks the bids with items that are some firm's lowest.
func sheetsOf(o *tender.Opening, lineup *tender.Lineup) (sheets []Sheet) {
	for i := range o.Bids {
		b := &o.Bids[i]
		if len(b.Items) < leastItems || !b.Counts() {
			continue
		}
		for _, firm := range append([]string{b.BidderID}, b.Members...) {
			at, seated := lineup.Find(firm)
			if !seated {
				continue
			}
			place := lineup.Seats[at].Own
			if lineup.Amounts[place] == b.Amount && (len(sheets) == 0 || sheets[len(sheets)-1].place < place) {
				sheets = append(sheets, Sheet{Bid: b, place: place})
				break
			}
		}
	}
	return sheets
}

// lineKey tells apart the lines of one name, as when an item is in two sections, by their order.
type lineKey struct {
	name   string
	repeat int
}

func (s *Schedule) enter(sheet *Sheet, places map[lineKey]int) {
	sheet.Prices = make([]float64, len(s.Lines))
	var key lineKey
	for _, item := range sheet.Bid.Items {
		if item.Name == "" {
			continue
		}
		if item.Name == key.name {
			key.repeat++
		} else {
			key = lineKey{name: item.Name}
		}
		at, known := places[key]
		if !known {
			at = len(s.Lines)
			places[key] = at
			s.Lines = append(s.Lines, lineOf(item))
			sheet.Prices = append(sheet.Prices, 0)
		}
		sheet.Prices[at] = priceOf(item)
	}
}

// priceOf is 0 for an item with no price above zero. One with neither a unit price nor a quantity is a single unit.
func priceOf(item tender.Item) float64 {
	price := item.UnitPrice
	if !tender.Positive(price) {
		price = item.Amount
		if tender.Positive(item.Quantity) {
			price /= item.Quantity
		}
	}
	if !tender.Positive(price) {
		return 0
	}
	return price
}

var (
	// An item that is measured in money, or in percent, is a sum that the buyer sets aside.
	moneyUnit     = regexp.MustCompile(`(?i)^\W*(dlrs?|dol|doll|dollars?|usd|eur|euros?|gbp|chf|[$€£¥%]|allow|alw|fa|f\.a|ps|p\.s|pc sum|prov|est)\W*$`)
	allowanceName = regexp.MustCompile(`(?i)\b(allowances?|provisional|prime cost|force account|contingenc(y|ies)|(fixed|set|predetermined) price)\b`)
	lumpSumUnits  = []string{"ls", "lsum", "lump", "lumpsum", "sum", "psch", "pauschal", "forfait", "pa", "式", "一式"}
)

func lineOf(item tender.Item) Line {
	return Line{
		Name: item.Name, Unit: item.Unit, Quantity: item.Quantity,
		allowance: moneyUnit.MatchString(item.Unit) || allowanceName.MatchString(item.Unit) || allowanceName.MatchString(item.Name),
		lumpSum:   slices.Contains(lumpSumUnits, spelling.Fold(item.Unit)),
	}
}

// commonPrice is the price that all bids give for a line, or else 0. Two bids are too few to tell, and one in six may
// differ, since bidders miscopy a fixed price.
func (s *Schedule) commonPrice(line int) float64 {
	const leastBids, bidsPerSlip = 3, 6
	var prices []float64
	for i := range s.Sheets {
		if price := s.Sheets[i].Prices[line]; price > 0 {
			prices = append(prices, price)
		}
	}
	if len(prices) < leastBids {
		return 0
	}
	slices.Sort(prices)
	median := prices[len(prices)/2]
	others := slices.DeleteFunc(prices, func(price float64) bool { return price == median })
	if len(others) > len(prices)/bidsPerSlip {
		return 0
	}
	return median
}
