package recommend_test

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestTheUsualWinnerLeadsANewcomerIsMarkedAndTheInactiveAreLeftOut(t *testing.T) {
	r := train(town()).Recommend(roadWorks(), recommend.DefaultTop)
	wantIDs(t, r, "paver", "young paver", "baker")
	for i, want := range []tender.Candidate{
		{Reasons: []string{"won 90 similar tenders from this buyer, the last in March 2024, such as “Resurfacing of streets”"}},
		{Reasons: []string{"shares the activity code x:roads with paver, a likely winner"}, New: true},
	} {
		if got := r.Companies[i]; got.New != want.New || !slices.Equal(got.Reasons, want.Reasons) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestEveryListKeepsItsPromises(t *testing.T) {
	s := simulated()
	won, closed, newcomers, hits := map[string]bool{}, map[string]bool{}, 0, 0
	for _, past := range s.past {
		won[past.Award.WinnerID] = true
	}
	for _, c := range s.companies {
		closed[c.CompanyID] = !c.Active
	}
	for _, later := range s.later {
		r := s.model.Recommend(&later.Notice, recommend.DefaultTop)
		for i, c := range r.Companies {
			if c.Rank != i+1 || !(c.Score > 0 && c.Score <= r.Companies[max(0, i-1)].Score && c.Score <= 1) || len(c.Reasons) == 0 ||
				closed[c.CompanyID] || c.New == won[c.CompanyID] || slices.Index(ids(r), c.CompanyID) != i {
				t.Fatalf("%s: place %d has %+v", later.Notice.TenderID, i+1, c)
			}
			if strings.HasSuffix(c.Reasons[0], "a likely winner") {
				newcomers++
			}
		}
		if short := s.model.Recommend(&later.Notice, 12); !reflect.DeepEqual(short.Companies, r.Companies[:12]) {
			t.Fatalf("%q does not start with %q", ids(r), ids(short))
		}
		if slices.Contains(ids(r)[:5], later.Award.WinnerID) {
			hits++
		}
	}
	// Five of the 120 firms, drawn by chance, would hold 4% of the winners.
	if newcomers < len(s.later) || hits < len(s.later)/2 || !strings.Contains(s.model.Card(), "an order learned") {
		t.Errorf("%d newcomers and %d hits in %d lists, by %s", newcomers, hits, len(s.later), s.model.Card())
	}
}

func TestANoticeThatLacksSomethingGetsAListAndANote(t *testing.T) {
	m := train(town())
	for note, change := range map[string]func(*tender.Notice){
		"the buyer is unknown":             func(n *tender.Notice) { n.Buyer = "Harbour" },
		"the category is unknown":          func(n *tender.Notice) { n.Category = "9999" },
		"the notice has no buyer":          func(n *tender.Notice) { n.Buyer = "" },
		"the notice has no category":       func(n *tender.Notice) { n.Category = "" },
		"the notice has no title":          func(n *tender.Notice) { n.Title = " " },
		"the notice has no price estimate": func(n *tender.Notice) { n.Estimate = math.NaN() },
	} {
		n := roadWorks()
		n.Estimate = 1000
		says := func(text string) bool { return strings.HasPrefix(text, note) }
		if slices.ContainsFunc(m.Recommend(n, 1).Notes, says) {
			t.Errorf("a whole notice is told that %s", note)
		}
		change(n)
		r := m.Recommend(n, 1)
		wantIDs(t, r, "paver")
		if !slices.ContainsFunc(r.Notes, says) {
			t.Errorf("%q lack %q", r.Notes, note)
		}
	}
}

func TestANoticeWithNothingButItsIDOrWithAbsurdValuesGetsAList(t *testing.T) {
	s := simulated()
	key := tender.Key{Market: "simulated", TenderID: "odd"}
	for _, n := range []tender.Notice{
		{Key: key},
		{Key: key, Date: tender.NewDate(9999, 1, 1), Estimate: 1e300, DurationDays: -1, Latitude: 400, Longitude: math.Inf(1)},
		{Key: key, Date: tender.NewDate(1900, 1, 1), Title: strings.Repeat("road \xff", 100_000), Category: strings.Repeat("4", 10_000)},
	} {
		r := s.model.Recommend(&n, 10)
		if r.Status != tender.Recommended || len(r.Companies) != 10 || !(r.Companies[9].Score > 0) || len(r.Notes) < 2 {
			t.Errorf("got %s, %+v, %q", r.Status, r.Companies, r.Notes)
		}
	}
}

func TestWithoutARegisterThePastWinnersAreListedAndTheNoteSaysSo(t *testing.T) {
	var h recommend.History
	addWins(&h, "paver", 1, "", "", "")
	r := train(&h).Recommend(roadWorks(), 5)
	wantIDs(t, r, "paver")
	if !strings.Contains(strings.Join(r.Notes, ";"), "there is no register") {
		t.Errorf("the notes are %q", r.Notes)
	}
	h.AddCompany(company("paver", false))
	if r := train(&h).Recommend(roadWorks(), 5); r.Status != tender.NoCompanies || r.Message == "" {
		t.Errorf("with no active company, got %+v", r)
	}
}

func TestWithoutAHistoryTheAnswerSaysSo(t *testing.T) {
	var h recommend.History
	h.AddCompany(company("paver", true))
	if _, err := recommend.Train(t.Context(), &h, recommend.Options{}); !errors.Is(err, recommend.ErrNoAwards) {
		t.Errorf("training gave %v", err)
	}
	for _, m := range []*recommend.Model{nil, simulated().model} {
		if r := m.Recommend(roadWorks(), 5); r.Status != tender.NoHistory || !strings.Contains(r.Message, `"default" has no award history`) || r.Companies != nil {
			t.Errorf("got %+v", r)
		}
	}
}

func TestOneFieldIsEnoughInAnyScriptOrScheme(t *testing.T) {
	var h recommend.History
	addWins(&h, "filler", 3, "A", "Office paper", "Q.1")
	addWins(&h, "japanese", 2, "B", "道路舗装工事", "R.2")
	addWins(&h, "russian", 2, "C", "Поставка медикаментов", "S.3")
	addWins(&h, "swedish", 2, "D", "Vinterväghållning", "T.4")
	addWins(&h, "thai", 2, "E", "จ้างก่อสร้างถนน", "U.5")
	addWins(&h, "coded", 2, "F", "Various", "UN.AB.CD")
	addWins(&h, "loyal", 2, "Gävle kommun", "Sundry", "V.6")
	m := train(&h)
	for want, n := range map[string]*tender.Notice{
		"japanese": notice("n", "", "県道の舗装補修", ""), "russian": notice("n", "", "МЕДИКАМЕНТЫ", ""), "swedish": notice("n", "", "vaghallning", ""),
		"thai": notice("n", "", "ก่อสร้างสะพาน", ""), "coded": notice("n", "", "", "UN.AB.EF"), "loyal": notice("n", " GÄVLE  KOMMUN", "", ""),
	} {
		wantIDs(t, m.Recommend(n, 1), want)
	}
}

func TestOfTwoLikeRecordsTheLaterTheNearerAndTheCloserInPriceLeads(t *testing.T) {
	for name, set := range map[string]func(n *tender.Notice, step float64){
		"date":  func(n *tender.Notice, step float64) { n.Date -= tender.Date(900 * step) },
		"place": func(n *tender.Notice, step float64) { n.Latitude, n.Longitude = 40+3*step, 5 },
		"price": func(n *tender.Notice, step float64) { n.Estimate = 1000 + 1e6*step },
	} {
		for _, pair := range [][]string{{"a", "b"}, {"b", "a"}} {
			var h recommend.History
			for step, winner := range pair {
				a := tender.Award{Notice: *notice(winner, "", "Resurfacing", ""), WinnerID: winner}
				set(&a.Notice, float64(step))
				h.AddAward(&a)
			}
			n := roadWorks()
			set(n, 0)
			if !slices.Equal(ids(train(&h).Recommend(n, 2)), pair) {
				t.Errorf("the %s does not put %s first", name, pair[0])
			}
		}
	}
}
