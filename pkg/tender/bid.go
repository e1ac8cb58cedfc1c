package tender

import "cmp"

// Bid is one offer in a tender.
type Bid struct {
	BidderID   string    `json:"bidder_id"`
	BidderName string    `json:"bidder_name"`
	Amount     float64   `json:"amount"`
	Currency   string    `json:"currency"` // empty: the tender's
	Winner     bool      `json:"winner"`
	Status     BidStatus `json:"bid_status"`
	Members    []string  `json:"members"` // the firms' ids, where the bidder is a consortium
	Fault      string    `json:"fault"`   // why the bid could not be read at its source
	// Round is the round of bidding, from 1. It is 0 where none is stated.
	Round int `json:"round"`
	// Variant tells one bidder's alternative offers apart. It is empty for the main one.
	Variant string `json:"variant"`
	Basis   Basis  `json:"basis"`
	// Items ascend by name. Where the bid has no amount, it is their sum. They may be shared, so do not change them.
	Items []Item `json:"items"`
	// SetAside is worked out by Normalize, whatever it was before.
	SetAside SetAside `json:"set_aside"`
}

// Item is one line of a bid's schedule of prices. Its numbers are NaN where unknown.
type Item struct {
	// Name is the same in every bid of a tender, and differs between the lines of one bid.
	Name      string  `json:"item"`
	Unit      string  `json:"unit"`
	Quantity  float64 `json:"quantity"`
	UnitPrice float64 `json:"unit_price"`
	Amount    float64 `json:"amount"` // the extended price; where it is NaN, the quantity times the unit price stands in
}

// Basis says what an amount measures. It is empty for a price of which no more is known.
type Basis string

// Amounts with VAT cannot be compared with those without, and a percentage, such as a discount, is no price.
const (
	WithVAT    Basis = "with-vat"
	WithoutVAT Basis = "without-vat"
	Percent    Basis = "percent"
)

// SetAside says why a bid that was made is kept and shown, but not screened. It is empty for any other bid.
type SetAside string

// The reasons to set a bid aside.
const (
	LaterRound  SetAside = "later-round" // it was made when the first round's prices were known
	Alternative SetAside = "alternative" // another bid of the same bidder is screened
	Unpriced    SetAside = "unpriced"    // it was disqualified, and has no price
	Placeholder SetAside = "placeholder" // its amount, such as 1 or 99999999, only fills the field
)

// Counts reports whether the bid is behaviour to be screened.
func (b *Bid) Counts() bool { return b.SetAside == "" && b.Status.Made() }

// Bidder is the bidder's name, or else its id, or else empty.
func (b *Bid) Bidder() string { return cmp.Or(b.BidderName, b.BidderID) }

// detailed reports whether the bid says more than the first two formats could.
func (b *Bid) detailed() bool {
	return b.Round != 0 || b.Variant != "" || b.Basis != "" || len(b.Items) > 0
}
