package recommendations

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Split is a way to hold tenders back.
type Split string

// Latest is the one that resembles real use.
const (
	Random Split = "random"
	Latest Split = "latest"
)

// minTenders leaves at least one to test.
const minTenders = 5

// errUndated means that the awards cannot be split by date.
var errUndated = errors.New("the awards do not have two different dates, so none is the latest")

// trial is a tender with its winners.
type trial struct {
	*tender.Notice
	awards  []*tender.Award
	winners []string
	draw    uint64
}

type companyKey struct{ market, id string }

func keyOf(ids recommend.Identities, market, id string) companyKey {
	return companyKey{market, ids.ID(market, id)}
}

// division is the history to train on and the tenders to test.
type division struct {
	history recommend.History
	tests   []*trial
	trained int
	seen    map[companyKey]bool // the winners of the history
	listed  int                 // the companies of its register
}

// trialsByMarket lists each market's tenders.
func trialsByMarket(d *recommend.Data, ids recommend.Identities, seed uint64) map[string][]*trial {
	byKey, byMarket := map[tender.Key]*trial{}, map[string][]*trial{}
	for i := range d.Awards {
		a := &d.Awards[i]
		t := byKey[a.Key]
		if t == nil {
			t = &trial{Notice: &a.Notice, draw: xxhash.Sum64String(fmt.Sprint(seed, "|", a.TenderID))}
			byKey[a.Key] = t
			byMarket[a.Market] = append(byMarket[a.Market], t)
		}
		t.awards = append(t.awards, a)
		if winner := ids.ID(a.Market, a.WinnerID); !slices.Contains(t.winners, winner) {
			t.winners = append(t.winners, winner)
		}
	}
	return byMarket
}

func divide(d *recommend.Data, ids recommend.Identities, split Split, seed uint64) (*division, error) {
	if split == Latest && !slices.ContainsFunc(d.Awards, func(a tender.Award) bool { return a.Date != d.Awards[0].Date }) {
		return nil, errUndated
	}
	v := &division{seen: map[companyKey]bool{}}
	held, firstHeld := map[tender.Key]bool{}, map[string]tender.Date{}
	byMarket := trialsByMarket(d, ids, seed)
	for _, market := range slices.Sorted(maps.Keys(byMarket)) {
		trials := byMarket[market]
		cut := order(trials, split)
		for _, t := range trials[:cut] {
			for _, a := range t.awards {
				v.history.AddAward(a)
				v.seen[keyOf(ids, market, a.WinnerID)] = true
			}
		}
		for _, t := range trials[cut:] {
			held[whole(t.Key)], firstHeld[market] = true, trials[cut].Date
		}
		v.tests = append(v.tests, trials[cut:]...)
		v.trained += cut
	}
	if len(v.tests) == 0 {
		return nil, fmt.Errorf("a market needs at least %d awarded tenders for any to be held back", minTenders)
	}
	for i := range d.Openings {
		if o := &d.Openings[i]; !held[whole(o.Key)] && (split == Random || o.Date.Known() && o.Date < firstHeld[o.Market]) {
			v.history.AddOpening(o)
		}
	}
	hindsight := registerListsOnlyWinners(d, ids)
	for i := range d.Companies {
		if c := &d.Companies[i]; !hindsight || v.seen[keyOf(ids, c.Market, c.CompanyID)] {
			v.history.AddCompany(c)
			v.listed++
		}
	}
	return v, nil
}

func whole(k tender.Key) tender.Key { return tender.Key{Market: k.Market, TenderID: k.TenderID} }

// order sorts the trials, and returns where the last fifth starts. A tender's lots stay together, since one
// would give away the next.
func order(trials []*trial, split Split) (cut int) {
	starts := map[string]tender.Date{}
	for _, t := range trials {
		if split == Latest {
			starts[t.TenderID] = max(starts[t.TenderID], t.Date)
		}
	}
	slices.SortFunc(trials, func(a, b *trial) int {
		return cmp.Or(cmp.Compare(starts[a.TenderID], starts[b.TenderID]), cmp.Compare(a.draw, b.draw), a.Key.Compare(b.Key))
	})
	cut = len(trials) - len(trials)/minTenders
	for cut < len(trials) && trials[cut].TenderID == trials[cut-1].TenderID {
		cut++
	}
	return cut
}

// registerListsOnlyWinners reports whether the register was evidently drawn up from these awards. Being listed
// would then give away a future win, so only the winners of the training part are kept in it.
func registerListsOnlyWinners(d *recommend.Data, ids recommend.Identities) bool {
	won, listed := map[companyKey]bool{}, 0
	for i := range d.Awards {
		won[keyOf(ids, d.Awards[i].Market, d.Awards[i].WinnerID)] = true
	}
	for i := range d.Companies {
		if won[keyOf(ids, d.Companies[i].Market, d.Companies[i].CompanyID)] {
			listed++
		}
	}
	return listed > 0 && 100*listed >= 95*len(d.Companies)
}
