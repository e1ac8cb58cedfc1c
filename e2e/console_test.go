package e2e

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

// markets gives two files by market: the public ones if they are there, and otherwise simulated ones.
func (s *site) markets() (files map[string]string) {
	s.t.Run("on public data", func(t *testing.T) {
		files = map[string]string{"okinawa": testenv.Shared(t, "data/bids/okinawa.csv"), "michigan": testenv.Shared(t, "data/bids/michigan.csv")}
	})
	if files != nil {
		return files
	}
	return map[string]string{
		"rigged": s.simulated("rigged.csv", "--tenders", "1000", "--cartels", "2"),
		"clean":  s.simulated("clean.csv", "--tenders", "300", "--cartels", "0", "--seed", "2"),
	}
}

// indexed waits until a console has as many flags as stand on the topic.
func (s *site) indexed(p *process) {
	standing, flagged := map[string]row{}, 0
	for _, f := range s.tail("flags") {
		if id := fmt.Sprint(f["kind"], f["market"], f["tender_id"], f["lot_id"], f["bidder_id"], f["group_id"]); f.text("version") > standing[id].text("version") {
			standing[id] = f
		}
	}
	for _, f := range standing {
		if f["status"] == "flagged" {
			flagged++
		}
	}
	kafkatest.Eventually(s.t, "the queue has every flag", func() bool {
		_, page := p.request(s.t, "GET /", "")
		return strings.Contains(page, fmt.Sprintf(`data-flags="%d"`, flagged)) && !strings.Contains(page, "still being read")
	})
}

func TestAnInvestigatorGoesFromTheQueueToACaseFileByKeyboard(t *testing.T) {
	program := chromium(t)
	s := newSite(t)
	p, files := s.run("--trees", "20"), s.markets()
	for market, file := range files {
		s.do("publish", file, "--market", market, "--column", "market=", "--column", "label=")
	}
	s.do("retrain", "--rescore")
	s.drain()
	s.indexed(p)

	b := browse(t, program, "http://"+p.address())
	for market := range files {
		b.shows(market)
	}
	group := b.follow("#groups tbody a")
	b.shows(group, "Why it is flagged", "Who bids with whom", "Who won when")
	firm := b.follow("#members tbody a")
	b.shows(firm, group, "A typical competitive firm", "Score over time", "Co-bidders")
	b.follow("#tenders tbody a")
	b.shows(firm, "The bids", "Model and revisions")

	const note = "<script>alert(1)</script> =cmd()"
	b.reach("input[value=collusive]")
	b.do(chromedp.KeyEvent(" "))
	b.reach("textarea")
	b.do(chromedp.KeyEvent(note))
	b.follow("#verdict button")
	b.shows("The verdict is recorded", note)
	verdicts := s.tail("verdicts")
	if len(verdicts) != 1 || verdicts[0]["label"] != "collusive" || verdicts[0]["note"] != note || verdicts[0]["decided_by"] != "local" {
		t.Fatalf("the topic has %v", verdicts)
	}

	// The file that the tender came from gives the same case, with no server.
	path, _ := b.download("html")
	_, bids := b.download("csv")
	market := verdicts[0].text("market")
	s.do("report", files[market], "--market", market, "--column", "market=", "--tender", verdicts[0].text("tender_id"), "--lot", verdicts[0].text("lot_id"), "--out", "case.csv")
	alone := testenv.Read(t, filepath.Join(s.dir, "case.csv"))
	hash := regexp.MustCompile(`[0-9a-f]{64}`).FindString(alone)
	if hash == "" || !strings.Contains(bids, hash) {
		t.Errorf("the console exports\n%s\nand report writes\n%s", bids, alone)
	}

	// A tip names a firm, on a telephone.
	b.do(chromedp.EmulateViewport(390, 800), chromedp.Navigate("http://"+p.address()))
	b.shows("Queue")
	b.reach("input[type=search]")
	b.do(chromedp.KeyEvent(strings.TrimPrefix(firm, "Firm ")))
	b.enter()
	b.follow("#firms tbody a")
	b.shows(firm)
	b.follow("#groups a")
	b.shows("Who won when", firm)

	b.do(chromedp.Navigate("http://" + p.address() + "/?kind=tender&order=newest"))
	s.do("publish", s.write("late.csv", "tender_id,bidder_id,amount\nlate-1,<script>,100\nlate-1,=cmd(),104\nlate-1,C,104.1\nlate-1,D,104.2\n"))
	kafkatest.Eventually(t, "the new flag appears by itself", func() bool {
		return evaluate[bool](b, `document.querySelector('.fresh a[href*="late-1"]') != null`)
	})
	b.follow(`a[href*="late-1"]`)
	b.shows("<script>", "=cmd()")

	b.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()))
	b.shows(hash, note, firm, "starter-", "alarm budget")
}

// ask makes a call as the form for a verdict would.
func (p *process) ask(t *testing.T, call string, headers ...string) (status int, answer string) {
	t.Helper()
	return p.request(t, call, "label=collusive", append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

const giveVerdict = "POST /verdicts?kind=tender&market=default&id=secret-1"

// withAFlag starts the workers, and has them flag one tender.
func withAFlag(t *testing.T) *site {
	s := newSite(t)
	s.run("featurizer", "scorer", "markets")
	s.do("publish", s.write("bids.csv", "tender_id,bidder_id,amount\nsecret-1,A,100\nsecret-1,B,104\nsecret-1,C,104.1\nsecret-1,D,104.2\n"))
	s.drain()
	return s
}

// console starts a console by itself, as the deployments do, and waits until it is ready.
func (s *site) console(args ...string) *process {
	p := s.run(append([]string{"console", "--index", "index/index.db"}, args...)...)
	p.awaitReady(s.t)
	return p
}

func TestAnOpenConsoleServesOnlyThisMachineAndOutlivesItsIndex(t *testing.T) {
	s := withAFlag(t)
	if _, stderr, err := s.try("run", "console", "--http", "0.0.0.0:0"); err == nil || !strings.Contains(stderr, "needs authentication") {
		t.Errorf("beyond loopback it ends with %v: %s", err, stderr)
	}
	p := s.console()
	for _, c := range []struct {
		call, header, value string
		want                int
	}{
		{"GET /", "Host", "other.example", 421}, {"GET /", "X-Forwarded-For", "192.0.2.1", 403},
		{giveVerdict, "Sec-Fetch-Site", "cross-site", 403}, {giveVerdict, "Origin", "https://other.example", 403},
		{"POST /models/retrain", "Sec-Fetch-Site", "same-site", 403}, {"POST /upload", "Origin", "null", 403},
		{giveVerdict, "Sec-Fetch-Site", "same-origin", 303},
	} {
		if status, answer := p.ask(t, c.call, c.header, c.value); status != c.want || status != 303 && strings.Contains(answer, "secret-1") {
			t.Errorf("%s with %s: %s gives %d: %s", c.call, c.header, c.value, status, answer)
		}
	}
	p.kill()
	testenv.Must(t, os.Remove(filepath.Join(s.dir, "index", "index.db")))
	if _, page := s.console().ask(t, "GET /?verdict=collusive"); !strings.Contains(page, "secret-1") || len(s.tail("verdicts")) != 1 {
		t.Errorf("a new index lacks the flag or its verdict, or a refused verdict was written:\n%s", page)
	}
}

func TestOnlyInvestigatorsReadTheConsole(t *testing.T) {
	s := withAFlag(t)
	callers := map[string][]string{"nobody": nil, "a guess": testenv.Bearer("guess"), "proxied": {"X-Forwarded-User", "investigator"}, "stranger": {"X-Forwarded-User", "stranger"}}
	for _, role := range []string{"platform", "monitor", "investigator", "administrator"} {
		callers[role] = testenv.Bearer(s.do("accounts", "add", role, "--role", role, "--accounts", "accounts.json"))
	}
	p := s.console("--accounts", "accounts.json", "--trusted-proxy", "127.0.0.1")
	const tender = "market=default&id=secret-1"
	calls := []string{"GET /", "GET /tender?" + tender, "GET /search?q=secret", "GET /case.html?kind=tender&" + tender, "GET /case.csv?kind=tender&" + tender, giveVerdict, "POST /models/retrain"}
	const unknown, refused, reads = "[401 401 401 401 401 401 401]", "[403 403 403 403 403 403 403]", "[200 200 200 200 200 303 403]"
	for who, want := range map[string]string{
		"nobody": unknown, "a guess": unknown, "platform": "[303 403 403 403 403 403 403]", "monitor": refused, "stranger": refused,
		"investigator": reads, "proxied": reads, "administrator": "[200 200 200 200 200 303 303]",
	} {
		var got []int
		for _, call := range calls {
			status, answer := p.ask(t, call, callers[who]...)
			got = append(got, status)
			if status != 303 && strings.Contains(answer, "secret-1") != (status == 200) {
				t.Errorf("%s by %s gives %d: %s", call, who, status, answer)
			}
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s got %v, want %s", who, got, want)
		}
	}
	signed := map[string]int{}
	for _, v := range s.tail("verdicts") {
		signed[v.text("decided_by")]++
	}
	if got := fmt.Sprint(signed); got != "map[administrator:1 investigator:2]" {
		t.Errorf("the verdicts are signed %s", got)
	}
	p.stop(t)
	if status, _ := s.console("--accounts", "accounts.json").ask(t, "GET /", callers["proxied"]...); status != 401 {
		t.Errorf("with no trusted proxy, its header gives %d", status)
	}
}
