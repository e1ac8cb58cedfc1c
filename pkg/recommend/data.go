package recommend

import "github.com/bidscreen/bidscreen/pkg/tender"

// Data is what files hold to learn from, all of it normalized.
type Data struct {
	Awards    []tender.Award
	Companies []tender.Company
	Openings  []tender.Opening
}

// History gathers all of the data.
func (d *Data) History() *History {
	var h History
	for i := range d.Awards {
		h.AddAward(&d.Awards[i])
	}
	for i := range d.Openings {
		h.AddOpening(&d.Openings[i])
	}
	for i := range d.Companies {
		h.AddCompany(&d.Companies[i])
	}
	return &h
}

// UnusedRegister names the first market that has companies but no award, if there is one.
func (d *Data) UnusedRegister() (market string, found bool) {
	awarded := map[string]bool{}
	for i := range d.Awards {
		awarded[d.Awards[i].Market] = true
	}
	for i := range d.Companies {
		if market := d.Companies[i].Market; !awarded[market] {
			return market, true
		}
	}
	return "", false
}
