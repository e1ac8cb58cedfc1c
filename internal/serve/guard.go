package serve

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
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
	c.Log = c.logger()
	c.ProxyHeader = cmp.Or(c.ProxyHeader, DefaultProxyHeader)
	g := &Guard{config: c, loopback: c.loopback(), origins: http.NewCrossOriginProtection()}
	for _, host := range append([]string{"localhost", c.Address}, c.Hosts...) {
		if strings.ContainsAny(host, "/* ") {
			return nil, HostsSetting.errorf("a host takes a name such as bidscreen.example.org, not %q", host)
		}
		g.hosts = append(g.hosts, hostname(host))
	}
	g.proxies, err = c.proxies()
	if err != nil {
		return nil, err
	}
	g.certificate, err = c.certificate()
	if err != nil {
		return nil, err
	}
	if c.Accounts != "" {
		g.accounts = &watched[[]Account]{paths: []string{c.Accounts}, load: func() ([]Account, error) { return ReadAccounts(c.Accounts) }}
		if _, err := g.accounts.get(); err != nil {
			return nil, AccountsSetting.errorf("reading the accounts: %w", err)
		}
	}
	if err := g.checkRules(); err != nil {
		return nil, err
	}
	return g, nil
}

func (g *Guard) checkRules() error {
	c := &g.config
	switch {
	case g.open() && !g.loopback:
		return Authentication.errorf("%s is not a loopback address, so it needs authentication", c.Address)
	case g.open() && len(c.Hosts) > 0:
		return Authentication.errorf("a host name serves other machines, so it needs authentication")
	case !g.loopback && g.certificate == nil && len(g.proxies) == 0 && !c.Plain:
		return Encryption.errorf("secrets and flags would reach %s in the clear", c.Address)
	case len(g.proxies) > 0 && g.accounts == nil && c.ProxyRole == "":
		return ProxyRoleSetting.errorf("the users of a trusted proxy need roles")
	case c.ProxyRole == "":
		return nil
	case len(g.proxies) == 0:
		return ProxiesSetting.errorf("a role for a proxy's users needs a trusted proxy")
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
		caller, no := g.admit(w.Header(), r)
		switch {
		case no != nil:
			Refuse(w, r, no.status, no.message)
		case caller.CanSignOut && r.Method == http.MethodPost && r.URL.Path == SignOutPath:
			signOut(w, r)
		default:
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
		return Caller{}, &refusal{http.StatusMisdirectedRequest, g.config.advised(fmt.Sprintf("this server does not answer to the name %.80q", host), HostsSetting)}
	}
	if g.origins.Check(r) != nil {
		return Caller{}, &refusal{http.StatusForbidden, "a page of another site may not write here"}
	}
	if g.open() {
		if r.Header["Forwarded"] != nil || r.Header["X-Forwarded-For"] != nil || r.Header["X-Real-Ip"] != nil {
			return Caller{}, &refusal{http.StatusForbidden, g.config.advised("this request came through a proxy, and the server has no authentication", Authentication)}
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
