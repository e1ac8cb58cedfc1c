package tender

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// LowestPrice is the award rule of a sealed-bid auction that the lowest bid wins, and the default.
const LowestPrice = "lowest-price"

// Opening is one revision of one tender or lot, with all its bids.
type Opening struct {
	Key
	Revision  *int64   `json:"revision"` // nil: the order of arrival stands in
	Standing  Standing `json:"tender_status"`
	Date      Date     `json:"date"`
	Currency  string   `json:"currency"`
	Estimate  float64  `json:"estimate"`
	AwardRule string   `json:"award_rule"`
	Buyer     string   `json:"buyer"`
	Title     string   `json:"title"`
	Category  string   `json:"category"`
	Region    string   `json:"region"`
	Bids      []Bid    `json:"bids"`
	// Floor and Ceiling are the lowest and the highest amount that the buyer accepts.
	Floor   float64 `json:"floor"`
	Ceiling float64 `json:"ceiling"`
	// Offers is how many bids the tender had, where only some are listed.
	Offers float64 `json:"offers"`
	// Withdrawn says that the tender should never have been published. It is then also cancelled.
	Withdrawn bool `json:"withdrawn"`
}

// LowestPriceWins reports whether the tender is a sealed-bid auction that the lowest bid wins.
func (o *Opening) LowestPriceWins() bool { return o.AwardRule == LowestPrice || o.AwardRule == "" }

// AverageBidWins reports whether the award goes by the mean of the bids, which bidders can move together.
func (o *Opening) AverageBidWins() bool { return strings.Contains(o.AwardRule, "average") }

// Listed counts the bids that are behaviour to be screened.
func (o *Opening) Listed() (listed int) {
	for i := range o.Bids {
		if o.Bids[i].Counts() {
			listed++
		}
	}
	return listed
}

// PartlyListed reports whether over a quarter of the tender's bids are missing, so that those listed look closer
// together than all of them are.
func (o *Opening) PartlyListed() bool { return o.Offers*0.75 > float64(len(o.Bids)) }

// OffersMade is how many bids the tender had, listed or not.
func (o *Opening) OffersMade() int {
	if o.Offers > float64(len(o.Bids)) { // a buyer's count may include bids that were withdrawn
		return int(min(o.Offers, math.MaxInt32))
	}
	return o.Listed()
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// Positive reports whether x can be an amount of money: finite and above zero.
func Positive(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Stake is the money at stake: the winning bid, or else the lowest that counts. It is NaN without one.
// The opening must be normalized.
func (o *Opening) Stake() float64 {
	stake := math.NaN()
	for i := range o.Bids {
		if b := &o.Bids[i]; b.Counts() && Positive(b.Amount) && b.Currency == "" && b.Basis != Percent {
			if b.Winner {
				return b.Amount
			}
			if math.IsNaN(stake) {
				stake = b.Amount
			}
		}
	}
	return stake
}

// contentHash covers all that a normalized opening says, but for its identity and revision. It is part of
// the versions in stored topics, so it must never change: a new field may add to it only where it is known.
func (o *Opening) contentHash() uint64 {
	var space [1024]byte
	buf := appendTexts(space[:0], string(o.Standing), o.Currency, o.AwardRule, o.Buyer, o.Title, o.Category, o.Region)
	buf = appendNumber(appendNumber(buf, float64(o.Date)), o.Estimate)
	for i := range o.Bids {
		b := &o.Bids[i]
		buf = appendTexts(buf, b.BidderID, b.BidderName, b.Currency, string(b.Status))
		buf = appendNumber(appendTexts(buf, b.Members...), b.Amount)
		buf = append(buf, bit(b.Winner), bit(b.Fault != ""))
	}
	for i, number := range [...]float64{o.Floor, o.Ceiling, o.Offers} {
		if Positive(number) {
			buf = appendNumber(append(buf, byte(i)), number)
		}
	}
	for i := range o.Bids {
		if b := &o.Bids[i]; b.detailed() {
			buf = appendDetails(binary.AppendUvarint(buf, uint64(i)), b)
		}
	}
	if o.Withdrawn {
		buf = appendTexts(buf, "withdrawn")
	}
	return xxhash.Sum64(buf)
}

func appendDetails(buf []byte, b *Bid) []byte {
	buf = binary.AppendVarint(buf, int64(b.Round))
	buf = appendTexts(buf, b.Variant, string(b.Basis))
	buf = binary.AppendUvarint(buf, uint64(len(b.Items)))
	for _, item := range b.Items {
		buf = appendTexts(buf, item.Name, item.Unit)
		buf = appendNumber(appendNumber(appendNumber(buf, item.Quantity), item.UnitPrice), item.Amount)
	}
	return buf
}

func appendTexts(buf []byte, texts ...string) []byte {
	buf = binary.AppendUvarint(buf, uint64(len(texts)))
	for _, s := range texts {
		buf = append(binary.AppendUvarint(buf, uint64(len(s))), s...)
	}
	return buf
}

func appendNumber(buf []byte, x float64) []byte {
	if math.IsNaN(x) {
		x = math.NaN() // NaNs have many bit patterns
	}
	return binary.LittleEndian.AppendUint64(buf, math.Float64bits(x))
}
