package serve

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"
)

// Guard decides which requests reach a handler. It is safe for concurrent use.
type Guard struct {
	config      Config
	loopback    bool
	hosts       []string
	proxies     []netip.Prefix
	accounts    *watched[[]Account]        // nil without
	certificate *watched[*tls.Certificate] // nil without
	origins     *http.CrossOriginProtection
	throttle    throttle
}

// NewGuard checks the settings together, and refuses those that would leave flags open to a network.
func NewGuard(c Config) (*Guard, error) {
	_, err := c.resolve()
	if err != nil {
		return nil, err
	}
	c.Log, c.ProxyHeader = c.logger(), cmp.Or(c.ProxyHeader, DefaultProxyHeader)
	g := &Guard{config: c, loopback: c.Loopback(), origins: http.NewCrossOriginProtection()}
	for _, host := range append([]string{"localhost", c.Address}, c.Hosts...) {
		if strings.ContainsAny(host, "/* ") {
			return nil, fmt.Errorf("--http-host takes a name such as bidscreen.example.org, not %q", host)
		}
		g.hosts = append(g.hosts, hostname(host))
	}
	if g.proxies, err = c.proxies(); err != nil {
		return nil, err
	}
	if g.certificate, err = c.certificate(); err != nil {
		return nil, err
	}
	if c.Accounts != "" {
		g.accounts = &watched[[]Account]{paths: []string{c.Accounts}, load: func() ([]Account, error) { return ReadAccounts(c.Accounts) }}
		if _, err := g.accounts.get(); err != nil {
			return nil, fmt.Errorf("--accounts: %w", err)
		}
	}
	if err := g.checkRules(); err != nil {
		return nil, err
	}
	return g, nil
}

const howToAuthenticate = "make an account with `bidscreen accounts add` and give --accounts, or give --trusted-proxy"

func (g *Guard) checkRules() error {
	switch c := &g.config; {
	case g.open() && !g.loopback:
		return fmt.Errorf("--http %s is not a loopback address, so it needs authentication: %s", c.Address, howToAuthenticate)
	case g.open() && len(c.Hosts) > 0:
		return fmt.Errorf("--http-host serves other machines, so it needs authentication: %s", howToAuthenticate)
	case !g.loopback && g.certificate == nil && len(g.proxies) == 0 && !c.Plain:
		return fmt.Errorf("secrets and flags would reach %s in the clear: give --http-cert and --http-key, or --http-plain if something in front ends TLS", c.Address)
	case len(g.proxies) > 0 && g.accounts == nil && c.ProxyRole == "":
		return errors.New("--trusted-proxy needs --accounts or --proxy-role, to give its users their roles")
	case c.ProxyRole == "":
		return nil
	case len(g.proxies) == 0:
		return errors.New("--proxy-role needs --trusted-proxy")
	default:
		return c.ProxyRole.check()
	}
}

// open reports that there is no authentication.
func (g *Guard) open() bool { return g.accounts == nil && len(g.proxies) == 0 }

// Protect passes on only the requests that meet every rule, from callers with at least the given role.
func (g *Guard) Protect(least Role, next http.Handler) http.Handler {
	next = Require(least, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if caller, no := g.admit(w.Header(), r); no != nil {
			Refuse(w, r, no.status, no.message)
		} else {
			next.ServeHTTP(w, r.WithContext(WithCaller(r.Context(), caller)))
		}
	})
}

type refusal struct {
	status  int
	message string
}

func (g *Guard) admit(answer http.Header, r *http.Request) (Caller, *refusal) {
	if host := hostname(r.Host); !g.serves(host) {
		return Caller{}, &refusal{http.StatusMisdirectedRequest, fmt.Sprintf("this server does not answer to the name %.80q; --http-host adds one", host)}
	}
	if g.origins.Check(r) != nil {
		return Caller{}, &refusal{http.StatusForbidden, "a page of another site may not write here"}
	}
	if g.open() {
		if r.Header["Forwarded"] != nil || r.Header["X-Forwarded-For"] != nil || r.Header["X-Real-Ip"] != nil {
			return Caller{}, &refusal{http.StatusForbidden, "this request came through a proxy, and the server has no authentication: " + howToAuthenticate}
		}
		return Local, nil
	}
	return g.identify(answer, r)
}

func hostname(hostPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostPort}).Hostname()), ".")
}

// serves stops DNS rebinding, in which a hostile site points its own name at this server. That cannot be
// done with an IP address.
func (g *Guard) serves(host string) bool {
	if host == "" || slices.Contains(g.hosts, host) {
		return host != ""
	}
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || !g.loopback
	}
	if g.certificate == nil {
		return false
	}
	certificate, _ := g.certificate.get()
	return certificate.Leaf.VerifyHostname(host) == nil
}

func (g *Guard) identify(answer http.Header, r *http.Request) (Caller, *refusal) {
	var accounts []Account
	if g.accounts != nil {
		var err error
		if accounts, err = g.accounts.get(); err != nil { // the last good list may hold someone who was to be removed
			g.config.Log.Error("refusing every caller until the accounts can be read", zap.Error(err))
			return Caller{}, &refusal{http.StatusServiceUnavailable, "the server cannot read its accounts"}
		}
	}
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	from := peer.Addr().Unmap().WithZone("")
	trusted := slices.ContainsFunc(g.proxies, func(p netip.Prefix) bool { return p.Contains(from) })
	if names := r.Header.Values(g.config.ProxyHeader); trusted && len(names) > 0 {
		return g.vouchedFor(accounts, names)
	}
	if g.accounts == nil {
		return Caller{}, &refusal{http.StatusForbidden, "only users whom a trusted proxy names may enter"}
	}
	return g.signIn(answer, r, accounts, from)
}

func (g *Guard) vouchedFor(accounts []Account, names []string) (Caller, *refusal) {
	// A proxy that adds to the caller's own header, in place of replacing it, sends two.
	if len(names) > 1 || checkName(names[0]) != nil {
		return Caller{}, &refusal{http.StatusForbidden, "the proxy must send exactly one name in " + g.config.ProxyHeader}
	}
	if i := named(accounts, names[0]); i >= 0 {
		return Caller{names[0], accounts[i].Role}, nil
	}
	if g.config.ProxyRole == "" {
		return Caller{}, &refusal{http.StatusForbidden, fmt.Sprintf("%q has no account here", names[0])}
	}
	return Caller{names[0], g.config.ProxyRole}, nil
}

func (g *Guard) signIn(answer http.Header, r *http.Request, accounts []Account, from netip.Addr) (Caller, *refusal) {
	message := "give an account's secret, as a bearer token or as the password of its name"
	if header := r.Header.Get("Authorization"); header != "" {
		name, secret, basic := r.BasicAuth()
		if scheme, token, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
			secret = token
		}
		account, right := holder(accounts, strings.TrimSpace(secret))
		if basic && account.Name != name {
			account, right = Account{}, false
		}
		if !g.throttle.allow(from, account.Name, time.Now()) {
			answer.Set("Retry-After", fmt.Sprint(failureInterval.Seconds()))
			return Caller{}, &refusal{http.StatusTooManyRequests, "too many wrong secrets have come from this address"}
		}
		if right {
			return Caller{account.Name, account.Role}, nil
		}
		// The name is left out, as people type secrets into that box.
		g.config.Log.Warn("wrong name or secret", zap.Stringer("from", from))
		message = "wrong name or secret"
	}
	answer["Www-Authenticate"] = []string{`Basic realm="bidscreen", charset="UTF-8"`, `Bearer realm="bidscreen"`}
	return Caller{}, &refusal{http.StatusUnauthorized, message}
}
