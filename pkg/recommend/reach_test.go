package recommend_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

var towns = []string{"Aldby", "Bexton", "Corvale", "Dunmow", "Eskholm", "Fenwick", "Garrow", "Hythe", "Irlam", "Jarvik", "Kelso", "Lydden"}

// countryNotice is of one of a town's buyers. Its region is a code, which the register's provinces are not.
func countryNotice(town int, buyer, title, category string, named bool) *tender.Notice {
	n := notice(fmt.Sprint(town, buyer, title), towns[town]+" "+buyer, title, category)
	if named {
		n.Region = fmt.Sprint("R", town)
	}
	return n
}

// country is an invented market. In each town two firms of its own clear the snow for its council and its hospital, while
// each of six software houses sells in several towns. Every town has a newcomer in either trade.
func country(named bool) *recommend.Model {
	var h recommend.History
	seat := func(id string, town int, code string) {
		c := company(id, true, code)
		c.Province = "Shire " + towns[town]
		h.AddCompany(c)
	}
	for town := range towns {
		for i, buyer := range []string{"council", "hospital"} {
			for _, plough := range []string{fmt.Sprint("plough ", town), fmt.Sprint("gritter ", town)} {
				h.AddAward(&tender.Award{Notice: *countryNotice(town, buyer, "Snow clearing", "9062", named), WinnerID: plough})
				seat(plough, town, "snow")
			}
			house := fmt.Sprint("house ", (town+3*i)%6)
			h.AddAward(&tender.Award{Notice: *countryNotice(town, buyer, "Payroll software", "4845", named), WinnerID: house})
			h.AddCompany(company(house, true, "software"))
		}
		seat(fmt.Sprint("new plough ", town), town, "snow")
		seat(fmt.Sprint("new house ", town), town, "software")
	}
	return train(&h)
}

func newcomers(r tender.Recommendation) []string {
	return slices.DeleteFunc(ids(r), func(id string) bool { return !strings.HasPrefix(id, "new ") })
}

func saysLocal(r tender.Recommendation) bool {
	return slices.ContainsFunc(r.Notes, func(note string) bool { return strings.Contains(note, "work nearby") })
}

func TestTheAwardsTellWhichWorkIsLocalAndWhoIsInReach(t *testing.T) {
	const distant = "but it is not known to have won nearby"
	for _, named := range []bool{true, false} {
		m := country(named)
		snow := m.Recommend(countryNotice(3, "schools", "Snow clearing", "9062", named), 100)
		if first := slices.Sorted(slices.Values(ids(snow)[:2])); !slices.Equal(first, []string{"gritter 3", "plough 3"}) || !saysLocal(snow) {
			t.Errorf("with named places %t, the snow goes to %q, with the notes %q", named, ids(snow), snow.Notes)
		}
		for _, c := range snow.Companies {
			if strings.HasPrefix(c.CompanyID, "plough") && slices.Contains(c.Reasons, distant) == (c.CompanyID == "plough 3") {
				t.Errorf("with named places %t, %s has the reasons %q", named, c.CompanyID, c.Reasons)
			}
		}
		if got := newcomers(snow); !slices.Equal(got, []string{"new plough 3"}) {
			t.Errorf("with named places %t, the newcomers for snow are %q", named, got)
		}
		software := m.Recommend(countryNotice(3, "schools", "Payroll software", "4845", named), 1000)
		if got := newcomers(software); saysLocal(software) || len(got) < 3 || strings.Contains(fmt.Sprint(got), "plough") {
			t.Errorf("with named places %t, software gets the newcomers %q and the notes %q", named, got, software.Notes)
		}
	}
}

func TestANewcomerNeedsTheTradeOfTheWorkAndNotJustACodeOfAWinner(t *testing.T) {
	var h recommend.History
	addWins(&h, "conglomerate", 9, "Airport", "Inspection of compressors", "5053")
	for _, c := range []*tender.Company{
		company("conglomerate", true, "air", "computers", "lifts", "printing", "roofs", "shipping", "toys", "yarn"),
		company("specialist", true, "air"),
		company("new computer maker", true, "computers", "lifts", "printing", "shipping"),
		company("new dabbler", true, "air", "bread", "cars", "dyes", "eggs"),
		company("new specialist", true, "air"),
	} {
		h.AddCompany(c)
	}
	n := notice("next", "Airport", "Inspection of compressors", "5053")
	if r := train(&h).Recommend(n, 30); len(newcomers(r)) > 0 || !strings.Contains(strings.Join(r.Notes, ";"), "no trade") {
		t.Errorf("a conglomerate's codes brought in %q, with the notes %q", ids(r), r.Notes)
	}
	addWins(&h, "specialist", 1, "Port", "Inspection of compressors", "5053")
	if got := newcomers(train(&h).Recommend(n, 30)); !slices.Equal(got, []string{"new specialist"}) {
		t.Errorf("the newcomers are %q", got)
	}
}
