package tender

import "github.com/bidscreen/bidscreen/internal/read/spelling"

// Place is where a tender is carried out or a company is seated.
type Place struct {
	Province     string  `json:"province"`
	Municipality string  `json:"municipality"`
	Latitude     float64 `json:"latitude"`
	Longitude    float64 `json:"longitude"`
}

// Notice announces a tender.
type Notice struct {
	Key
	Date      Date   `json:"date"`
	Buyer     string `json:"buyer"`
	Title     string `json:"title"`
	Procedure string `json:"procedure"`
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	Category  string `json:"category"`
	Region    string `json:"region"`
	Place
	Estimate     float64 `json:"estimate"`
	DurationDays float64 `json:"duration_days"`
}

// Award says that one company won a tender. A tender with several winners has an award for each.
type Award struct {
	Notice
	WinnerID    string  `json:"winner_id"`
	WinnerName  string  `json:"winner_name"`
	AwardAmount float64 `json:"award_amount"`
	Offers      float64 `json:"offers"` // how many bids were made
	// Standing is Cancelled where this takes back the award of the tender to the winner, and otherwise empty.
	Standing Standing `json:"award_status"`
}

// Cancelled reports whether a normalized award is taken back.
func (a *Award) Cancelled() bool { return a.Standing == Cancelled }

// Normalize tidies the ids and checks that a tender and a winner are named.
func (a *Award) Normalize() error {
	if err := a.Key.Normalize(); err != nil {
		return err
	}
	tidy(&a.WinnerID)
	if a.Standing != "" {
		a.Standing = awardStandings[spelling.Fold(string(a.Standing))]
	}
	return required("winner_id", a.WinnerID)
}

// Accounts are a company's figures for one year. Year is 0 where it is not known.
type Accounts struct {
	Year            int     `json:"year"`
	OperatingIncome float64 `json:"operating_income"`
	EBIT            float64 `json:"ebit"`
	EBITDA          float64 `json:"ebitda"`
}

// Company is an entry in a market's register of companies.
type Company struct {
	Market        string   `json:"market"`
	CompanyID     string   `json:"company_id"`
	Name          string   `json:"name"`
	Active        bool     `json:"active"` // files and events that do not say mean true
	Employees     float64  `json:"employees"`
	SizeClass     string   `json:"size_class"`
	ActivityCodes []string `json:"activity_codes"` // each is scheme:code
	Place
	Accounts []Accounts `json:"accounts"`
}

// Normalize tidies the ids, supplies the default market and checks that a company is named.
func (c *Company) Normalize() (err error) {
	if c.Market, err = NormalizeMarket(c.Market); err != nil {
		return err
	}
	tidy(&c.CompanyID)
	return required("company_id", c.CompanyID)
}
