package console_test

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

var inputPattern = regexp.MustCompile(`<input(?: type="(?:hidden|checkbox|date)")? name="(\w+)" value="([^"]*)"`)

// submit sends the first of a page's forms whose action starts so, with what it holds but for some values.
func (d *session) submit(page, action string, changed url.Values) (status int, next, body string) {
	d.t.Helper()
	form := regexp.MustCompile(`(?s)method="post" action="(` + regexp.QuoteMeta(action) + `[^"]*)"(.*?)</form>`).FindStringSubmatch(page)
	if form == nil {
		d.t.Fatalf("no form goes to %s:\n%s", action, page)
	}
	values := url.Values{}
	for _, input := range inputPattern.FindAllStringSubmatch(form[2], -1) {
		values.Add(input[1], html.UnescapeString(input[2]))
	}
	for name, value := range changed {
		values[name] = value
	}
	w := d.send(http.MethodPost, html.UnescapeString(form[1]), "application/x-www-form-urlencoded", strings.NewReader(values.Encode()))
	return w.Code, w.Header().Get("Location"), w.Body.String()
}

// openCase returns the address of a new case on what a query names.
func (d *session) openCase(query, title string) string {
	d.t.Helper()
	status, next, body := d.submit(d.get("/cases/add?"+query), "/cases", url.Values{"title": {title}})
	if status != http.StatusSeeOther {
		d.t.Fatalf("opening a case gives %d:\n%s", status, body)
	}
	return strings.TrimSuffix(next, "&done=case")
}

var tagPattern = regexp.MustCompile(`<[^>]*>`)

// sectionText is the text of a page's section.
func sectionText(page, id string) string {
	_, rest, _ := strings.Cut(page, `id="`+id+`">`)
	section, _, _ := strings.Cut(rest, "</section>")
	return strings.Join(strings.Fields(html.UnescapeString(tagPattern.ReplaceAllString(section, " "))), " ")
}

const groupG1 = "kind=group&market=roads&id=g1"

func TestACaseIsOpenedFromAGroupAndGrowsFromOtherPages(t *testing.T) {
	d := full(t, plain)
	has(t, d.get("/group?market=roads&id=g1"), "/cases/add?"+groupG1)
	address := d.openCase(groupG1, "<b>Paving</b>")
	d.submit(d.get("/cases/add?kind=tender&market=roads&id=T2"), "/case/add", nil)
	d.submit(d.get(address), "/case/remove", nil)
	d.submit(d.get(address), "/case/note", url.Values{"note": {"a leniency application"}})

	page := open(t, d.bus, "").get(address)
	has(t, sectionText(page, "firms"), "B flagged", "D flagged", "lacks 1 of its members", "allows for that search")
	has(t, sectionText(page, "tenders"), "T2", "T1")
	has(t, sectionText(page, "notes"), "a leniency application", "Removed A", "Added the tender T2")
	if strings.Contains(page, "<b>Paving") {
		t.Error("the title is not escaped")
	}
	has(t, d.get("/firm?market=roads&id=B"), "In the case", address)
	if strings.Contains(d.get("/firm?market=roads&id=A"), address) {
		t.Error("the firm that was removed is still said to be in the case")
	}
	has(t, d.get(strings.Replace(address, "/case", "/case/file.html", 1)), "<b>Paving</b> · case file", "a leniency application", investigator.Name)
	has(t, d.get(strings.Replace(address, "/case", "/case/file.csv", 1)), "T1", "T2")
}

func TestOnlySuspectsNamedBeforehandAreTestedWithNoAllowance(t *testing.T) {
	d := full(t, plain)
	address := d.openCase("kind=group&market=roads&id="+url.QueryEscape("firm=A&firm=B"), "A tip")
	if page := d.get(address); strings.Contains(page, "afterwards") || !strings.Contains(page, "All were named beforehand") {
		t.Errorf("the case of a tip says: %s", sectionText(page, "firms"))
	}
	d.submit(d.get("/cases/add?kind=firm&market=roads&id=C"), "/case/add", nil)
	has(t, d.get(address), "afterwards")
}

func TestTwoPeopleWhoEditACaseAtOnceLoseNothing(t *testing.T) {
	d := full(t, plain)
	other := open(t, d.bus, "").as("second-investigator", serve.Investigator)
	address := d.openCase(groupG1, "Paving")
	mine, theirs := d.get(address), other.get(address)
	d.submit(mine, "/case/edit", url.Values{"title": {"Asphalt"}, "status": {"open"}})
	other.submit(theirs, "/case/edit", url.Values{"status": {"referred"}})
	d.submit(mine, "/case/note", url.Values{"note": {"my note"}})
	other.submit(theirs, "/case/note", url.Values{"note": {"their note"}})
	has(t, d.get(address), "<bdi>Asphalt</bdi></h1>", "<dd>referred</dd>", "my note", "their note")

	status, _, again := other.submit(theirs, "/case/edit", url.Values{"title": {"Tarmac"}, "status": {"open"}})
	has(t, again, `changed to "Asphalt" while you were editing`, `value="Tarmac"`)
	if status != http.StatusConflict || strings.Contains(d.get(address), "Tarmac") {
		t.Errorf("a second change of the title gives %d, or was saved unasked", status)
	}
	other.submit(again, "/case/edit", url.Values{"status": {"referred"}})
	has(t, d.get(address), "<bdi>Tarmac</bdi></h1>", "<dd>referred</dd>", "Asphalt")
}

func TestACaseOutlastsItsGroupAndShowsEachPersonWhatIsNew(t *testing.T) {
	d := full(t, plain)
	other := d.as("second-investigator", serve.Investigator)
	address := d.openCase(groupG1, "Paving")
	d.get(address)
	other.submit(other.get(address), "/case/note", url.Values{"note": {"their note"}})

	// The group dissolves, D turns out to be C, and a tender comes. Another is only scored again.
	later := tender.Edition{Sequence: 2}
	market := tender.Key{Market: "roads"}
	rescored := plain.score("T2", 100, 101, 130, 170)
	rescored.Version.Activation = 7
	kafkatest.Send(t, d.bus, wire.Scores, rescored, plain.score("T4", 100, 120, 150))
	kafkatest.Send(t, d.bus, wire.Profiles,
		tender.Profile{Kind: tender.OfGroup, Key: market, GroupID: "g1", Status: tender.Withdrawn, Version: later},
		tender.Profile{Kind: tender.OfFirm, Key: market, BidderID: "D", Status: tender.Withdrawn, Version: later},
		tender.Profile{Kind: tender.OfFirm, Key: market, BidderID: "C", Name: "C", Aliases: []string{"D"}, Status: tender.Clear, Firm: &tender.FirmProfile{Tenders: 3}, Version: later},
	)
	restarted := open(t, d.bus, "")
	has(t, restarted.get("/cases"), ">news<")
	page := restarted.get(address)
	news := sectionText(page, "case-news")
	has(t, news, "their note", "C is no longer flagged", "C now goes by: C; D", "C now has 3 tenders", "C is in no group any more", "1 new tender", "T4")
	has(t, sectionText(page, "firms"), "A flagged", "C added as C; D clear")
	if strings.Contains(news, "T2") {
		t.Errorf("a tender that was only scored again is news: %s", news)
	}

	steps := len(kafkatest.All(t, d.bus, wire.Cases))
	has(t, sectionText(restarted.get(address), "case-news"), "Nothing.")
	if strings.Contains(restarted.get("/cases"), ">news<") || len(kafkatest.All(t, d.bus, wire.Cases)) != steps {
		t.Error("the list still tells of news, or a look at nothing new was stored")
	}
	theirs := sectionText(restarted.as("second-investigator", serve.Investigator).get(address), "case-news")
	if !strings.Contains(theirs, "T4") || strings.Contains(theirs, "their note") {
		t.Errorf("the other person is told: %s", theirs)
	}
}

func TestCasesAreFilteredAndBadFormsComeBack(t *testing.T) {
	d := full(t, plain)
	paving := d.openCase(groupG1, "Paving in Łódź")
	d.as("second-investigator", serve.Investigator).openCase("kind=tender&market=roads&id=T1", "Bridges")
	d.submit(d.get(paving), "/case/edit", url.Values{"status": {"closed"}})
	for query, want := range map[string]string{
		"": "Paving Bridges", "status=open": "Bridges", "owner=" + investigator.Name: "Paving", "words=lodz+PAVING": "Paving", "market=rail": "",
	} {
		list := tagPattern.ReplaceAllString(d.get("/cases?"+query), "")
		if got := strings.Join(regexp.MustCompile(`Paving|Bridges`).FindAllString(list, -1), " "); got != want {
			t.Errorf("%s lists %q, want %q", query, got, want)
		}
	}

	steps := len(kafkatest.All(t, d.bus, wire.Cases))
	choice := d.get("/cases/add?" + groupG1)
	for says, changed := range map[string]url.Values{
		"needs a title":    {"title": {" "}},
		"the limit is 200": {"title": {strings.Repeat("é", 201)}},
	} {
		changed.Set("note", "a long day's work")
		_, _, body := d.submit(choice, "/cases", changed)
		has(t, body, says, "a long day's work")
	}
	for _, changed := range []url.Values{{"firm": {"nobody"}}, {"market": {"rail"}}, {"tender": {"T9"}, "lot": {""}}} {
		if status, _, _ := d.submit(choice, "/cases", changed); status != http.StatusNotFound {
			t.Errorf("%v gives %d", changed, status)
		}
	}
	if len(kafkatest.All(t, d.bus, wire.Cases)) != steps {
		t.Error("a form that was refused has been stored")
	}
}

func TestAVerdictOnAGroupIsOneOnEachChosenMember(t *testing.T) {
	d := full(t, plain)
	page := d.get("/group?market=roads&id=g1")
	status, _, again := d.submit(page, "/verdicts", url.Values{"label": {"collusive"}, "firm": nil, "note": {"a ruling"}})
	has(t, again, "choose at least one", "a ruling")
	if status != http.StatusBadRequest {
		t.Errorf("a verdict on none of them gives %d", status)
	}
	_, next, _ := d.submit(page, "/verdicts", url.Values{"label": {"collusive"}, "firm": {"A", "B", "D"}, "from": {"2020-01-01"}, "note": {"a ruling"}})
	has(t, sectionText(d.get(next), "verdict"), "A collusive B collusive C D collusive")
	has(t, d.get("/firm?market=roads&id=D"), "a ruling (given on a group of 4 firms)", "from 2020-01-01")

	w := d.post("/verdicts?kind=group&market=roads&id="+url.QueryEscape("firm=B&firm=C"), "label", "competitive")
	has(t, sectionText(d.get(w.Header().Get("Location")), "verdict"), "B competitive C competitive")
	if written := kafkatest.All(t, d.bus, wire.Verdicts); len(written) != 1+3+2 {
		t.Errorf("the topic has %+v", written)
	}
}
