package e2e

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// visitor is a browser at the console of a site that runs every service.
type visitor struct {
	*tab
	site    *site
	console *process
}

// open goes to a page of the console.
func (v visitor) open(address string) {
	v.t.Helper()
	v.do(chromedp.Navigate("http://" + v.console.address() + address))
}

// publish sends a file of bids to a market, and waits until the console has its flags.
func (v visitor) publish(market, file string) {
	v.t.Helper()
	v.site.do("publish", v.site.write(market+".csv", file), "--market", market)
	v.site.drain()
	v.site.indexed(v.console)
}

// All these share one process and one browser, and so run in turn. Each keeps to markets of its own, and may read those of twoMarkets.
func TestThePagesSayWhatIsTrueInABrowser(t *testing.T) {
	program := chromium(t)
	s := newSite(t)
	p := s.run("--trees", "20")
	p.awaitReady(t)
	b := browse(t, program, "http://"+p.address())
	visitor{b, s, p}.twoMarkets()
	for _, check := range []struct {
		name string
		run  func(visitor)
	}{
		{"filters match the list after Back", visitor.filtersAfterBack},
		{"a buyer, a period and money in the queue", visitor.queueFilters},
		{"search", visitor.search},
		{"a verdict is given once, and marked when replaced", visitor.verdicts},
		{"models", visitor.models},
		{"upload and withdraw", visitor.uploadAndWithdraw},
		{"dead letters", visitor.deadLetters},
		{"accounts", visitor.accounts},
	} {
		t.Run(check.name, func(t *testing.T) {
			ownTab, ownSite := *b, *s
			ownTab.t, ownSite.t = t, t
			check.run(visitor{&ownTab, &ownSite, p})
		})
	}
}

// twoMarkets publishes invented tenders. In poland, four firms cover each other's bids in 2020 and compete with others in 2022.
func (v visitor) twoMarkets() {
	const header = "tender_id,date,buyer,currency,bidder_id,bidder_name,members,amount\n"
	firms := []string{"933,,", "2,Drogi Łódź,", "3,Müller Straßenbau,", "4,C.A. Hull Co.,"}
	poland := header + "P0,2022-06-01,,PLN,JV,Harbour Consortium,8;9,90\nP0,2022-06-01,,PLN,7,Old Name,,150\nP00,2022-06-02,,PLN,7,Second Name,,150\nP000,2022-06-02,,PLN,7,Old Name,,150\n"
	for i := range 12 {
		for place, amount := range []int{10000, 10400, 10410, 10420} {
			poland += fmt.Sprintf("P%d,2020-%02d-01,Gmina Łódź,PLN,%s,%d\n", i+1, i+1, firms[(place+i)%len(firms)], amount)
			rival := fmt.Sprintf("R%d-%d,,", i, place)
			if place == 0 {
				rival = firms[i%len(firms)]
			}
			poland += fmt.Sprintf("Q%d,2022-%02d-01,Gmina Łódź,PLN,%s,%v\n", i+1, i+1, rival, 10*spread[place].(int))
		}
	}
	v.publish("poland", poland)
	japan := header
	for i := range 2 { // one is above all the amounts in poland, and one below
		for _, amount := range []float64{100, 104, 104.1, 104.2} {
			japan += fmt.Sprintf("J%d,2021-01-01,Naha,JPY,,,,%.0f\n", i, amount*[]float64{1e6, 10}[i])
		}
	}
	v.publish("japan", japan)
}

func (v visitor) filtersAfterBack() {
	v.open("/?kind=tender")
	v.fill("select[name=market]", "japan")
	v.press(".filters button")
	if rows := v.texts("#tenders tbody tr"); len(rows) != 2 {
		v.t.Errorf("japan has %q", rows)
	}
	evaluate[bool](v.tab, "history.back(), true")
	v.await(`!location.search.includes("japan") && document.readyState == "complete"`)
	v.await(`document.querySelector("select[name=market]").value == ""`)
	v.shows("Gmina Łódź", "Naha")
}

func (v visitor) queueFilters() {
	v.open("/")
	v.fill("input[name=buyer]", "lodz")
	v.press(".filters button")
	v.shows("matches: Gmina Łódź", "All 12 flagged tenders")
	v.fitsBothScreens("queue")
	for period, want := range map[string]int{"to=2020-12-31": 4, "from=2021-01-01": 0} {
		v.open("/?kind=firm&market=poland&" + period)
		if firms := v.texts("#firms tbody tr"); len(firms) != want {
			v.t.Errorf("with %s the flagged firms are %q", period, firms)
		}
	}
	v.open("/?kind=tender&order=stake&to=2021-12-31")
	if got := v.texts("#tenders h3, #tenders table:first-of-type tbody a")[:4]; !slices.Equal(got, []string{"In JPY", "J0", "J1", "In PLN"}) {
		v.t.Errorf("by money, the queue starts with %q", got)
	}
	v.fitsBothScreens("queue-by-money")
}

func (v visitor) search() {
	v.open("/")
	for _, c := range [][2]string{
		{"Firm 933", "Firm 933"}, {"strassenbau", "Müller Straßenbau"}, {"CA Hull", "C.A. Hull Co."}, {"harbour", "Harbour Consortium"},
		{"old name", "Old Name"}, {"second name", "Second Name"}, {"lodz", "Drogi Łódź"},
	} {
		v.fill("input[type=search]", c[0])
		v.press("form[role=search] button")
		if rows := v.texts("#firms tbody tr"); len(rows) != 1 || !strings.Contains(rows[0], c[1]) {
			v.t.Errorf("%q finds %q", c[0], rows)
		}
	}
	v.fitsBothScreens("search")
}

// clickTwice sends a form as the first of two clicks does, whose answer the browser never shows, and then presses its button.
func (v visitor) clickTwice(button string) {
	v.t.Helper()
	evaluate[bool](v.tab, `(button => (fetch(button.hasAttribute("formaction") ? button.formAction : button.form.action,
		{method: "POST", body: new URLSearchParams(new FormData(button.form, button)), keepalive: true}), true))(document.querySelector(%q))`, button)
	v.press(button)
}

func (v visitor) verdicts() {
	for _, label := range []string{"competitive", "collusive"} {
		v.open("/tender?market=japan&id=J0")
		evaluate[bool](v.tab, `document.querySelector("input[value=%s]").checked = true`, label)
		v.clickTwice("#verdict button")
		v.shows("The verdict is recorded")
	}
	v.open("/verdicts?market=japan")
	rows := v.texts("tbody tr")
	if len(rows) != 2 || strings.Contains(rows[0], "replaced") || !strings.Contains(rows[1], "replaced") || len(v.site.tail("verdicts")) != 2 {
		v.t.Errorf("two double clicks leave %q", rows)
	}
	v.fitsBothScreens("verdicts")
}

func (v visitor) models() {
	models := registry.New(v.site.bus())
	v.open("/models")
	for _, kind := range []string{recommend.Kind, registry.Screen} {
		file := registry.File{Kind: kind, Name: "first-" + kind, Bytes: []byte(kind)}
		testenv.Must(v.t, models.Publish(v.t.Context(), "unused", file))
		testenv.Must(v.t, models.Pin(v.t.Context(), kind, "unused", file.Name, "test"))
	}
	v.comesToShow("Roll back…")
	if _, stderr, err := v.site.try("models", "rollback", "--kind", "recommender"); err == nil || !strings.Contains(stderr, "no earlier recommender") || len(v.texts("#in-use a.button")) != 1 {
		v.t.Errorf("a first recommender can be rolled back: %v, %s", err, stderr)
	}
	v.press("#in-use a.button")
	v.shows("Roll back the screen model of unused?", "takes the place of first-screen")
	v.fitsBothScreens("rollback")
	v.clickTwice("main button")
	v.shows("The change is recorded", "rollback")

	v.clickTwice(`form[action="/models/retrain"] button`)
	v.await(`(text => text.includes("a request by local") && !text.includes("waiting for the trainer"))(document.getElementById("retrainings").innerText)`)
	if n := strings.Count(v.texts("#retrainings")[0], "a request by local"); n != 1 {
		v.t.Errorf("a double click asks for %d retrainings", n)
	}
	v.fitsBothScreens("models")
}

func (v visitor) uploadAndWithdraw() {
	choose := func(name, content string) {
		v.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{filepath.Join(v.site.dir, v.site.write(name, content))}))
		v.press("main form button")
	}
	v.open("/upload")
	choose("old.csv", "Nr;Firma;Cena\nU1;Drogi \xa3\xf3d\x9f;100\nU1;Mosty;120\nU2;Mosty;90\n")
	v.shows("pick the column for tender_id and for amount", "(windows-1250): Drogi Łódź")
	v.fill("select[name=encoding]", "windows-1250")
	v.fill(`select[aria-label="Read Nr as"]`, "tender_id=Nr")
	v.fill(`select[aria-label="Read Cena as"]`, "amount=Cena")
	v.press("#check")
	v.shows("Drogi Łódź", "2 tenders", "It goes to the market default")
	v.fitsBothScreens("upload")
	v.fill("input[name=market]", "uploaded")
	v.press("#report button")
	v.shows("Nothing is published yet", "It goes to the market uploaded")
	v.clickTwice("#report button")
	v.do(chromedp.Reload())
	v.shows("old.csv is published", "It went to the market uploaded", "2 new")
	v.fitsBothScreens("published")
	v.press(`main a[href="/upload"]`)
	choose("new.csv", "tender_id,bidder_id,amount\nU3,Müller,100\n")
	v.shows("Müller")

	v.press(`a[href="/publications"]`)
	if rows := v.texts("tbody tr"); strings.Count(strings.Join(rows, " "), "old.csv") != 1 {
		v.t.Errorf("the publications are %q", rows)
	}
	v.fitsBothScreens("publications")
	v.press("tbody a.button")
	v.shows("Withdraw old.csv?")
	v.fitsBothScreens("withdraw")
	v.clickTwice("main button")
	v.do(chromedp.Reload())
	v.shows("2 tenders: 2 withdrawn")
	v.fitsBothScreens("withdrawn")
}

func (v visitor) deadLetters() {
	v.open("/dead-letters")
	kafkatest.SendBytes(v.t, v.site.bus(), wire.Openings.Spec, "letters|L1|", opening("L1", `"market": "letters", "date": "soon",`, covered...))
	v.comesToShow("letters|L1|")
	if marks := v.texts("#letters .tag"); len(marks) > 0 {
		v.t.Errorf("the letter is marked %q", marks)
	}
	v.console.post(v.t, "/v1/openings", opening("L1", `"market": "letters",`, covered...))
	v.await(`document.querySelector("#letters .tag")?.innerText == "mended"`)
	v.fitsBothScreens("dead-letters")
}

func (v visitor) accounts() {
	secrets := map[string]string{}
	for _, name := range []string{"leaving", "staying"} {
		secrets[name] = strings.TrimSpace(v.site.do("accounts", "add", name, "--role", "investigator", "--accounts", "accounts.json"))
	}
	v.console = v.site.console("--accounts", "accounts.json")
	signIn := func(name string) {
		v.do(chromedp.Navigate((&url.URL{Scheme: "http", User: url.UserPassword(name, secrets[name]), Host: v.console.address()}).String()))
		v.open("/") // with the secret that the browser now keeps
		v.shows(name + ", investigator")
	}
	signIn("leaving")
	v.site.do("accounts", "remove", "leaving", "--accounts", "accounts.json")
	v.comesToShow("no longer kept up to date: this account has been removed")
	v.fitsBothScreens("removed")

	signIn("staying")
	v.press(`form[action="/sign-out"] button`)
	v.shows("You are signed out")
	v.fitsBothScreens("signed-out")
	for range 2 { // the first takes the cookie away, so only the second shows that the browser has no secret
		if response, err := chromedp.Run(v.ctx, chromedp.NavigateResponse("http://"+v.console.address())); err == nil && response.Status != 401 {
			v.t.Errorf("after signing out, the queue gives %d", response.Status)
		}
	}
	signIn("staying")
}
