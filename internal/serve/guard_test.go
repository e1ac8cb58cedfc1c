package serve

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var whoAmI = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, "{%s %s}", CallerOf(r).Name, CallerOf(r).Role)
})

// ask returns the caller that a request is taken for, or else its status. It takes headers as names and values
// in turn, where Method, Host and From set those parts of the request.
func ask(g *Guard, least Role, headers ...string) string {
	r := httptest.NewRequest(http.MethodGet, "http://localhost:8080/", nil)
	w := httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		if part := map[string]*string{"Method": &r.Method, "Host": &r.Host, "From": &r.RemoteAddr}[headers[i]]; part != nil {
			*part = headers[i+1]
		} else {
			r.Header.Add(headers[i], headers[i+1])
		}
	}
	g.Protect(least, whoAmI).ServeHTTP(w, r)
	if w.Code != http.StatusOK {
		return fmt.Sprint(w.Code)
	}
	return w.Body.String()
}

type cases []struct {
	want    string
	headers []string
}

func (all cases) hold(t *testing.T, g *Guard) {
	t.Helper()
	for _, c := range all {
		if got := ask(g, Platform, c.headers...); got != c.want {
			t.Errorf("%q: got %s, want %s", c.headers, got, c.want)
		}
	}
}

// everyRole makes a file with an account named for each role.
func everyRole(t *testing.T) (path string, secrets map[Role]string) {
	path = filepath.Join(t.TempDir(), "accounts.json")
	secrets = map[Role]string{}
	for role := range includes {
		secrets[role] = must(AddAccount(path, string(role), role, true))
	}
	return path, secrets
}

func bearer(secret string, more ...string) []string {
	return append(more, "Authorization", "Bearer "+secret)
}

func basic(name, secret string) []string {
	return []string{"Authorization", "Basic " + base64.StdEncoding.EncodeToString([]byte(name+":"+secret))}
}

const local, platform = "{local administrator}", "{platform platform}"

func TestSettingsThatWouldExposeFlagsAreRefused(t *testing.T) {
	accounts, _ := everyRole(t)
	for _, c := range []struct {
		config Config
		says   string
	}{
		{Config{Address: "0.0.0.0:0"}, "needs authentication"},
		{Config{Address: ":0", Plain: true}, "needs authentication"},
		{Config{Address: "[::]:0"}, "needs authentication"},
		{Config{Hosts: []string{"bids.example"}}, "needs authentication"},
		{Config{Address: ":0", Accounts: accounts}, "in the clear"},
		{Config{Accounts: accounts + ".absent"}, "accounts.json.absent"},
		{Config{Accounts: accounts, Hosts: []string{"https://bids.example"}}, "takes a name"},
		{Config{Proxies: []string{"0.0.0.0/0"}, ProxyRole: Platform}, "anyone"},
		{Config{Proxies: []string{"proxy"}, ProxyRole: Platform}, "IP address"},
		{Config{Proxies: []string{"127.0.0.1"}}, "need roles"},
		{Config{Proxies: []string{"127.0.0.1"}, ProxyRole: "root"}, "not a role"},
		{Config{ProxyRole: Platform}, "needs a trusted proxy"},
		{Config{Key: accounts}, "go together"},
		{Config{Address: "8080"}, "HOST:PORT"},
	} {
		if _, err := NewGuard(c.config); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%+v: got %v, want %s", c.config, err, c.says)
		}
	}
}

func TestLoopbackServesOnlyThisMachinesNamesAndPages(t *testing.T) {
	cases{
		{local, nil},
		{local, []string{"Host", "127.0.0.1:8080"}},
		{local, []string{"Host", "[::1]:8080"}},
		{local, []string{"Host", "LocalHost."}},
		{"421", []string{"Host", "rebound.example:8080"}},
		{"421", []string{"Host", "localhost.rebound.example"}},
		{"421", []string{"Host", "0.0.0.0:8080"}},
		{"421", []string{"Host", ""}},
		{"403", []string{"X-Forwarded-For", "192.0.2.1"}},
		{local, []string{"Method", "POST"}},
		{local, []string{"Method", "POST", "Sec-Fetch-Site", "same-origin", "Origin", "http://localhost:8080"}},
		{local, []string{"Sec-Fetch-Site", "cross-site"}},
		{"403", []string{"Method", "POST", "Sec-Fetch-Site", "cross-site"}},
		{"403", []string{"Method", "POST", "Sec-Fetch-Site", "same-site"}},
		{"403", []string{"Method", "POST", "Origin", "http://localhost:3000"}},
		{"403", []string{"Method", "DELETE", "Origin", "null"}},
	}.hold(t, must(NewGuard(Config{})))
}

func TestOnlyAnAccountsSecretGetsIn(t *testing.T) {
	path, secrets := everyRole(t)
	must(AddAccount(path, "by proxy", Administrator, false))
	secret := secrets[Platform]
	cases{
		{platform, bearer(secret)},
		{platform, basic("platform", secret)},
		{platform, bearer(secret, "Host", "Bids.example:443")},
		{platform, bearer(secret, "Host", "192.0.2.7:8080")},
		{"421", bearer(secret, "Host", "other.example")},
		{"403", bearer(secret, "Method", "POST", "Sec-Fetch-Site", "cross-site")},
		{"401", nil},
		{"401", []string{"From", "127.0.0.1:1"}},
		{"401", []string{DefaultProxyHeader, "administrator"}},
		{"401", bearer(secret + "x")},
		{"401", bearer(hash(secret))},
		{"401", bearer("")},
		{"401", basic("administrator", secret)},
		{"401", basic("by proxy", "")},
		{"401", basic("", "")},
	}.hold(t, must(NewGuard(Config{Address: ":0", Accounts: path, Plain: true, Hosts: []string{"bids.example"}})))
}

func TestEachRoleHasItsRightsAndNoMore(t *testing.T) {
	path, secrets := everyRole(t)
	g := must(NewGuard(Config{Accounts: path}))
	for role, want := range map[Role]string{Platform: "P", RoleMonitor: "M", Investigator: "PMI", Administrator: "PMIA"} {
		got := ""
		for _, least := range []Role{Platform, RoleMonitor, Investigator, Administrator} {
			if ask(g, least, bearer(secrets[role])...) != "403" {
				got += strings.ToUpper(string(least[:1]))
			}
		}
		if got != want {
			t.Errorf("%s may be %s, want %s", role, got, want)
		}
	}
	w := httptest.NewRecorder()
	Require(Platform, whoAmI).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/", nil))
	if w.Code != http.StatusForbidden {
		t.Errorf("a request that no guard saw got %d", w.Code)
	}
}

func TestAProxyIsBelievedOnlyFromItsAddresses(t *testing.T) {
	path, secrets := everyRole(t)
	config := Config{Address: ":0", Proxies: []string{"192.0.2.0/28", "2001:db8::1"}, ProxyHeader: "remote-user", Accounts: path}
	cases{
		{platform, []string{"Remote-User", "platform"}},
		{platform, []string{"Remote-User", "platform", "From", "[2001:db8::1]:1"}},
		{platform, []string{"Remote-User", "platform", "From", "[::ffff:192.0.2.2]:1"}},
		{platform, bearer(secrets[Platform])},
		{platform, bearer(secrets[Platform], "Remote-User", "administrator", "From", "192.0.2.16:1")},
		{"401", []string{"Remote-User", "platform", "From", "192.0.2.16:1", "X-Forwarded-For", "192.0.2.1"}},
		{"401", []string{DefaultProxyHeader, "platform"}},
		{"403", []string{"Remote-User", "stranger"}},
		{"403", []string{"Remote-User", "administrator", "Remote-User", "platform"}},
	}.hold(t, must(NewGuard(config)))
	config.Accounts, config.ProxyRole = "", Investigator
	cases{
		{"{stranger investigator}", []string{"Remote-User", "stranger"}},
		{"403", []string{"Remote-User", ""}},
		{"403", []string{"Remote-User", "stranger", "From", "192.0.2.16:1"}},
		{"403", nil},
	}.hold(t, must(NewGuard(config)))
}

func TestChangesToTheAccountsHoldAtOnceAndABrokenFileLetsNobodyIn(t *testing.T) {
	path, secrets := everyRole(t)
	g := must(NewGuard(Config{Accounts: path}))
	cases{{platform, bearer(secrets[Platform])}}.hold(t, g)
	must(0, RemoveAccount(path, "platform"))
	renewed := must(AddAccount(path, "platform", Platform, true))
	cases{{"401", bearer(secrets[Platform])}, {platform, bearer(renewed)}}.hold(t, g)
	for _, broken := range []string{"{", `{"version": 2}`, `{"version": 1, "accounts": [{"name": "x", "role": "root"}]}`} {
		must(0, os.WriteFile(path, []byte(broken), 0o600))
		cases{{"503", bearer(renewed)}}.hold(t, g)
	}
}

func TestTheFileHoldsNoSecretAndLosesNoAccount(t *testing.T) {
	path, secrets := everyRole(t)
	if text := string(must(os.ReadFile(path))); strings.Contains(text, strings.TrimPrefix(secrets[Platform], secretPrefix)) {
		t.Errorf("the file is %s", text)
	}
	for _, name := range []string{"platform", "", "a:b", " a", "a\x1b[2J"} {
		if _, err := AddAccount(path, name, Platform, true); err == nil {
			t.Errorf("%q was taken", name)
		}
	}
	var adding sync.WaitGroup
	for i := range 8 {
		adding.Go(func() { must(AddAccount(path, fmt.Sprint(i), Platform, true)) })
	}
	adding.Wait()
	if len(must(ReadAccounts(path))) != len(secrets)+8 || RemoveAccount(path, "absent") == nil {
		t.Errorf("got %v", must(ReadAccounts(path)))
	}
}

func TestGuessingIsThrottledWithoutLockingOthersOut(t *testing.T) {
	var th throttle
	now, from := time.Now(), netip.MustParseAddr("2001:db8::1")
	th.allow(from, "regular", now)
	tries := 0
	for ; th.allow(from, "", now); from = from.Next() {
		tries++
	}
	got := fmt.Sprint(tries, th.allow(from, "guessed", now), th.allow(from, "regular", now),
		th.allow(netip.MustParseAddr("192.0.2.1"), "guessed", now), th.allow(from, "guessed", now.Add(2*failureInterval)))
	if got != "10 false true true true" {
		t.Errorf("got %s", got)
	}

	path, _ := everyRole(t)
	g, answers := must(NewGuard(Config{Accounts: path})), map[string]int{}
	for range 1000 {
		answers[ask(g, Platform, bearer("guess")...)]++
	}
	if answers["401"] < freeFailures || answers["429"] < 900 {
		t.Errorf("got %v", answers)
	}
}

func ExampleGuard_Protect() {
	guard, _ := NewGuard(Config{Advice: map[Setting]string{HostsSetting: "ask the operator to add it"}})
	flags := guard.Protect(Investigator, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, "hello,", CallerOf(r).Name)
	}))
	for _, url := range []string{"http://localhost/", "http://other.example/"} {
		w := httptest.NewRecorder()
		flags.ServeHTTP(w, httptest.NewRequest(http.MethodGet, url, nil))
		fmt.Print(w.Code, " ", w.Body)
	}
	// Output:
	// 200 hello, local
	// 421 {"error":"this server does not answer to the name \"other.example\"; ask the operator to add it"}
}
