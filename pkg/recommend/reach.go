package recommend

import (
	"math"
	"slices"
)

// inReachOdds multiplies the odds of a company that has won similar work and has won nearby, where the work is local and
// nearness is only inferred. There the ranker alone gives distant companies too much; with named places it does not.
const inReachOdds = 2

func (r *ranking) provenInReach(company int32) bool {
	return r.WonSimilar(company) && r.InReach(company)
}

func (r *ranking) favourThoseInReach(companies []int32, scores []float32) {
	if !r.Local() || r.Placed() {
		return
	}
	for i, c := range companies {
		if r.provenInReach(c) {
			scores[i] += float32(math.Log(inReachOdds))
		}
	}
}

func (r *ranking) localNote() string {
	note := "such work tends to go to companies that work nearby"
	if !slices.ContainsFunc(r.ranked, func(c chance) bool { return r.provenInReach(c.company) }) {
		note += ", but no candidate that has won a similar tender is known to have won near this one"
	}
	if !r.Placed() {
		note += "; the awards name few places or none, so what is near is only inferred, from the winners and the names that buyers share"
	}
	return note
}

// A register names provinces, and notices may name their places in another scheme or not at all. The awards tell which
// go together: a province is at home where its companies win.

const (
	// firmsPerProvince is how many of a province's winners are read.
	firmsPerProvince = 100
	// A province is at home near a notice if at least leastFirms of its winners' worth of work lies there, and that is
	// either homeShare of their work, or homeLift times the share of all registered winners'.
	leastFirms, homeShare, homeLift = 1.5, 0.5, 2
)

// winnersByProvince lists some of each province's past winners, the newest first.
func (m *marketModel) winnersByProvince() map[string][]int32 {
	winners := map[string][]int32{}
	for company := len(m.rows) - 1; company >= 0; company-- {
		if m.rows[company] < 0 {
			continue
		}
		if province := m.register.Province(m.rows[company]); province != "" && len(winners[province]) < firmsPerProvince {
			winners[province] = append(winners[province], int32(company))
		}
	}
	return winners
}

// findHomeProvinces returns those whose companies work near the notice.
func (r *ranking) findHomeProvinces() map[string]bool {
	home, near := map[string]bool{}, map[string]float64{}
	var allNear, all float64
	for province, winners := range r.seated {
		for _, company := range winners {
			near[province] += float64(r.WorkNearby(company))
		}
		allNear += near[province]
		all += float64(len(winners))
	}
	for province, firms := range near {
		share := firms / float64(len(r.seated[province]))
		home[province] = firms >= leastFirms && share >= min(homeShare, homeLift*allNear/all)
	}
	return home
}
