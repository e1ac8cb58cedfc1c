package simulate

import (
	"iter"
	"math"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	currency   = "EUR"
	noticeDays = 30 // from a notice to its opening
	// An estimate that the award rule rests on is worked out with care from list prices, which leave room for discounts.
	listPrices = 1.25 // against the median firm's cost
	listError  = 0.05
)

// Tender is one tender from notice to award, with the truth about it.
type Tender struct {
	Notice  tender.Notice
	Opening tender.Opening // normalized
	Award   tender.Award   // a consortium's award names the firm that leads it
	// Rigged is true where a cartel agreed its bids, even if an outsider then won.
	Rigged bool
	Cartel int // the ID of that cartel, or 0
	// Colluders are the bidders whose bids were agreed, the intended winner first.
	Colluders []string
	// CompetitivePrice is what would have won, had the same bidders competed. The award over it, less one, is the true
	// overcharge. It is NaN in a rigged average-bid auction, whose cartel takes the award and sets no price.
	CompetitivePrice float64
}

// Label is the verdict that a faultless review would give.
func (t *Tender) Label() tender.Label {
	if t.Rigged {
		return tender.Collusive
	}
	return tender.Competitive
}

// Tenders yields the tenders in order of date. Each is the caller's to keep or change.
func (m *Market) Tenders() iter.Seq[Tender] {
	return func(yield func(Tender) bool) {
		allotted := make([]allotments, len(m.cartels))
		for i, r := range m.cartels {
			allotted[i] = make(allotments, len(r.firms))
		}
		a := &auction{dice: newDice(m.config.Seed), market: m}
		for i := range m.config.Tenders {
			a.start(tenderStream, i)
			a.day = m.firstDay + tender.Date(int64(i)*int64(m.days)/int64(m.config.Tenders))
			a.segment = &m.segments[a.IntN(len(m.segments))]
			a.town = &a.segment.region.towns[a.IntN(townsPerRegion)]
			a.job = a.IntN(len(trades[a.segment.trade].jobs))
			a.cost = trades[a.segment.trade].cost * a.factor(1.05)
			t := Tender{Notice: a.announce(i)}
			a.estimate = t.Notice.Estimate
			a.floor = math.Round(a.estimate*m.config.Floor*100) / 100
			a.record(&t, a.hold(allotted))
			if !yield(t) {
				return
			}
		}
	}
}

// announce writes the notice of the i-th tender. The buyer's estimate errs, and knows nothing of any cartel.
func (a *auction) announce(i int) tender.Notice {
	region, trade := a.segment.region, &trades[a.segment.trade]
	job := &trade.jobs[a.job]
	n := tender.Notice{
		Market: a.market.config.Market, TenderID: serial('T', i+1),
		Date:      a.day - noticeDays,
		Buyer:     a.town.council,
		Title:     pick(a.dice, job.titles) + ", " + coin(a.IntN(1000), 2) + " " + pick(a.dice, streetKinds) + ", " + a.town.Municipality,
		Procedure: "open", Type: "works", Subtype: trade.name,
		Category: job.category, Region: region.name, Place: a.town.Place,
		Estimate:     100 * math.Ceil(a.estimated()/100),
		DurationDays: 5 * math.Ceil(math.Sqrt(a.cost)*a.factor(0.3)/25),
	}
	if a.cost*a.factor(0.5) > 1.5*trade.cost {
		n.Buyer = region.authority
	}
	if a.cost < 60_000 {
		n.Procedure = "simplified"
	}
	return n
}

func (a *auction) estimated() float64 {
	if c := &a.market.config; c.Floor > 0 || c.AverageBid {
		return a.cost * listPrices * a.factor(listError)
	}
	return a.cost * 1.01 * a.factor(0.13)
}

// record fills in the opening, the award and the truth, once the auction has been held.
func (a *auction) record(t *Tender, riggedBy *activeCartel) {
	n, c := &t.Notice, &a.market.config
	for _, e := range a.entries {
		if riggedBy != nil && e.firm.cartel == riggedBy {
			t.Rigged = true
			t.Cartel = riggedBy.ID
			t.Colluders = append(t.Colluders, e.firm.id)
		}
	}
	a.rank()
	bids := make([]tender.Bid, len(a.entries))
	for i, e := range a.entries {
		bids[i] = tender.Bid{BidderID: e.firm.id, BidderName: e.firm.name, Amount: e.amount}
		if e.partner != nil {
			bids[i] = consortium(e.firm, e.partner, e.amount)
		}
		if e.amount < a.floor && !c.HiddenFloor {
			bids[i].Status = tender.BidDisqualified
		}
	}
	bids[0].Winner = true
	t.CompetitivePrice = bids[0].Amount
	if riggedBy != nil {
		t.CompetitivePrice = a.competitivePrice(riggedBy)
	}
	t.Award = tender.Award{
		Notice: *n, WinnerID: a.entries[0].firm.id, WinnerName: a.entries[0].firm.name,
		AwardAmount: bids[0].Amount, Offers: float64(len(bids)),
	}
	t.Opening = tender.Opening{
		Key: n.Key, Date: a.day, Currency: currency, Estimate: n.Estimate,
		Buyer: n.Buyer, Title: n.Title, Category: n.Category, Region: n.Region, Bids: bids,
	}
	if !c.HiddenFloor {
		t.Opening.Floor = a.floor
	}
	if c.Listed > 0 {
		t.Opening.Bids, t.Opening.Offers = bids[:min(c.Listed, len(bids))], t.Award.Offers
	}
	if c.AverageBid {
		t.Opening.AwardRule = averageBid
	}
	_ = t.Opening.Normalize() // only the market's name could fail, and New has checked it
}

// consortium is the joint bid of two firms. The same pair always has the same id.
func consortium(f, g *firm, amount float64) tender.Bid {
	if g.id < f.id {
		f, g = g, f
	}
	return tender.Bid{BidderID: f.id + "+" + g.id, BidderName: f.name + " with " + g.name, Amount: amount, Members: []string{f.id, g.id}}
}
