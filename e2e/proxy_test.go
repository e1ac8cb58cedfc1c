package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/sr/srfake"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// signOnProxy stands in for one that signs users in. It takes the user from a cookie, serves TLS, and reaches the console by TLS.
type signOnProxy struct {
	t *testing.T
	*httptest.Server
}

func newSignOnProxy(t *testing.T, console, certificate string) signOnProxy {
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM([]byte(testenv.Read(t, certificate)))
	server := httptest.NewTLSServer(&httputil.ReverseProxy{
		Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "https", Host: console})
			r.SetXForwarded()
			r.Out.Host = r.In.Host
			r.Out.Header.Del("X-Forwarded-User")
			if user, err := r.In.Cookie("user"); err == nil {
				r.Out.Header.Set("X-Forwarded-User", user.Value)
			}
		},
	})
	t.Cleanup(server.Close)
	return signOnProxy{t, server}
}

// answerHead is all of an answer but its page.
type answerHead struct {
	StatusCode int
	Header     http.Header
}

// as asks for a page, or sends a form from one, as a user's browser would. It follows redirects.
func (p signOnProxy) as(user, address string, form url.Values) (head answerHead, page string) {
	p.t.Helper()
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	r, err := http.NewRequestWithContext(p.t.Context(), method, p.URL+address, strings.NewReader(form.Encode()))
	testenv.Must(p.t, err)
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	r.Header.Set("Origin", p.URL)
	if user != "" {
		r.AddCookie(&http.Cookie{Name: "user", Value: user})
	}
	response, err := p.Client().Do(r)
	testenv.Must(p.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	testenv.Must(p.t, err)
	return answerHead{response.StatusCode, response.Header}, string(text)
}

func TestTheConsoleOnApacheKafkaWithARegistryBehindTLSAndAProxy(t *testing.T) {
	needNodes(t)
	s, registry := newSite(t), srfake.New()
	t.Cleanup(registry.Close)
	if s.brokers == "" {
		s.brokers = local(startNodes(t, 1, "")[0].port)
	}
	certificate := s.selfSigned("console")
	s.do("accounts", "add", "reviewer", "--role", "investigator", "--no-secret", "--accounts", "accounts.json")
	withRegistry := []string{"--schema-registry", registry.URL()}
	s.run(append([]string{"featurizer", "scorer", "markets", "--output", "confluent"}, withRegistry...)...)
	startConsole := func() (*process, signOnProxy) {
		p := s.run(append([]string{
			"console", "--index", "index/index.db", "--accounts", "accounts.json", "--trusted-proxy", "127.0.0.1", "--http-cert", certificate, "--http-key", certificate,
		}, withRegistry...)...)
		return p, newSignOnProxy(t, p.address(), certificate)
	}
	console, proxy := startConsole()
	comesToShow := func(address, text string) (page string) {
		t.Helper()
		kafkatest.Eventually(t, address+" has "+text, func() bool {
			_, page = proxy.as("reviewer", address, nil)
			return strings.Contains(page, text)
		})
		return page
	}
	kafkatest.SendBytes(t, s.bus(), wire.Openings.Spec, "default|secret-1|", "unreadable", opening("secret-1", "", covered...))
	comesToShow("/", "secret-1")
	comesToShow("/dead-letters", ">mended<")
	testenv.Must(t, (&kafka.Cursor{Bus: s.bus(), Topic: wire.Scores.Spec}).CatchUp(t.Context(), func(r kafka.Record) error {
		if r.Value[0] != 0 {
			t.Error("a score is not in the registry's framing, so the console has not needed the registry")
		}
		return nil
	}))

	const tender = "market=default&id=secret-1"
	token := regexp.MustCompile(`name="once" value="(\w+)"`).FindStringSubmatch(comesToShow("/tender?"+tender, "Why it is flagged"))[1]
	for range 2 {
		response, page := proxy.as("reviewer", "/verdicts?kind=tender&"+tender, url.Values{"label": {"collusive"}, "note": {"by proxy"}, "once": {token}})
		testenv.Contains(t, page, "The verdict is recorded", "by proxy")
		if response.Header.Get("Strict-Transport-Security") == "" || strings.Contains(page, "Sign out") {
			t.Errorf("the page offers a sign-out that only the proxy can do, or lacks HSTS: %v", response.Header)
		}
	}
	if verdicts := s.tail("verdicts"); len(verdicts) != 1 || verdicts[0]["decided_by"] != "reviewer" {
		t.Errorf("the topic has %v", verdicts)
	}
	for user, want := range map[string]int{"": http.StatusUnauthorized, "stranger": http.StatusForbidden, "reviewer": http.StatusOK} {
		if response, page := proxy.as(user, "/case.csv?kind=tender&"+tender, nil); response.StatusCode != want || strings.Contains(page, "secret-1") != (want == http.StatusOK) {
			t.Errorf("%q gets %d: %s", user, response.StatusCode, page)
		}
	}

	// The index holds the registry's framing too, so a console that starts on it must ask the registry again.
	console.stop(t)
	_, proxy = startConsole()
	comesToShow("/?verdict=collusive", "secret-1")
}
