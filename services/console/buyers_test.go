package console_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// publishNotices gives a market a recommender and 30 answered notices, all of one day. N0 is awarded.
func publishNotices(t *testing.T, bus *kafka.Bus) {
	noticeOf := func(id, title string) tender.Notice {
		n := tender.Notice{Market: "works", TenderID: id, Date: tender.NewDate(2024, time.May, 2), Buyer: "County", Title: title}
		testenv.Must(t, n.Normalize())
		return n
	}
	var h recommend.History
	h.AddAward(&tender.Award{Notice: noticeOf("N0", "Resurfacing of street 0"), WinnerID: "P1", WinnerName: "Pavé Nord"})
	h.AddAward(&tender.Award{Notice: noticeOf("old", "Resurfacing of lanes"), WinnerID: "P2", WinnerName: "Pave <b>South</b>"})
	h.AddCompany(&tender.Company{Market: "works", CompanyID: "P3", Name: "Closed Paver"})
	m, err := recommend.Train(t.Context(), &h, recommend.Options{})
	testenv.Must(t, err)
	_, err = registry.New(bus).Promote(t.Context(), "works", registry.RecommenderFile(m), "")
	testenv.Must(t, err)
	var answers []tender.Recommendation
	for i := range 30 {
		n := noticeOf(fmt.Sprint("N", i), fmt.Sprint("Resurfacing of street ", i))
		answers = append(answers, m.Recommend(&n, recommend.DefaultTop))
	}
	kafkatest.Send(t, bus, wire.Recommendations, answers...)
}

func asBuyer(t *testing.T, bus *kafka.Bus) *session {
	publishNotices(t, bus)
	return open(t, bus, "").as("portal", serve.Platform)
}

func TestABuyerFindsNoticesTheirCompaniesAndACompanysNotices(t *testing.T) {
	t.Parallel()
	d := asBuyer(t, kafkatest.Bus(t))
	if w := d.send(http.MethodGet, "/", "", nil); w.Code != http.StatusSeeOther || w.Header().Get("Location") != "/recommendations" {
		t.Errorf("the first page gives %d, to %q", w.Code, w.Header().Get("Location"))
	}
	for address, texts := range map[string][]string{
		"/notice?market=works&id=N7":       {"Pavé Nord", "won 1 similar tender", "/company?market=works&q=P1"},
		"/notice.csv?market=works&id=N7":   {"tender_id,rank,company_id", "N7,1,P1,"},
		"/recommendations?q=street+17":     {"id=N17"},
		"/recommendations?q=bread":         {"No notice found"},
		"/company?q=nord+PAVE":             {"Pavé Nord", "30 notices, no award is known for 29", "a candidate for 29", "id=N7"},
		"/company?q=pave":                  {"3 companies match", "inactive"},
		"/company?q=P3":                    {"this company is inactive"},
		"/company?q=baker":                 {"No such company"},
		"/company?q=P1&market=another-one": {"Nothing to go by"},
	} {
		has(t, d.get(address), texts...)
	}
	if page := d.get("/company?q=P1"); strings.Contains(page, "id=N0\"") {
		t.Error("an awarded notice is offered")
	}
	if page := d.get("/company?q=pave"); strings.Contains(page, "<b>") {
		t.Error("a name became markup")
	}
}

var routePattern = regexp.MustCompile(`"(GET|POST|PUT|PATCH|DELETE) (/[^" ]*)"`)

// routesInSource finds the routes in the console's code, so that one which is added later is tried too.
func routesInSource(t *testing.T) (routes []string) {
	files, err := filepath.Glob("*.go")
	testenv.Must(t, err)
	wildcards := strings.NewReplacer("{$}", "", "{file}", "console.css", "{", "", "}", "")
	for _, file := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		for _, parts := range routePattern.FindAllStringSubmatch(testenv.Read(t, file), -1) {
			routes = append(routes, parts[1]+" "+wildcards.Replace(parts[2]))
		}
	}
	if !slices.Contains(routes, "GET /tender") || !slices.Contains(routes, "POST /verdicts") {
		t.Fatalf("the routes are no longer found: %q", routes)
	}
	return routes
}

// seenByBuyer asks for every route, and follows every link. It returns each answer's status, headers and body.
func (d *session) seenByBuyer() map[string]string {
	var waiting []string
	for _, route := range append(routesInSource(d.t), "GET /recommendations", "GET /nothing", "GET /static/nothing") {
		waiting = append(waiting, route, route+"?done=verdict", route+"?q=A", route+"?market=secret&id=T1&kind=tender&q=T1")
	}
	seen := map[string]string{}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		if seen[waiting[0]] != "" {
			continue
		}
		method, address, _ := strings.Cut(waiting[0], " ")
		w := d.send(method, address, "", nil)
		seen[waiting[0]] = fmt.Sprint(w.Code, w.Header(), w.Body)
		for _, link := range linkPattern.FindAllStringSubmatch(w.Body.String(), -1) {
			target, _, _ := strings.Cut(strings.ReplaceAll(link[1], "&amp;", "&"), "#")
			waiting = append(waiting, "GET "+target)
			if d.send(http.MethodGet, target, "", nil).Code == http.StatusForbidden {
				d.t.Errorf("%s leads to %s, which is closed", address, target)
			}
		}
	}
	return seen
}

// A buyer learns nothing of the investigators' if every answer is the same, to the byte, with their data and without it.
func TestABuyerSeesTheSameWhateverTheInvestigatorsKnow(t *testing.T) {
	t.Parallel()
	secret := plain
	secret.market = "secret"
	investigated := kafkatest.Bus(t)
	secret.publish(t, investigated)
	withdrawn := tender.Recommendation{Market: secret.market, TenderID: "T1", Status: tender.NoticeWithdrawn, Version: tender.Version{Revision: 1}}
	kafkatest.Send(t, investigated, wire.Recommendations, withdrawn)
	untouched := kafkatest.Bus(t)
	kafkatest.Send(t, untouched, wire.Recommendations, withdrawn)

	got, want := asBuyer(t, investigated).seenByBuyer(), asBuyer(t, untouched).seenByBuyer()
	open := []string{"/", "/recommendations", "/notice", "/notice.csv", "/company"}
	investigators := regexp.MustCompile(`(?i)flag|verdict|suspic|unlikely|queue|audit`)
	notices := 0
	for request, answer := range got {
		if answer != want[request] {
			t.Errorf("%s differs:\n%s\nwithout investigations:\n%s", request, answer, want[request])
		}
		path, _, _ := strings.Cut(strings.TrimPrefix(request, "GET "), "?")
		switch refused := strings.HasPrefix(answer, "403"); {
		case strings.HasPrefix(path, "/static/"):
		case refused == slices.Contains(open, path):
			t.Errorf("%s gives %.3s", request, answer)
		case investigators.MatchString(answer):
			t.Errorf("%s speaks of %q", request, investigators.FindString(answer))
		case path == "/notice" && strings.Contains(request, "market=works"):
			notices++
		}
	}
	if notices != 30 {
		t.Errorf("the links lead to %d of the 30 notices", notices)
	}
}
